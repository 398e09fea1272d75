//! What the client can do, and what its user has set.

use std::path::PathBuf;

use ide::ClientSettings;
use serde_json::Value;
use tower_lsp::lsp_types::{ClientCapabilities, DiagnosticTag, MarkupKind, PositionEncodingKind};

use super::convert::{Encoding, Folders};

/// The name under which editors keep our settings.
pub(super) const SECTION: &str = "tablegen-analyzer";

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ClientCaps {
    pub(super) encoding: Encoding,
    /// And can be asked to pull again, without which a fixed error would stay.
    pub(super) pulls_diagnostics: bool,
    pub(super) refreshes_semantic_tokens: bool,
    pub(super) refreshes_inlay_hints: bool,
    pub(super) refreshes_code_lenses: bool,
    pub(super) dims_unnecessary_code: bool,
    pub(super) shows_progress: bool,
    pub(super) supports_snippets: bool,
    pub(super) markdown_in_hovers: bool,
    pub(super) markdown_in_completions: bool,
    pub(super) markdown_in_signatures: bool,
    pub(super) supports_label_offsets: bool,
    pub(super) supports_nested_symbols: bool,
    pub(super) supports_action_literals: bool,
    /// It can ask its user to confirm a part of an edit.
    pub(super) confirms_edits: bool,
    /// It implements the command of our code lenses itself.
    pub(super) shows_records: bool,
    /// It implements the command that opens signature help after a completion.
    pub(super) triggers_parameter_hints: bool,
    pub(super) watches_files: bool,
    pub(super) supports_configuration: bool,
}

impl ClientCaps {
    pub(super) fn new(client: &ClientCapabilities) -> ClientCaps {
        let (text, workspace) = (client.text_document.as_ref(), client.workspace.as_ref());
        let encodings = client.general.as_ref().and_then(|g| g.position_encodings.as_ref());
        let offers_utf8 = encodings.is_some_and(|all| all.contains(&PositionEncodingKind::UTF8));
        let completion = text.and_then(|t| t.completion.as_ref()?.completion_item.as_ref());
        let signature =
            text.and_then(|t| t.signature_help.as_ref()?.signature_information.as_ref());
        let has_markdown =
            |kinds: Option<&Vec<_>>| kinds.is_some_and(|it| it.contains(&MarkupKind::Markdown));
        let declares = |key: &str| client.experimental.as_ref().is_some_and(|it| it[key] == true);
        ClientCaps {
            encoding: if offers_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            pulls_diagnostics: text.is_some_and(|text| text.diagnostic.is_some())
                && workspace.and_then(|w| w.diagnostic.as_ref()?.refresh_support) == Some(true),
            refreshes_semantic_tokens: workspace
                .and_then(|w| w.semantic_tokens.as_ref()?.refresh_support)
                == Some(true),
            refreshes_inlay_hints: workspace.and_then(|w| w.inlay_hint.as_ref()?.refresh_support)
                == Some(true),
            refreshes_code_lenses: workspace.and_then(|w| w.code_lens.as_ref()?.refresh_support)
                == Some(true),
            dims_unnecessary_code: text
                .and_then(|t| t.publish_diagnostics.as_ref()?.tag_support.as_ref())
                .is_some_and(|tags| tags.value_set.contains(&DiagnosticTag::UNNECESSARY)),
            shows_progress: client.window.as_ref().and_then(|w| w.work_done_progress) == Some(true),
            supports_snippets: completion.and_then(|c| c.snippet_support) == Some(true),
            markdown_in_hovers: has_markdown(
                text.and_then(|t| t.hover.as_ref()?.content_format.as_ref()),
            ),
            markdown_in_completions: has_markdown(
                completion.and_then(|c| c.documentation_format.as_ref()),
            ),
            markdown_in_signatures: has_markdown(
                signature.and_then(|s| s.documentation_format.as_ref()),
            ),
            supports_label_offsets: signature
                .and_then(|s| s.parameter_information.as_ref()?.label_offset_support)
                == Some(true),
            supports_nested_symbols: text
                .and_then(|t| t.document_symbol.as_ref()?.hierarchical_document_symbol_support)
                == Some(true),
            confirms_edits: workspace.and_then(|w| w.workspace_edit.as_ref()).is_some_and(|it| {
                it.document_changes == Some(true) && it.change_annotation_support.is_some()
            }),
            supports_action_literals: text.is_some_and(|t| {
                t.code_action.as_ref().is_some_and(|it| it.code_action_literal_support.is_some())
            }),
            shows_records: declares("showRecords"),
            triggers_parameter_hints: declares("triggerParameterHints"),
            watches_files: workspace.and_then(|w| w.did_change_watched_files?.dynamic_registration)
                == Some(true),
            supports_configuration: workspace.and_then(|w| w.configuration) == Some(true),
        }
    }
}

/// Whether a client's settings hold ours, bare or under their name.
pub(super) fn holds_settings(value: &Value) -> bool {
    let mut keys = value.as_object().into_iter().flat_map(|entries| entries.keys());
    keys.any(|key| key == SECTION || ClientSettings::is_key(key))
}

/// A key that `latest` does not set has its value in `first`.
pub(super) fn merge(first: &Value, latest: &Value) -> ClientSettings {
    let sections = [first, latest].map(|value| value.get(SECTION).unwrap_or(value));
    let entries = sections.into_iter().filter_map(Value::as_object).flat_map(Clone::clone);
    ClientSettings::from_json(&entries.filter(|(_, value)| !value.is_null()).collect())
}

/// One message for each key or value that is ignored.
pub(super) fn problems(settings: &ClientSettings, folders: &Folders) -> Vec<String> {
    let bases = [folders.paths(), vec![PathBuf::new()]].concat();
    let is_absent = |root: &&PathBuf| !bases.iter().any(|base| base.join(root).is_file());
    let absent = settings.project.roots.iter().filter(is_absent);
    let absent = absent.map(|it| format!("`roots` holds `{it:?}`; expected a file that exists"));
    settings.problems.iter().cloned().chain(absent).collect()
}
