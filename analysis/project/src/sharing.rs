//! Who else is affected by an edit of a file.

use std::path::Path;

use crate::db::{Db, File};
use crate::graph::{folder_of, reach};
use crate::layout::{files_in, scopes};
use crate::root::RootId;
use crate::root_of;

/// Whether `path` is in the workspace, the repository or the project of `document`.
pub fn is_beside(db: &dyn Db, document: File, path: &Path) -> bool {
    scopes(db, folder_of(db, document)).iter().any(|scope| path.starts_with(&scope.folder))
}

/// The root of each file beside `document` that is `file` or includes it. This reads them all.
pub fn roots_that_read(
    db: &dyn Db,
    document: File,
    file: File,
) -> impl Iterator<Item = RootId<'_>> {
    let scopes = scopes(db, folder_of(db, document)).into_iter();
    let others = scopes.flat_map(move |scope| files_in(db, scope, ())).map(|path| db.file(path));
    let readers = others.filter(move |&other| reach(db, other, None).files.contains(&file));
    readers.filter_map(|reader| root_of(db, reader))
}
