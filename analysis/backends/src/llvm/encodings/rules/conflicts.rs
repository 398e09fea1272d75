//! Reports decoding conflicts, of which one mistake in a format can make hundreds.

use std::cmp::Reverse;

use records::{Class, ClassName, FieldName, Finding, Record, Records};

use crate::llvm::encodings::EncodingCode;

/// More conflicts than this become one error.
const MAX_SEPARATE: usize = 3;
const MAX_NOTES: usize = 8;

pub(super) struct Conflict<'w> {
    pub(super) newer: Record<'w>,
    pub(super) older: Record<'w>,
    pub(super) message: String,
    /// What to say at the older record.
    pub(super) note: String,
}

/// `bits` is the field that holds an instruction's opcode.
pub(super) fn report<'w>(
    records: Records<'w>,
    mut conflicts: Vec<Conflict<'w>>,
    bits: FieldName<'_>,
) -> Vec<Finding> {
    conflicts.sort_by_key(|it| (Reverse(records.rank(it.newer)), records.rank(it.older)));
    conflicts.dedup_by_key(|it| it.newer);
    if conflicts.len() <= MAX_SEPARATE {
        return conflicts.iter().map(Conflict::finding).collect();
    }
    let mut finding = conflicts[0].finding();
    let shared = common_format(records, &conflicts, bits)
        .map(|class| format!(", each with an instruction of the class `{}`", class.name()));
    finding.message +=
        &format!(" ({} conflicts in all{})", conflicts.len(), shared.unwrap_or_default());
    for Conflict { newer, older, .. } in conflicts.iter().skip(1).take(MAX_NOTES) {
        finding.notes.push((newer.place(), format!("`{newer}` conflicts with `{older}`")));
    }
    vec![finding]
}

impl Conflict<'_> {
    fn finding(&self) -> Finding {
        Finding::new(EncodingCode::DecodingConflict, self.newer.place(), &self.message)
            .with_note(self.older.place(), &self.note)
    }
}

/// The narrowest class that is involved in every conflict.
fn common_format<'w>(
    records: Records<'w>,
    conflicts: &[Conflict<'w>],
    bits: FieldName<'_>,
) -> Option<Class<'w>> {
    let classes = conflicts[0].newer.superclasses().chain(conflicts[0].older.superclasses());
    let common = classes.filter(|&class| {
        let is_in =
            |it: &Conflict<'_>| it.newer.derives_from(class) || it.older.derives_from(class);
        class.has_field(bits) && conflicts.iter().all(is_in)
    });
    common.rev().min_by_key(|class| records.derived_unordered(ClassName(class.name())).len())
}
