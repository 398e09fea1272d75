//! The other roots that an edit of a file affects.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::db::{Db, File};
use crate::include_graph::{GivenDirs, IncludeClosure, include_closure, inferred_closure};
use crate::layout::{files_in, scopes};
use crate::parsing::{find_include, includes};
use crate::root::{Root, RootId};
use crate::root_selection::{is_built, root_of, roots_of};

/// Whether `path` is in the workspace, the repository or the project of `document`.
pub fn is_in_workspace_of(db: &dyn Db, document: File, path: &Path) -> bool {
    scopes(db, document.folder(db)).iter().any(|(scope, _)| path.starts_with(scope))
}

/// The roots that read `file`: those of its build, and those inferred for the files around
/// `document`. This reads them all.
pub fn dependent_roots(
    db: &dyn Db,
    document: File,
    file: File,
) -> impl Iterator<Item = RootId<'_>> {
    let unbuilt = includers(db, document, file).filter(|it| !is_built(db, it.root));
    roots_of(db, file).into_iter().chain(unbuilt.filter_map(|it| root_of(db, it.root)))
}

/// The files that are included together with `file` by one around `document` that has no root, as
/// when an include is still to be generated.
pub fn rootless_dependents(db: &dyn Db, document: File, file: File) -> impl Iterator<Item = File> {
    let rootless = includers(db, document, file).filter(|it| root_of(db, it.root).is_none());
    rootless.flat_map(|it| it.files.iter().copied())
}

/// The `.td` files in the workspace, the repository or the project of `document`, some repeatedly.
pub fn files_around(db: &dyn Db, document: File) -> impl Iterator<Item = File> {
    let scopes = scopes(db, document.folder(db)).into_iter();
    let paths = scopes.flat_map(move |(folder, depth)| files_in(db, folder.into(), depth));
    paths.map(move |path| db.file(path))
}

fn includers(db: &dyn Db, document: File, file: File) -> impl Iterator<Item = &IncludeClosure> {
    let scopes = scopes(db, document.folder(db)).into_iter();
    let in_scope =
        move |(folder, depth): (&Path, _)| includers_in(db, folder.into(), depth).get(&file);
    scopes.filter_map(in_scope).flatten().map(|&includer| inferred_closure(db, includer))
}

/// For each file, those below `folder` that include it, in order of path.
#[salsa::tracked]
fn includers_in(db: &dyn Db, folder: PathBuf, depth: usize) -> FxHashMap<File, Vec<File>> {
    let mut includers = FxHashMap::<_, Vec<_>>::default();
    for includer in files_in(db, folder, depth).iter().map(|path| db.file(path)) {
        for &file in &inferred_closure(db, includer).files {
            includers.entry(file).or_default().push(includer);
        }
    }
    includers
}

/// The files that `root` includes, also behind an inactive `#ifdef`. This parses none of them.
pub fn included_files<'db>(db: &'db dyn Db, root: RootId<'db>) -> impl Iterator<Item = File> {
    let root = root.root(db);
    let (file, dirs) = (db.file(root.path()), root.include_dirs().to_vec());
    include_closure(db, file, dirs, GivenDirs::Exact).files.iter().copied()
}

/// The files that `root` itself includes, each as a root with the same flags.
pub fn direct_includes<'a>(db: &'a dyn Db, root: &'a Root) -> impl Iterator<Item = Root> {
    let paths = includes(db, db.file(root.path())).iter();
    let files = paths.filter_map(move |path| find_include(db, root.include_dirs(), path));
    files.map(move |file| Root { path: file.path(db).to_owned(), ..root.clone() })
}
