//! The other roots that an edit of a file affects.

use std::path::Path;

use crate::db::{Db, File};
use crate::include_graph::{GivenDirs, IncludeClosure, include_closure, inferred_closure};
use crate::layout::{files_in, scopes};
use crate::root::RootId;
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

fn includers(db: &dyn Db, document: File, file: File) -> impl Iterator<Item = &IncludeClosure> {
    let scopes = scopes(db, document.folder(db)).into_iter();
    let paths = scopes.flat_map(move |(folder, depth)| files_in(db, folder.to_owned(), depth));
    paths.map(|path| inferred_closure(db, db.file(path))).filter(move |it| it.includes(file))
}

/// The files that `root` includes, also behind an inactive `#ifdef`. This parses none of them.
pub fn included_files<'db>(db: &'db dyn Db, root: RootId<'db>) -> impl Iterator<Item = File> {
    let root = root.root(db);
    let (file, dirs) = (db.file(root.path()), root.include_dirs().to_vec());
    include_closure(db, file, dirs, GivenDirs::Exact).files.iter().copied()
}
