//! What the user says about a project: in the editor, by flags, and in `tablegen-analyzer.toml`.

mod parser;
mod value;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use records::Severity;

/// By default, roots and include folders are inferred. A relative path counts from the
/// workspace folder of the file at hand, or else from the first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// Files that the build compiles.
    pub roots: Vec<PathBuf>,
    /// Searched by every root, after its own folders.
    pub include_dirs: Vec<PathBuf>,
    /// Macros that are defined in every root.
    pub defines: Vec<String>,
    /// `tablegen_compile_commands.yml` files. One that is missing is skipped.
    pub databases: Vec<PathBuf>,
    pub backend_checks: Option<BackendChecks>,
    /// By the name of a code. `None` switches it off.
    pub levels: BTreeMap<String, Option<Severity>>,
    /// The formatter breaks lines that are longer.
    pub format_width: Option<u32>,
    /// The search for the files that include a file goes no further than its workspace folder.
    pub workspace_folders: Vec<PathBuf>,
    /// In place of the steps of every root's build.
    pub steps: Option<Vec<backends::Step>>,
    /// In place of the release of every root.
    pub release: Option<backends::Version>,
    /// From a file to the root that the user picked for it. Both are canonical.
    pub selected_roots: BTreeMap<PathBuf, PathBuf>,
}

/// When an editor runs the checks that go beyond the language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BackendChecks {
    #[default]
    OnType,
    OnSave,
}

/// An editor's section of settings: the keys of a project file, and some of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClientSettings {
    pub project: Settings,
    pub semantic_tokens: bool,
    pub argument_hints: bool,
    pub type_hints: bool,
    /// One message for each key or value that is ignored.
    pub problems: Vec<String>,
}

impl Settings {
    /// The nearest file of this name above a file adds to its settings.
    pub const FILE_NAME: &str = "tablegen-analyzer.toml";

    /// Lists grow, and a value that is already set stays.
    pub(crate) fn add(&mut self, other: &Settings, base: &Path) {
        self.roots.extend(other.roots.iter().map(|path| base.join(path)));
        self.include_dirs.extend(other.include_dirs.iter().map(|path| base.join(path)));
        self.databases.extend(other.databases.iter().map(|path| base.join(path)));
        self.defines.extend(other.defines.iter().cloned());
        self.backend_checks = self.backend_checks.or(other.backend_checks);
        self.format_width = self.format_width.or(other.format_width);
        for (code, level) in &other.levels {
            self.levels.entry(code.clone()).or_insert(*level);
        }
    }
}
