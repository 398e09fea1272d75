//! A model gives an instruction one `InstRW`.

use records::{Finding, Record, wording};
use rustc_hash::FxHashMap;

use super::{MOST_NOTES, grouped};
use crate::llvm::Target;
use crate::llvm::scheduling::{Override, Overrides, Schedule, SchedulingCode};

/// Two `InstRW`, and the instructions that both cover.
struct Overlap<'w> {
    blamed: Record<'w>,
    other: Record<'w>,
    shared: Vec<Record<'w>>,
}

pub(super) fn check<'w>(cx: &Target<'w>, schedule: &Schedule<'w>) -> Vec<Finding> {
    let mut overlaps = overlaps(schedule);
    // A pattern that is too wide overlaps many, and is itself the slip. Else the newer one is.
    let mut rivals = FxHashMap::<_, usize>::default();
    for record in overlaps.iter().flat_map(|it| [it.blamed, it.other]) {
        *rivals.entry(record).or_default() += 1;
    }
    let guilt = |record| (rivals[&record], cx.records.rank(record));
    for overlap in &mut overlaps {
        if guilt(overlap.other) > guilt(overlap.blamed) {
            std::mem::swap(&mut overlap.blamed, &mut overlap.other);
        }
    }
    let by_culprit = grouped(overlaps, |overlap| overlap.blamed).into_iter();
    by_culprit.filter_map(|(blamed, overlaps)| report(cx, blamed, &overlaps)).collect()
}

fn overlaps<'w>(schedule: &Schedule<'w>) -> Vec<Overlap<'w>> {
    let all = &schedule.overrides.all;
    if all.iter().all(|it| it.contested.is_empty()) {
        return Vec::new();
    }
    let mut deciders = FxHashMap::default();
    let mut overlaps = Vec::new();
    for Override { record, owner, decided, contested, .. } in all {
        deciders.extend(decided.iter().map(|&member| ((owner.model(), member), *record)));
        for (other, shared) in grouped(contested, |&&member| deciders[&(owner.model(), member)]) {
            let shared = shared.into_iter().map(|&it| schedule.instructions[it].record).collect();
            overlaps.push(Overlap { blamed: *record, other, shared });
        }
    }
    overlaps
}

fn report<'w>(cx: &Target<'w>, blamed: Record<'w>, with: &[Overlap<'w>]) -> Option<Finding> {
    cx.check_cancelled();
    let model = blamed.record("SchedModel")?;
    let shared = grouped(with.iter().flat_map(|overlap| &overlap.shared), |&&member| member);
    let names = wording::abridged_list(shared.iter().map(|(member, _)| member));
    let advice = match model.flag("FullInstRWOverlapCheck") {
        Some(false) => "`FullInstRWOverlapCheck = false` does not allow a partial overlap",
        _ => "an instruction may have only one",
    };
    let message = format!("another `InstRW` of `{model}` also covers {names}; {advice}");
    let place = Overrides::place_of(cx, blamed, shared[0].0);
    let finding = Finding::new(SchedulingCode::OverlappingInstrw, place, message);
    Some(with.iter().take(MOST_NOTES).fold(finding, |finding, Overlap { other, shared, .. }| {
        let place = Overrides::place_of(cx, *other, shared[0]);
        finding.with_note(place, format!("this covers `{}` too", shared[0]))
    }))
}
