//! A complete model knows how to schedule every instruction that it supports.

use records::{Finding, Record, grouped, wording};
use rustc_hash::FxHashSet;

use super::{ScheduleContext, definition_note, with_notes};
use crate::llvm::scheduling::SchedulingCode::*;
use crate::td::Instruction::{Namespace, Predicates};
use crate::td::SchedMachineModel::{CompleteModel, UnsupportedFeatures};

/// An instruction, and the models that lack scheduling for it.
struct Gap<'w> {
    instruction: Record<'w>,
    models: Vec<Record<'w>>,
    /// It is the target's own, and no complete model has an `InstRW` for it.
    is_new: bool,
}

pub(super) fn check(cx: &ScheduleContext<'_>) -> Vec<Finding> {
    let (mut new, mut old): (Vec<_>, Vec<_>) = gaps(cx).into_iter().partition(|gap| gap.is_new);
    // Several instructions that one model lacks, and no other, are reported on that model.
    let models: FxHashSet<_> = new.iter().flat_map(|gap| gap.models.iter().copied()).collect();
    let lacks_more = old.iter().flat_map(|gap| &gap.models).any(|model| models.contains(model));
    if models.len() == 1 && (new.len() > 1 || lacks_more) {
        old.append(&mut new);
        old.sort_by_key(|gap| cx.records.rank(gap.instruction));
    }
    let pairs = old.iter().flat_map(|gap| gap.models.iter().map(|&it| (it, gap.instruction)));
    let by_model = grouped(pairs, |&(model, _)| model).into_iter().map(|(model, pairs)| {
        incomplete_model(model, &Vec::from_iter(pairs.into_iter().map(|(_, it)| it)))
    });
    new_instructions(&new).into_iter().chain(by_model).collect()
}

/// The instructions that a complete model does not cover, in the order of their definitions.
fn gaps<'w>(cx: &ScheduleContext<'w>) -> Vec<Gap<'w>> {
    let complete = cx.schedule.models.iter().filter_map(|(id, model)| {
        model.record.get(CompleteModel).filter(|&is_complete| is_complete)?;
        let unsupported: FxHashSet<_> = model.record.records(UnsupportedFeatures).collect();
        Some((model, cx.schedule.overrides.covered(id)?, unsupported))
    });
    let models: Vec<_> = complete.collect();
    let mut gaps = Vec::new();
    for (index, scheduled) in cx.schedule.instructions.iter().enumerate() {
        let class = &cx.schedule.classes[scheduled.class];
        // `Sched<[]>` is enough only without an itinerary class or any model's `InstRW`.
        let is_blank = scheduled.class == 0 && !cx.schedule.overrides.covered_anywhere[index];
        if scheduled.is_exempt || class.has_write || (is_blank && scheduled.has_list) {
            continue;
        }
        let instruction = scheduled.record;
        let lacking = models.iter().filter(|(model, covered, unsupported)| {
            let is_scheduled =
                covered[index] || (class.has_itinerary && model.itineraries.is_some());
            !is_scheduled && !instruction.records(Predicates).any(|it| unsupported.contains(&it))
        });
        let lacking: Vec<_> = lacking.map(|(model, ..)| model.record).collect();
        if !lacking.is_empty() {
            let is_new = instruction.get(Namespace) != Some("TargetOpcode")
                && !models.iter().any(|(_, covered, _)| covered[index]);
            gaps.push(Gap { instruction, models: lacking, is_new });
        }
    }
    gaps.sort_by_key(|gap| cx.records.rank(gap.instruction));
    gaps
}

fn new_instructions(gaps: &[Gap<'_>]) -> Option<Finding> {
    let (first, others) = gaps.split_first()?;
    let models = grouped(gaps.iter().flat_map(|gap| &gap.models), |&&model| model);
    let message = format!(
        "{} {} no scheduling in the complete {} {}; add `Sched<[…]>` with a write, an `InstRW` to \
         {} model, or `let hasNoSchedulingInfo = true`",
        wording::abridged_list(gaps.iter().map(|gap| gap.instruction)),
        if others.is_empty() { "has" } else { "have" },
        if models.len() == 1 { "model" } else { "models" },
        wording::abridged_list(models.iter().map(|(model, _)| model)),
        if models.len() == 1 { "the" } else { "each" },
    );
    let finding = Finding::new(IncompleteModel, first.instruction.place(), message);
    let notes = models.iter().map(|(model, _)| (model.place(), format!("`{model}` is complete")));
    let finding = with_notes(finding, notes);
    Some(with_notes(finding, others.iter().map(|gap| definition_note(gap.instruction))))
}

fn incomplete_model(model: Record<'_>, instructions: &[Record<'_>]) -> Finding {
    let message = format!(
        "`{model}` is complete, but has no scheduling for {}; add an `InstRW` for {} predicate in \
         `UnsupportedFeatures`, or set `CompleteModel = false`",
        wording::abridged_list(instructions),
        if instructions.len() == 1 { "it, list its" } else { "them, list their" },
    );
    let finding = Finding::new(IncompleteModel, model.place(), message);
    with_notes(finding, instructions.iter().copied().map(definition_note))
}
