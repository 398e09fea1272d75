//! Which files are a project's own, and which it only uses or offers to others.

use std::path::{Path, PathBuf};

use crate::db::{Db, File};
use crate::headers::Library;
use crate::layout::{files_in, files_with_suites, own_top, repository, scopes};
use crate::root::{Root, RootSource};
use crate::root_selection::is_built;

/// The top of the sources that are built together with `file`.
pub fn project_folder(db: &dyn Db, file: File) -> PathBuf {
    own_top(db, file.folder(db))
}

/// Whether `file` belongs to another project than `root`, as an installed header or a submodule does.
pub fn is_foreign(db: &dyn Db, root: File, file: File) -> bool {
    let path = file.path(db);
    let holds = |&(scope, depth): &(&Path, usize)| {
        path.strip_prefix(scope).is_ok_and(|rest| rest.components().count() <= depth)
    };
    let is_near =
        path.starts_with(root.folder(db)) || scopes(db, root.folder(db)).iter().any(holds);
    !is_near || repository(db, root.folder(db)) != repository(db, file.folder(db))
}

/// Whether `file` is there for other projects than that of `root`, whose uses of it are unknown.
/// In MLIR's own tree, the files of a dialect are that dialect's.
pub fn is_library_header(db: &dyn Db, root: &Root, file: File) -> bool {
    // An installed dialect has no build. Asking for the file's own would read the whole build.
    let is_shared = |library: &Path| {
        !file.path(db).starts_with(library.join("Dialect")) || root.source == RootSource::Inference
    };
    is_foreign(db, db.file(root.path()), file)
        || Library::folder_around(db, file).is_some_and(is_shared)
}

/// The `.td` files in the project of `file` that no build reads, with the inputs of its tests.
pub fn unbuilt_files(db: &dyn Db, file: File) -> impl Iterator<Item = File> {
    let mut scopes = scopes(db, file.folder(db));
    // Each of the unlimited ones holds those before it.
    if scopes.last().is_some_and(|&(_, depth)| depth == usize::MAX) {
        scopes.drain(..scopes.len() - 1);
    }
    let unbuilt = move |(folder, depth): (&Path, _)| unbuilt_in(db, folder.to_owned(), depth);
    scopes.into_iter().flat_map(unbuilt).copied()
}

#[salsa::tracked]
fn unbuilt_in(db: &dyn Db, folder: PathBuf, depth: usize) -> Vec<File> {
    let paths = match depth {
        usize::MAX => files_with_suites(db, folder, ()),
        _ => files_in(db, folder, depth),
    };
    paths.iter().map(|path| db.file(path)).filter(|&file| !is_built(db, file)).collect()
}
