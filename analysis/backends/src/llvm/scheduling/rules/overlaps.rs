//! A model gives an instruction one `InstRW`.

use records::{Finding, Record, grouped, wording};
use rustc_hash::FxHashMap;

use super::{ScheduleContext, with_notes};
use crate::llvm::scheduling::SchedulingCode::*;
use crate::llvm::scheduling::{Override, Overrides, SchedModel};
use crate::{Context, td};

/// Two `InstRW`, and the instructions that both cover.
struct Overlap<'w> {
    reported: Record<'w>,
    other: Record<'w>,
    shared: Vec<Record<'w>>,
}

pub(super) fn check(cx: &ScheduleContext<'_>) -> Vec<Finding> {
    let mut overlaps = overlaps(cx);
    // Report the one with more overlaps, whose pattern is likely too wide, or else the newer one.
    let mut counts = FxHashMap::<_, usize>::default();
    for record in overlaps.iter().flat_map(|it| [it.reported, it.other]) {
        *counts.entry(record).or_default() += 1;
    }
    let priority = |record| (counts[&record], cx.records.rank(record));
    for overlap in &mut overlaps {
        if priority(overlap.other) > priority(overlap.reported) {
            std::mem::swap(&mut overlap.reported, &mut overlap.other);
        }
    }
    let groups = grouped(overlaps, |overlap| overlap.reported).into_iter();
    groups.filter_map(|(reported, overlaps)| report(cx, reported, &overlaps)).collect()
}

fn overlaps<'w>(cx: &ScheduleContext<'w>) -> Vec<Overlap<'w>> {
    let all = &cx.schedule.overrides.all;
    if all.iter().all(|it| it.overlapping.is_empty()) {
        return Vec::new();
    }
    let (mut first, mut overlaps) = (FxHashMap::default(), Vec::new());
    let instruction = |&index: &usize| cx.schedule.instructions[index].record;
    for Override { record, owner, claimed, overlapping, .. } in all {
        first.extend(claimed.iter().map(|&member| ((owner.model(), member), *record)));
        for (other, shared) in grouped(overlapping, |&&member| first[&(owner.model(), member)]) {
            let shared = shared.into_iter().map(instruction).collect();
            overlaps.push(Overlap { reported: *record, other, shared });
        }
    }
    overlaps
}

fn report<'w>(cx: &Context<'w>, reported: Record<'w>, with: &[Overlap<'w>]) -> Option<Finding> {
    cx.check_cancelled();
    let model = reported.get(SchedModel)?;
    let shared = grouped(with.iter().flat_map(|overlap| &overlap.shared), |&&member| member);
    let names = wording::abridged_list(shared.iter().map(|(member, _)| member));
    let advice = match model.get(td::SchedMachineModel::FullInstRWOverlapCheck) {
        Some(false) => "`FullInstRWOverlapCheck = false` does not allow a partial overlap",
        _ => "an instruction may have only one",
    };
    let message = format!("another `InstRW` of `{model}` also covers {names}; {advice}");
    let place = Overrides::place_of(cx, reported, shared[0].0);
    let finding = Finding::new(OverlappingInstrw, place, message);
    let notes = with.iter().map(|Overlap { other, shared, .. }| {
        (Overrides::place_of(cx, *other, shared[0]), format!("this covers `{}` too", shared[0]))
    });
    Some(with_notes(finding, notes))
}
