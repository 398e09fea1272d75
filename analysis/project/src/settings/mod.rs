//! What the user says about a project: in the editor, by flags, and in `tablegen-analyzer.toml`.

mod keys;
mod node;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use records::{Diagnostic, Location, Severity};
use rustc_hash::FxHashSet;

use self::keys::Reader;
use self::node::Node;
use crate::db::{Db, File, canonical_path};
use crate::graph::folder_of;

/// With none of it, roots and include folders are inferred. A relative path counts from the
/// workspace folder of the file at hand, or else from the first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// Files that the build compiles.
    pub roots: Vec<PathBuf>,
    /// Searched by every root, after its own folders.
    pub include_dirs: Vec<PathBuf>,
    /// Macros that are defined in every root.
    pub defines: Vec<String>,
    /// `tablegen_compile_commands.yml` files. One that is missing is passed over.
    pub databases: Vec<PathBuf>,
    pub backend_checks: Option<BackendChecks>,
    /// By the name of a code. `None` switches it off.
    pub levels: BTreeMap<String, Option<Severity>>,
    /// The search for the files that include a file goes no further than its workspace folder.
    pub workspace_folders: Vec<PathBuf>,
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

impl Settings {
    /// The nearest file of this name above a file adds to its settings.
    pub const FILE_NAME: &str = "tablegen-analyzer.toml";
    /// Those of that file, and of [`Settings::from_json`].
    pub const KEYS: &[&str] =
        &["roots", "includeDirs", "defines", "databases", "backendChecks", "diagnostics"];

    /// Takes what is right, and gives a message for the rest. The caller reads `other_keys` itself.
    pub fn from_json(value: &serde_json::Value, other_keys: &[&str]) -> (Settings, Vec<String>) {
        let mut reader = Reader { other_keys, root_exists: &|_| true, problems: Vec::new() };
        let settings = reader.settings(&Node::from_json(value));
        (settings, reader.problems.into_iter().map(|problem| problem.message).collect())
    }

    /// Lists grow, and a value that is already set stays.
    fn add(&mut self, other: &Settings, base: &Path) {
        self.roots.extend(other.roots.iter().map(|path| base.join(path)));
        self.include_dirs.extend(other.include_dirs.iter().map(|path| base.join(path)));
        self.databases.extend(other.databases.iter().map(|path| base.join(path)));
        self.defines.extend(other.defines.iter().cloned());
        self.backend_checks = self.backend_checks.or(other.backend_checks);
        for (code, level) in &other.levels {
            self.levels.entry(code.clone()).or_insert(*level);
        }
    }
}

/// The user's own. Most are read through [`settings_for`].
pub(crate) fn own_settings(db: &dyn Db) -> &Settings {
    crate::db::Workspace::get(db).settings(db)
}

/// The user's own settings and those of the project, with their paths resolved.
pub fn settings_for(db: &dyn Db, file: File) -> &Settings {
    settings_in(db, folder_of(db, file).to_owned(), ())
}

#[salsa::tracked]
fn settings_in(db: &dyn Db, folder: PathBuf, _key: ()) -> Settings {
    let own = own_settings(db);
    let workspaces: Vec<_> = own.workspace_folders.iter().map(|it| canonical_path(it)).collect();
    let nearest = workspaces.iter().filter(|workspace| folder.starts_with(workspace)).max();
    let mut all = Settings::default();
    all.add(own, nearest.or(workspaces.first()).map_or(Path::new(""), |base| base));
    if let Some((base, file)) = project_file(db, &folder) {
        all.add(&read(db, file, base.to_owned()).0, base);
    }
    all
}

/// With the folder that it was found in, which is not its own if it is a link.
fn project_file<'a>(db: &dyn Db, folder: &'a Path) -> Option<(&'a Path, File)> {
    let mut files = folder.ancestors().map(|it| (it, db.file(&it.join(Settings::FILE_NAME))));
    files.find(|(_, file)| file.readable(db))
}

#[salsa::tracked]
fn read(db: &dyn Db, file: File, base: PathBuf) -> (Settings, Vec<Diagnostic>) {
    let root_exists = |path: &str| db.file(&base.join(path)).readable(db);
    let mut reader = Reader { other_keys: &[], root_exists: &root_exists, problems: Vec::new() };
    let node = Node::from_toml(file.text(db)).map_err(|problem| reader.problems.push(problem));
    let settings = node.map(|node| reader.settings(&node)).unwrap_or_default();
    let diagnostics = reader.problems.into_iter().map(|problem| {
        let location = Location { path: file.path(db).to_owned(), range: problem.range };
        Diagnostic::new(problem.code, location, problem.message)
    });
    (settings, diagnostics.collect())
}

pub fn is_project_file(db: &dyn Db, file: File) -> bool {
    file.path(db).ends_with(Settings::FILE_NAME)
}

/// What is wrong in the project files that apply to `files`.
pub fn settings_problems(db: &dyn Db, files: impl IntoIterator<Item = File>) -> Vec<Diagnostic> {
    let mut seen = FxHashSet::default();
    (files.into_iter().filter_map(|file| project_file(db, folder_of(db, file))))
        .filter(|found| seen.insert(*found))
        .flat_map(|(base, file)| read(db, file, base.to_owned()).1.iter().cloned())
        .collect()
}

/// Gives each diagnostic the level that is set for the files of `root`.
pub fn apply_levels(db: &dyn Db, root: File, diagnostics: &mut Vec<Diagnostic>) {
    let levels = &settings_for(db, root).levels;
    diagnostics.retain_mut(|diagnostic| {
        let Some(level) = levels.get(diagnostic.code.name()) else { return true };
        level.map(|level| diagnostic.code = diagnostic.code.with_severity(level)).is_some()
    });
}
