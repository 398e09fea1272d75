//! The disassembler has one table for each namespace, mode and size. Conflicts arise within one.

use std::collections::BTreeMap;

use records::{Finding, Record, RecordId, Records, in_parallel};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::build::Build;
use super::conflicts;
use super::conflicts::Conflict;
use super::separation::inseparable;
use crate::llvm::Target;
use crate::llvm::encodings::{Encoding, Pattern, Scope};
use crate::llvm::registers::Mode;
use crate::{StepOption, Version};

pub(super) struct Entry {
    instruction: RecordId,
    record: RecordId,
    scope: Scope,
    namespace: Option<SmolStr>,
    size: Option<i64>,
    pattern: Pattern,
}

/// `entries` are in the order of opcodes. Unless they are whole, only equal patterns count: a
/// missing entry can change the bits that are picked to divide the others.
pub(super) fn conflicts(
    cx: &Target<'_>,
    build: &Build,
    entries: &[&Entry],
    is_whole: bool,
) -> Vec<Finding> {
    let stops_at_shortest = build.has_variable_length && build.version >= Version::Llvm22;
    let modes = modes_of_plain_encodings(cx);
    let mut tables = BTreeMap::<_, Vec<&Entry>>::new();
    for run in
        entries.chunk_by(|a, b| (&a.namespace, a.size, a.scope) == (&b.namespace, b.size, b.scope))
    {
        let Entry { namespace, size, scope, .. } = run[0];
        let modes = match scope {
            Scope::EveryMode => &modes[..],
            Scope::Mode(mode) => std::slice::from_ref(mode),
            Scope::Additional => &[Mode::DEFAULT],
        };
        let size = size.filter(|_| !stops_at_shortest);
        modes
            .iter()
            .for_each(|&mode| tables.entry((size, mode, namespace)).or_default().extend(run));
    }
    let mut tables: Vec<_> = tables.into_values().collect();
    if stops_at_shortest {
        tables.iter_mut().for_each(|table| table.sort_by_key(|entry| entry.pattern.width));
    }
    let found = in_parallel(&tables, |table| {
        cx.check_cancelled();
        let patterns: Vec<_> = table.iter().map(|entry| &entry.pattern).collect();
        let conflicts = inseparable(&patterns, stops_at_shortest).into_iter().flat_map(|group| {
            blame(cx.records, group.into_iter().map(|index| table[index]).collect(), is_whole)
        });
        conflicts.collect::<Vec<_>>()
    });
    conflicts::report(cx.records, found.into_iter().flatten().collect(), "Inst")
}

/// An encoding for every mode joins the tables of each mode that any encoding is selected for.
fn modes_of_plain_encodings(cx: &Target<'_>) -> Vec<Mode> {
    let selections = cx.records.derived_from("EncodingByHwMode").into_iter();
    let selections: Vec<_> = selections.filter_map(|it| cx.modes().select(it)).collect();
    let mut modes: Vec<_> =
        selections.iter().flat_map(|it| it.entries()).map(|&(mode, _)| mode).collect();
    modes.sort();
    modes.dedup();
    if modes.is_empty()
        || cx.config.has_option(StepOption::SuppressAllHwModeDuplicates) == Some(true)
    {
        return vec![Mode::DEFAULT];
    }
    modes
}

/// The repeats in an inseparable group, or, if it has none, its newest member.
fn blame<'w>(records: Records<'w>, mut group: Vec<&Entry>, is_whole: bool) -> Vec<Conflict<'w>> {
    group.sort_by_key(|entry| records.rank(entry.author(records)));
    let mut first_with = FxHashMap::default();
    let repeats = group.iter().filter_map(|&newer| {
        let older = *first_with.entry((&newer.pattern.fixed, &newer.pattern.ones)).or_insert(newer);
        (older.encoding(records) != newer.encoding(records))
            .then(|| newer.conflict(records, older, 0))
    });
    let repeats: Vec<_> = repeats.collect();
    match group.split_last() {
        Some((newest, others)) if repeats.is_empty() && is_whole && records.is_complete() => {
            let older = others.iter().find(|other| other.pattern.overlaps(&newest.pattern));
            vec![newest.conflict(records, older.unwrap_or(&others[0]), others.len() - 1)]
        }
        _ => repeats,
    }
}

impl Entry {
    pub(super) fn new(encoding: Encoding<'_>, pattern: Pattern) -> Entry {
        let Encoding { instruction, record, scope } = encoding;
        let (namespace, size) =
            (record.str("DecoderNamespace").map(Into::into), record.int("Size"));
        Entry {
            instruction: instruction.id(),
            record: record.id(),
            scope,
            namespace,
            size,
            pattern,
        }
    }

    fn encoding<'w>(&self, records: Records<'w>) -> Encoding<'w> {
        let [instruction, record] = [self.instruction, self.record].map(|id| records.record(id));
        Encoding { instruction, record, scope: self.scope }
    }

    /// The definition that brought the encoding and the instruction together.
    fn author<'w>(&self, records: Records<'w>) -> Record<'w> {
        let Encoding { instruction, record, .. } = self.encoding(records);
        std::cmp::max_by_key(instruction, record, |&it| records.rank(it))
    }

    fn conflict<'w>(&self, records: Records<'w>, older: &Entry, bystanders: usize) -> Conflict<'w> {
        let (own, other) = (&self.pattern, &older.pattern);
        let company =
            if bystanders > 0 { format!(" and {bystanders} more") } else { String::new() };
        let problem = if own == other {
            format!("both have the fixed bits `{own}`")
        } else {
            format!("no field that it reads divides `{own}` from `{other}`")
        };
        let message = format!(
            "the disassembler cannot tell {} from {}{company}: {problem}; change a fixed bit, or \
             use another `DecoderNamespace`",
            self.encoding(records),
            older.encoding(records)
        );
        Conflict {
            newer: self.author(records),
            older: older.author(records),
            message,
            note: format!("{} is `{other}`", older.encoding(records)),
        }
    }
}
