//! The patterns that have changed places with a rival in the matcher's order.

use backends::llvm::Target;
use backends::llvm::patterns::{Contest, Selection};
use backends::td;
use records::{RecordId, out_of_order};
use rustc_hash::{FxHashMap, FxHashSet};

use super::side::Side;

/// If more patterns have another `AddedComplexity`, that says enough.
const MAX_REWEIGHED: usize = 100;

/// A rival that was on the other side of a pattern before.
#[derive(Clone, Copy)]
pub(super) struct Swap {
    pub(super) rival: RecordId,
    pub(super) is_earlier: bool,
}

/// By the records of the new side. Only patterns that moved or were reweighed are inferred, with
/// their possible rivals.
pub(super) fn swaps(
    sides: [&Side<'_>; 2],
    pairs: &[[RecordId; 2]],
) -> Option<FxHashMap<RecordId, Swap>> {
    let [old, new] = sides.map(|side| side.view.context(side.db, side.config));
    let (old, new) = (Target::new(old.context())?, Target::new(new.context())?);
    let selections = [&Selection::new(&old)?, &Selection::new(&new)?];
    let earlier = FxHashMap::from_iter(pairs.iter().map(|&[old, new]| (new, old)));
    let suspects = suspects(sides, selections, &earlier);
    if suspects.is_empty() {
        return None;
    }
    let old = Vec::from_iter(suspects.iter().map(|it| sides[0].record(earlier[it])));
    let new = Vec::from_iter(suspects.iter().map(|&it| sides[1].record(it)));
    let (old, new) = (Contest::around(selections[0], &old), Contest::around(selections[1], &new));

    let old_positions = FxHashMap::from_iter(numbered(old.records()).zip(0_usize..));
    let position = |(record, nth)| old_positions.get(&(*earlier.get(&record)?, nth)).copied();
    let forms = Vec::from_iter(numbered(new.records()).map(|form| (form.0, position(form))));
    let (mut swaps, check_cancelled) = (FxHashMap::default(), sides[1].db.cancellation_check());
    for group in new.by_node() {
        for &form in &group {
            let (record, Some(before)) = forms[form] else { continue };
            if !suspects.contains(&record) || swaps.contains_key(&record) {
                continue;
            }
            check_cancelled();
            let has_swapped = |&&other: &&usize| {
                forms[other].1.is_some_and(|it| (before < it) != (form < other))
                    && forms[other].0 != record
                    && new.are_rivals(form, other)
            };
            let swap = |&other: &usize| Swap { rival: forms[other].0, is_earlier: form < other };
            swaps.extend(group.iter().find(has_swapped).map(|other| (record, swap(other))));
        }
    }
    Some(swaps)
}

/// Of any two patterns whose order of definition or of names has changed, at least one.
fn suspects(
    sides: [&Side<'_>; 2],
    selections: [&Selection<'_, '_>; 2],
    earlier: &FxHashMap<RecordId, RecordId>,
) -> FxHashSet<RecordId> {
    let [mut old, mut new] =
        selections.map(|it| Vec::from_iter(it.patterns().iter().map(|it| it.id())));
    let weight = |side: &Side<'_>, it| side.record(it).get(td::Pattern::AddedComplexity);
    let is_reweighed = |it: &RecordId| {
        earlier.get(it).is_some_and(|&old| weight(sides[0], old) != weight(sides[1], *it))
    };
    let mut suspects = FxHashSet::from_iter(new.iter().copied().filter(is_reweighed));
    if suspects.len() > MAX_REWEIGHED {
        suspects.clear();
    }
    let moved = |old: &[RecordId], new: &[RecordId]| {
        let positions = FxHashMap::from_iter(old.iter().zip(0_usize..));
        let kept = new.iter().filter_map(|it| Some((*positions.get(earlier.get(it)?)?, *it)));
        out_of_order(&Vec::from_iter(kept)).into_iter().map(|(_, record)| record)
    };
    suspects.extend(moved(&old, &new));
    for (side, patterns) in sides.into_iter().zip([&mut old, &mut new]) {
        patterns.sort_by_cached_key(|&it| side.view.records().rank(side.record(it)));
    }
    suspects.extend(moved(&old, &new));
    suspects
}

/// Each with the number of its earlier occurrences.
fn numbered(records: impl Iterator<Item = RecordId>) -> impl Iterator<Item = (RecordId, usize)> {
    let mut seen = FxHashMap::<RecordId, usize>::default();
    records.map(move |record| (record, *seen.entry(record).and_modify(|it| *it += 1).or_default()))
}
