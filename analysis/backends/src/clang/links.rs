//! Follows the fields in which one record names others.

use records::{Field, Place, Record, kind};

/// A hierarchy of nodes, subjects or packages is followed no further up.
const MAX_DEPTH: usize = 100;

/// The error-free records in a list, each with its place in it.
pub(super) fn listed(
    owner: Record<'_>,
    field: Field<kind::list>,
) -> impl Iterator<Item = (Record<'_>, Place)> {
    let elements = owner.get(field).into_iter().flat_map(|list| list.iter().enumerate());
    elements.filter_map(move |(index, element)| {
        let record = element.as_record().filter(|it| !it.is_broken())?;
        Some((record, owner.place().field(field).element(index)))
    })
}

/// The record, the one in its field `parent`, and so on. It stops before a record would repeat.
pub(super) fn lineage(record: Record<'_>, parent: Field<kind::record>) -> Vec<Record<'_>> {
    let mut lineage = Vec::new();
    for next in std::iter::successors(Some(record), |it| it.get(parent)).take(MAX_DEPTH) {
        if lineage.contains(&next) {
            break;
        }
        lineage.push(next);
    }
    lineage
}

/// The error-free record at the top of the [`lineage`], if it has one.
pub(super) fn root_of(record: Record<'_>, parent: Field<kind::record>) -> Option<Record<'_>> {
    lineage(record, parent).pop().filter(|top| !top.is_broken() && top.get(parent).is_none())
}
