//! Which files belong together: includes, roots and the compilation database.

mod ahead;
mod checking;
mod choice;
mod cmake;
mod compile_commands;
mod fragment;
mod graph;
mod layout;
mod loader;
mod mlir;
mod program;
mod settings;
mod sharing;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

pub(crate) use self::ahead::{Opener, guess_at};
pub(crate) use self::checking::{check_file, check_root, syntax_errors};
pub(crate) use self::choice::{no_root_note, root_of};
pub(crate) use self::cmake::backends;
pub(crate) use self::layout::files_at;
pub(crate) use self::loader::{LatestReadings, Loaded, Reading, load, reading};
pub(crate) use self::program::{Inclusion, Program};
use self::settings::settings_for;
pub use self::settings::{BackendChecks, Settings};
pub(crate) use self::sharing::{is_beside, roots_that_read};
use crate::db::{Db, File, Workspace, canonical_path};

/// A file that a build hands to `llvm-tblgen`, and how.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Root {
    path: PathBuf,
    /// In the order of search.
    include_dirs: Vec<PathBuf>,
    defines: Vec<String>,
}

impl Root {
    /// The root of `llvm-tblgen PATH -I… -D…`, which looks in the current folder first.
    pub fn new(path: impl Into<PathBuf>, include_dirs: Vec<PathBuf>, defines: Vec<String>) -> Root {
        let include_dirs = distinct([PathBuf::from(".")].into_iter().chain(include_dirs));
        Root { path: path.into(), include_dirs, defines }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// A [`Root`] as the key of queries.
#[salsa::interned(debug)]
pub(crate) struct RootId<'db> {
    pub(crate) root: Root,
}

/// The user's own. Most are read through [`settings_for`].
fn settings(db: &dyn Db) -> &Settings {
    Workspace::get(db).settings(db)
}

/// Keeps the first of each.
fn distinct(paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut seen = FxHashSet::default();
    paths.into_iter().filter(|path| seen.insert(canonical_path(path))).collect()
}

/// Where an include in `file` that starts with `typed` may be found.
pub(crate) fn include_folders(db: &dyn Db, file: File, typed: &str) -> Vec<PathBuf> {
    let path = file.path(db);
    let known = match root_of(db, file) {
        Some(root) => root.root(db).include_dirs.clone(),
        None => {
            let set = settings_for(db, file).include_dirs.iter().cloned();
            path.parent().map(Path::to_owned).into_iter().chain(set).collect()
        }
    };
    // A root learns of a folder only once an include needs it.
    let likely =
        layout::likely_include_dirs(db, file, typed).filter(|dir| dir.ends_with("include"));
    distinct(known.into_iter().chain(likely.filter(|dir| dir.is_dir())))
}

/// The include search. As in `llvm-tblgen`, the including file's own folder plays no part.
fn find_include(db: &dyn Db, include_dirs: &[PathBuf], path: &str) -> Option<File> {
    include_dirs.iter().map(|dir| db.file(&dir.join(path))).find(|file| file.readable(db))
}
