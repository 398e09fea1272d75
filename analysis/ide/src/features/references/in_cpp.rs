//! The uses of a record's generated names.

use crate::other_roots::MAX_ROOTS;
use crate::semantics::Cursor;
use crate::semantics::generated::{names_at, narrowed, uses_in_cpp, uses_in_literals};
use crate::{Reference, ReferenceKind};

pub(super) fn references(cursor: &Cursor<'_>) -> Vec<Reference> {
    let (db, names) = (cursor.db, names_at(cursor));
    let Some(first) = names.first() else { return Vec::new() };
    let document = cursor.loaded.program.inclusions[cursor.inclusion].path.clone();
    let sources = narrowed(&project::cpp_sources(db, &document), &names);
    let roots =
        Some(project::roots_of(db, db.file(&first.path))).filter(|it| it.len() <= MAX_ROOTS);
    let mut uses = uses_in_literals(cursor, roots.into_iter().flatten(), &names);
    uses.extend(uses_in_cpp(db, &sources, &names));
    let uses = uses.into_iter().filter(|it| it.certainty.is_likely());
    uses.map(|it| Reference { location: it.location, kind: ReferenceKind::Generated }).collect()
}
