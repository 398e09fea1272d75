//! FastISel's table, in which the patterns for one node and its types must not hide each other.

mod codes;
mod entry;
#[cfg(test)]
mod tests;

use records::{Finding, Place, Record, Records, grouped};

pub(super) use self::codes::FastCode;
pub(super) use self::entry::FastEntry;
use super::site::place_of_source;
use crate::{Context, release, repeats, td};

/// A pattern in the table.
#[derive(Clone, Copy)]
struct Row<'a, 'w> {
    entry: &'a FastEntry,
    record: Record<'w>,
    /// Among the entries as they were given.
    position: usize,
}

/// The entries of `Pattern`s must come in the order of their names.
pub(super) fn conflicts<'a>(
    cx: &Context<'_>,
    entries: impl Iterator<Item = &'a FastEntry>,
) -> Vec<Finding> {
    let (records, mut findings) = (cx.records, Vec::new());
    for (_, rivals) in grouped(entries, |entry| entry.key).into_iter().filter(|it| it.1.len() > 1) {
        let rows = rivals.into_iter().enumerate();
        let rows = rows.map(|(position, entry)| Row {
            entry,
            record: records.record(entry.record),
            position,
        });
        let rows = Vec::from_iter(rows);
        let mut found = duplicates(records, &rows);
        if found.is_empty() {
            found.extend(shadowed(cx, &rows));
        }
        findings.extend(found);
    }
    findings
}

fn duplicates(records: Records<'_>, rows: &[Row<'_, '_>]) -> Vec<Finding> {
    let findings = repeats(rows, |row| Some(row.entry.condition)).map(|(left, right)| {
        let mut pair = [left, right];
        pair.sort_by_key(|row| records.rank(row.record));
        let message = "FastISel already has a pattern for this node and these types under the same \
                       predicates; give one of them another predicate, or set \
                       `FastISelShouldIgnore` on its instruction";
        Finding::new(FastCode::DuplicateFastPattern, pair[1].source(), message)
            .with_note(pair[0].source(), "the other pattern")
    });
    findings.collect()
}

fn shadowed(cx: &Context<'_>, rows: &[Row<'_, '_>]) -> Option<Finding> {
    let general = rows.iter().find(|row| row.entry.condition.is_none())?;
    let special = rows.iter().find(|row| general.is_tried_before(row, cx))?;
    let shortfall = general.entry.complexity.saturating_sub(special.entry.complexity);
    let shortfall = shortfall.saturating_add(1);
    // The newer of the two is the likelier mistake.
    let (culprit, other, message) = if cx.records.rank(general.record)
        > cx.records.rank(special.record)
    {
        let message = format!(
            "this pattern has no predicate, so FastISel would never get to another that has one; \
             give it a predicate, or lower its `AddedComplexity` by {shortfall}"
        );
        (general, special, message)
    } else {
        let message = format!(
            "FastISel would never get to this pattern, as one without a predicate is tried first; \
             raise its `AddedComplexity` by {shortfall}"
        );
        (special, general, message)
    };
    let finding = Finding::new(FastCode::ShadowedFastPattern, culprit.source(), message);
    Some(finding.with_note(other.source(), "the other pattern"))
}

impl Row<'_, '_> {
    /// Of equals, the one that the generator reads later.
    fn is_tried_before(&self, other: &Self, cx: &Context<'_>) -> bool {
        let by_complexity = self.entry.complexity.cmp(&other.entry.complexity);
        by_complexity.is_gt() || by_complexity.is_eq() && self.is_surely_read_after(other, cx)
    }

    /// Instructions come first, as they are defined, and then patterns by name.
    fn is_surely_read_after(&self, other: &Self, cx: &Context<'_>) -> bool {
        match [self, other].map(|row| row.record.is_a(td::Instruction)) {
            [true, true] => cx.records.rank(self.record) > cx.records.rank(other.record),
            [false, false] if !cx.release().has(release::SORTS_NAMES_BY_NUMBER) => {
                self.position > other.position && self.record.name() > other.record.name()
            }
            _ => self.position > other.position,
        }
    }

    fn source(&self) -> Place {
        place_of_source(self.record)
    }
}
