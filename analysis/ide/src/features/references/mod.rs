//! Find references, and highlight them in one file.

mod elsewhere;
mod in_cpp;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use syntax::TextSize;

use crate::semantics::{Cursor, usages};
use crate::{Analysis, Cancellable, Reference};

impl Analysis {
    /// In every root that reads the declaration: those of the build, and those of the `open` files.
    /// The project's C++ is searched too.
    pub fn references(
        &self,
        path: &Path,
        offset: TextSize,
        open: &[PathBuf],
    ) -> Cancellable<Vec<Reference>> {
        self.run(|db| {
            let Some(cursor) = Cursor::new(db, path, offset) else { return Vec::new() };
            let mut found = usages::at(&cursor, None);
            found.extend(elsewhere::references(&cursor, &found, open));
            found.extend(in_cpp::references(&cursor));
            in_order(found)
        })
    }

    /// The references in the file itself.
    pub fn highlights(&self, path: &Path, offset: TextSize) -> Cancellable<Vec<Reference>> {
        self.run(|db| {
            let Some(cursor) = Cursor::new(db, path, offset) else { return Vec::new() };
            let mut found = usages::at(&cursor, Some(cursor.inclusion));
            found.retain(|it| it.location.path == *db.file(path).path(db));
            in_order(found)
        })
    }
}

/// One for each place, in the first of its roles.
fn in_order(mut found: Vec<Reference>) -> Vec<Reference> {
    found.sort_unstable_by(|a, b| {
        let key = |it: &Reference| (it.location.range.start(), it.kind, it.location.range.end());
        a.location.path.as_os_str().cmp(b.location.path.as_os_str()).then(key(a).cmp(&key(b)))
    });
    found.dedup_by(|a, b| a.location == b.location);
    found
}
