//! Reports decoding conflicts, of which one slip in a format can make hundreds.

use std::cmp::Reverse;

use records::{Class, Finding, Record, Records};

use crate::llvm::encodings::EncodingCode;

/// More conflicts than this become one error.
const MOST_APART: usize = 3;
const MOST_LINKED: usize = 8;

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
    bits: &str,
) -> Vec<Finding> {
    conflicts.sort_by_key(|it| (Reverse(records.rank(it.newer)), records.rank(it.older)));
    conflicts.dedup_by_key(|it| it.newer);
    if conflicts.len() <= MOST_APART {
        return conflicts.iter().map(Conflict::finding).collect();
    }
    let mut finding = conflicts[0].finding();
    let suspect = common_format(records, &conflicts, bits)
        .map(|class| format!(", each with an instruction of the class `{}`", class.name()));
    finding.message +=
        &format!(" ({} conflicts in all{})", conflicts.len(), suspect.unwrap_or_default());
    let others = conflicts.iter().skip(1).take(MOST_LINKED);
    finding.notes.extend(
        others
            .map(|it| (it.newer.place(), format!("`{}` conflicts with `{}`", it.newer, it.older))),
    );
    vec![finding]
}

impl Conflict<'_> {
    fn finding(&self) -> Finding {
        Finding::new(EncodingCode::DecodingConflict, self.newer.place(), &self.message)
            .with_note(self.older.place(), &self.note)
    }
}

/// The narrowest class that has a part in every conflict.
fn common_format<'w>(
    records: Records<'w>,
    conflicts: &[Conflict<'w>],
    bits: &str,
) -> Option<Class<'w>> {
    let classes = conflicts[0].newer.superclasses().chain(conflicts[0].older.superclasses());
    let common = classes.filter(|&class| {
        class.has_field(bits)
            && conflicts
                .iter()
                .all(|it| it.newer.derives_from(class) || it.older.derives_from(class))
    });
    common.rev().min_by_key(|class| records.derived_unordered(class.name()).len())
}
