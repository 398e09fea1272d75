//! Who else is affected by an edit of a file.

use std::path::Path;

use super::graph::{folder_of, reach};
use super::layout::{files_in, scopes};
use super::{RootId, root_of};
use crate::db::{Db, File};

/// Whether `path` is in the workspace, the repository or the project of `document`.
pub(crate) fn is_beside(db: &dyn Db, document: File, path: &Path) -> bool {
    scopes(db, folder_of(db, document)).iter().any(|scope| path.starts_with(&scope.folder))
}

/// The root of each file beside `document` that is `file` or includes it. This reads them all.
pub(crate) fn roots_that_read(
    db: &dyn Db,
    document: File,
    file: File,
) -> impl Iterator<Item = RootId<'_>> {
    let scopes = scopes(db, folder_of(db, document)).into_iter();
    let others = scopes.flat_map(move |scope| files_in(db, scope, ())).map(|path| db.file(path));
    let readers = others.filter(move |&other| reach(db, other, None).files.contains(&file));
    readers.filter_map(|reader| root_of(db, reader))
}
