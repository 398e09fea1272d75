//! Find references, and highlight them in one file.

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use records::Location;
use syntax::TextSize;

use crate::semantics::{Cursor, Definition, RootView, definition_at, open_roots, usages};
use crate::{Analysis, Cancellable, Reference, ReferenceKind};

impl Analysis {
    /// In the file's root, and in those roots of the `open` files that have the same declaration.
    pub fn references(
        &self,
        path: &Path,
        offset: TextSize,
        open: &[PathBuf],
    ) -> Cancellable<Vec<Reference>> {
        self.run(|db| {
            let Some(cursor) = Cursor::new(db, path, offset) else { return Vec::new() };
            let mut found = usages::at(&cursor, None);
            let declaration =
                found.iter().find(|it| it.kind == ReferenceKind::Declaration).cloned();
            if let Some(Location { path: home, range }) = declaration.map(|it| it.location)
                && cursor.read(|view| is_declared_alone(view, &cursor))
            {
                let others = open_roots(db, open).into_iter().filter(|&root| root != cursor.root);
                let cursors = others.filter_map(|it| Cursor::in_root(db, it, &home, range.start()));
                found.extend(cursors.flat_map(|cursor| usages::at(&cursor, None)));
            }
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

/// False for a generated record, whose `defm` or `def` declares others too.
fn is_declared_alone(view: &RootView<'_>, cursor: &Cursor<'_>) -> bool {
    let Some((definition, _)) = definition_at(view, cursor) else { return false };
    let Definition::Record(record) = definition else { return true };
    let written = view.derivation(record).map(|derivation| view.store.written_site(derivation));
    written.is_some_and(|name| view.text(name) == view.store.record_name(record))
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
