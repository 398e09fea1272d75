//! The disassembler has one table for each namespace, mode and size. Conflicts arise within one.

use std::collections::BTreeMap;

use records::{Finding, Record, RecordId, Records, in_parallel};
use smol_str::SmolStr;

use super::build::Build;
use super::conflicts::{Conflict, report};
use super::separation::inseparable;
use crate::llvm::Target;
use crate::llvm::encodings::{BitPattern, Encoding, Scope};
use crate::llvm::registers::Mode;
use crate::td::InstructionEncoding::{DecoderNamespace, Inst, Size};
use crate::{StepOption, release, repeats, td};

pub(super) struct TableEntry {
    instruction: RecordId,
    record: RecordId,
    scope: Scope,
    namespace: Option<SmolStr>,
    size: Option<i64>,
    pattern: BitPattern,
}

/// While an encoding has an error, only equal patterns count: a missing entry can change the bits
/// that are picked to divide the others.
pub(super) fn conflicts(target: &Target<'_>) -> Vec<Finding> {
    let Some(build) = Build::of_inst(target) else { return Vec::new() };
    let (mut entries, mut is_whole) = (Vec::new(), true);
    for encoding in super::checked_encodings(target) {
        is_whole &= encoding.entry.is_ok();
        entries.extend(encoding.entry.iter().flatten());
    }
    let stops_at_shortest =
        build.has_variable_length && build.release.has(release::DECODER_STOPS_AT_SHORTEST_ENCODING);
    let modes = modes_of_plain_encodings(target);
    let mut tables = BTreeMap::<_, Vec<&TableEntry>>::new();
    for run in
        entries.chunk_by(|a, b| (&a.namespace, a.size, a.scope) == (&b.namespace, b.size, b.scope))
    {
        let TableEntry { namespace, size, scope, .. } = run[0];
        let modes = match scope {
            Scope::EveryMode => &modes[..],
            Scope::Mode(mode) => std::slice::from_ref(mode),
            Scope::Additional => &[Mode::DEFAULT],
        };
        let size = size.filter(|_| !stops_at_shortest);
        for &mode in modes {
            tables.entry((size, mode, namespace)).or_default().extend(run);
        }
    }
    let mut tables: Vec<_> = tables.into_values().collect();
    if stops_at_shortest {
        tables.iter_mut().for_each(|table| table.sort_by_key(|entry| entry.pattern.width));
    }
    let found = in_parallel(&tables, |table| {
        target.check_cancelled();
        let patterns: Vec<_> = table.iter().map(|entry| &entry.pattern).collect();
        let groups = inseparable(&patterns, stops_at_shortest).into_iter();
        let groups = groups.map(|group| group.into_iter().map(|index| table[index]).collect());
        groups.flat_map(|group| conflicts_in(target.records, group, is_whole)).collect::<Vec<_>>()
    });
    report(target.records, found.into_iter().flatten().collect(), Inst.name())
}

/// An encoding for every mode joins the tables of each mode that any encoding is selected for.
fn modes_of_plain_encodings(target: &Target<'_>) -> Vec<Mode> {
    let selections = target.records.derived_from(td::EncodingByHwMode).into_iter();
    let selections: Vec<_> = selections.filter_map(|it| target.modes().select(it)).collect();
    let mut modes: Vec<_> =
        selections.iter().flat_map(|it| it.entries()).map(|&(mode, _)| mode).collect();
    modes.sort();
    modes.dedup();
    let is_suppressed = (target.config.steps_of(super::DECODER))
        .all(|step| step.text(StepOption::SuppressPerHwModeDuplicates) == Some("O2"));
    if modes.is_empty() || is_suppressed { vec![Mode::DEFAULT] } else { modes }
}

/// The repeats in an inseparable group, or, if it has none, its newest member.
fn conflicts_in<'w>(
    records: Records<'w>,
    mut group: Vec<&TableEntry>,
    is_whole: bool,
) -> Vec<Conflict<'w>> {
    group.sort_by_key(|entry| records.rank(entry.definition(records)));
    let repeats: Vec<_> = repeats(&group, |it| Some((&it.pattern.fixed, &it.pattern.ones)))
        .filter(|(older, newer)| older.encoding(records) != newer.encoding(records))
        .map(|(older, newer)| newer.conflict(records, older, 0))
        .collect();
    match group.split_last() {
        Some((newest, others)) if repeats.is_empty() && is_whole && records.is_complete() => {
            let older = others.iter().find(|other| other.pattern.overlaps(&newest.pattern));
            vec![newest.conflict(records, older.unwrap_or(&others[0]), others.len() - 1)]
        }
        _ => repeats,
    }
}

impl TableEntry {
    pub(super) fn new(encoding: Encoding<'_>, pattern: BitPattern) -> TableEntry {
        let Encoding { instruction, record, scope } = encoding;
        let (namespace, size) = (record.get(DecoderNamespace).map(Into::into), record.get(Size));
        Self { instruction: instruction.id(), record: record.id(), scope, namespace, size, pattern }
    }

    fn encoding<'w>(&self, records: Records<'w>) -> Encoding<'w> {
        let [instruction, record] = [self.instruction, self.record].map(|id| records.record(id));
        Encoding { instruction, record, scope: self.scope }
    }

    /// The later of the encoding and the instruction, which is the one that joined them.
    fn definition<'w>(&self, records: Records<'w>) -> Record<'w> {
        let Encoding { instruction, record, .. } = self.encoding(records);
        std::cmp::max_by_key(instruction, record, |&it| records.rank(it))
    }

    fn conflict<'w>(&self, records: Records<'w>, older: &TableEntry, more: usize) -> Conflict<'w> {
        let (own, other) = (&self.pattern, &older.pattern);
        let rest = if more > 0 { format!(" and {more} more") } else { String::new() };
        let problem = if own == other {
            format!("both have the fixed bits `{own}`")
        } else {
            format!("no field that it reads divides `{own}` from `{other}`")
        };
        let message = format!(
            "the disassembler cannot tell {} from {}{rest}: {problem}; change a fixed bit, or \
             use another `DecoderNamespace`",
            self.encoding(records),
            older.encoding(records)
        );
        Conflict {
            newer: self.definition(records),
            older: older.definition(records),
            message,
            note: format!("{} is `{other}`", older.encoding(records)),
        }
    }
}
