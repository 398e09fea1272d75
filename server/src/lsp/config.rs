//! What the client can do, and what its user has set.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ide::Settings;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tower_lsp::lsp_types::{ClientCapabilities, PositionEncodingKind};

use super::Options;
use super::convert::{Encoding, Folders};

/// The name under which editors keep our settings.
pub(super) const SECTION: &str = "tablegen-analyzer";
/// Those beside [`Settings::KEYS`]. The last two are read by the VS Code extension.
const EDITOR_KEYS: &[&str] = &["semanticTokens", "inlayHints", "serverPath", "trace"];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ClientCaps {
    pub(super) encoding: Encoding,
    pub(super) pulls_diagnostics: bool,
    pub(super) refreshes_diagnostics: bool,
    pub(super) refreshes_semantic_tokens: bool,
    pub(super) refreshes_inlay_hints: bool,
    pub(super) refreshes_code_lenses: bool,
    pub(super) shows_progress: bool,
    pub(super) supports_snippets: bool,
    pub(super) watches_files: bool,
    pub(super) supports_configuration: bool,
}

impl ClientCaps {
    pub(super) fn new(client: &ClientCapabilities) -> ClientCaps {
        let (text, workspace) = (client.text_document.as_ref(), client.workspace.as_ref());
        let encodings = client.general.as_ref().and_then(|g| g.position_encodings.as_ref());
        let offers_utf8 = encodings.is_some_and(|all| all.contains(&PositionEncodingKind::UTF8));
        ClientCaps {
            encoding: if offers_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            pulls_diagnostics: text.is_some_and(|text| text.diagnostic.is_some()),
            refreshes_diagnostics: workspace.and_then(|w| w.diagnostic.as_ref()?.refresh_support)
                == Some(true),
            refreshes_semantic_tokens: workspace
                .and_then(|w| w.semantic_tokens.as_ref()?.refresh_support)
                == Some(true),
            refreshes_inlay_hints: workspace.and_then(|w| w.inlay_hint.as_ref()?.refresh_support)
                == Some(true),
            refreshes_code_lenses: workspace.and_then(|w| w.code_lens.as_ref()?.refresh_support)
                == Some(true),
            shows_progress: client.window.as_ref().and_then(|w| w.work_done_progress) == Some(true),
            supports_snippets: text
                .and_then(|t| t.completion.as_ref()?.completion_item.as_ref()?.snippet_support)
                == Some(true),
            watches_files: workspace.and_then(|w| w.did_change_watched_files?.dynamic_registration)
                == Some(true),
            supports_configuration: workspace.and_then(|w| w.configuration) == Some(true),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Config {
    project: Settings,
    pub(super) semantic_tokens: bool,
    pub(super) inlay_hints: InlayHints,
    problems: Vec<String>,
}

impl Default for Config {
    fn default() -> Config {
        Config::read(&Value::Null, &Value::Null)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct InlayHints {
    pub(super) argument_names: bool,
    pub(super) types: bool,
}

impl Default for InlayHints {
    fn default() -> InlayHints {
        InlayHints { argument_names: true, types: true }
    }
}

impl Config {
    /// Whether a client's settings hold ours, bare or under their name.
    pub(super) fn is_in(value: &Value) -> bool {
        [SECTION]
            .iter()
            .chain(Settings::KEYS)
            .chain(EDITOR_KEYS)
            .any(|key| value.get(key).is_some())
    }

    /// A key that `latest` does not set has its value in `first`.
    pub(super) fn read(first: &Value, latest: &Value) -> Config {
        let sections = [first, latest].map(|value| value.get(SECTION).unwrap_or(value));
        let entries = sections.into_iter().filter_map(Value::as_object).flatten();
        let set = entries.filter(|(_, value)| !value.is_null());
        let section = Value::Object(Map::from_iter(set.map(|(k, v)| (k.clone(), v.clone()))));
        let (project, mut problems) = Settings::from_json(&section, EDITOR_KEYS);
        Config {
            project,
            semantic_tokens: value_of(&section, "semanticTokens", &mut problems).unwrap_or(true),
            inlay_hints: value_of(&section, "inlayHints", &mut problems).unwrap_or_default(),
            problems,
        }
    }

    /// One message for each key or value that is ignored.
    pub(super) fn problems(&self, folders: &Folders) -> Vec<String> {
        let bases = [folders.paths(), vec![PathBuf::new()]].concat();
        let is_absent = |root: &&PathBuf| !bases.iter().any(|base| base.join(root).is_file());
        let absent = self.project.roots.iter().filter(is_absent);
        let absent =
            absent.map(|root| format!("`roots` holds `{root:?}`; expected a file that exists"));
        self.problems.iter().cloned().chain(absent).collect()
    }

    pub(super) fn settings(
        &self,
        options: &Options,
        folders: &Folders,
        selected_roots: &BTreeMap<PathBuf, PathBuf>,
    ) -> Settings {
        let mut settings = self.project.clone();
        settings.include_dirs.extend(options.include_dirs.iter().cloned());
        settings.databases.extend(options.databases.iter().cloned());
        settings.workspace_folders = folders.paths();
        settings.selected_roots = selected_roots.clone();
        settings
    }
}

fn value_of<T: DeserializeOwned>(
    section: &Value,
    key: &str,
    problems: &mut Vec<String>,
) -> Option<T> {
    let value = T::deserialize(section.get(key)?);
    value.map_err(|error| problems.push(format!("`{key}`: {error}"))).ok()
}
