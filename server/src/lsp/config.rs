//! What the client can do, and what its user has set.

use std::path::PathBuf;

use analysis::Settings;
use serde::Deserialize;
use serde_json::Value;
use tower_lsp::lsp_types::{ClientCapabilities, PositionEncodingKind};

use super::Options;
use super::convert::Encoding;

/// The name under which editors keep our settings.
pub(super) const SECTION: &str = "tablegen-analyzer";

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Abilities {
    pub(super) encoding: Encoding,
    pub(super) pulls_diagnostics: bool,
    pub(super) refreshes_diagnostics: bool,
    pub(super) watches_files: bool,
    pub(super) answers_configuration: bool,
}

impl Abilities {
    pub(super) fn new(client: &ClientCapabilities) -> Abilities {
        let (text, workspace) = (client.text_document.as_ref(), client.workspace.as_ref());
        let encodings = client.general.as_ref().and_then(|g| g.position_encodings.as_ref());
        let offers_utf8 = encodings.is_some_and(|all| all.contains(&PositionEncodingKind::UTF8));
        Abilities {
            encoding: if offers_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            pulls_diagnostics: text.is_some_and(|text| text.diagnostic.is_some()),
            refreshes_diagnostics: workspace.and_then(|w| w.diagnostic.as_ref()?.refresh_support)
                == Some(true),
            watches_files: workspace.and_then(|w| w.did_change_watched_files?.dynamic_registration)
                == Some(true),
            answers_configuration: workspace.and_then(|w| w.configuration) == Some(true),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Config {
    roots: Vec<PathBuf>,
    include_dirs: Vec<PathBuf>,
    defines: Vec<String>,
    databases: Vec<PathBuf>,
    pub(super) backend_checks: BackendChecks,
    pub(super) semantic_tokens: bool,
    pub(super) inlay_hints: InlayHints,
}

impl Default for Config {
    fn default() -> Config {
        Config {
            roots: Vec::new(),
            include_dirs: Vec::new(),
            defines: Vec::new(),
            databases: Vec::new(),
            backend_checks: BackendChecks::default(),
            semantic_tokens: true,
            inlay_hints: InlayHints::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct InlayHints {
    pub(super) argument_names: bool,
    pub(super) types: bool,
}

impl Default for InlayHints {
    fn default() -> InlayHints {
        InlayHints { argument_names: true, types: true }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum BackendChecks {
    #[default]
    OnType,
    OnSave,
}

impl Config {
    /// Reads our section, bare or under its name. `None` if the client gave nothing.
    pub(super) fn read(value: &Value) -> Option<serde_json::Result<Config>> {
        let section = value.get(SECTION).unwrap_or(value);
        section.as_object().filter(|keys| !keys.is_empty()).map(|_| Config::deserialize(section))
    }

    /// A relative path counts from the first workspace folder.
    pub(super) fn settings(&self, options: &Options, workspace_folders: &[PathBuf]) -> Settings {
        let base = workspace_folders.first().cloned().unwrap_or_default();
        let paths = |own: &[PathBuf], flags: &[PathBuf]| {
            own.iter().map(|path| base.join(path)).chain(flags.iter().cloned()).collect()
        };
        Settings {
            roots: paths(&self.roots, &[]),
            include_dirs: paths(&self.include_dirs, &options.include_dirs),
            defines: self.defines.clone(),
            databases: paths(&self.databases, &options.databases),
            workspace_folders: workspace_folders.to_vec(),
            ..Settings::default()
        }
    }
}
