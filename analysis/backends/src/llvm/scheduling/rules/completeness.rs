//! A complete model knows how to schedule every instruction that it supports.

use records::{Finding, Record, wording};
use rustc_hash::FxHashSet;

use super::{MOST_NOTES, grouped};
use crate::llvm::Target;
use crate::llvm::scheduling::{ModelId, Schedule, SchedulingCode};

/// An instruction, and the models that lack scheduling for it.
struct Gap<'w> {
    instruction: Record<'w>,
    models: Vec<Record<'w>>,
    /// It is the target's own, and no complete model has an `InstRW` for it.
    is_new: bool,
}

pub(super) fn check<'w>(cx: &Target<'w>, schedule: &Schedule<'w>) -> Vec<Finding> {
    let (mut new, mut old): (Vec<_>, Vec<_>) =
        gaps(cx, schedule).into_iter().partition(|gap| gap.is_new);
    // Several instructions that one model lacks, and no other, are that model's business.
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

/// Joins what the instructions say with what the models cover. In the order of the definitions.
fn gaps<'w>(cx: &Target<'w>, schedule: &Schedule<'w>) -> Vec<Gap<'w>> {
    let complete = |id: ModelId| {
        let model = &schedule.models[id];
        model.record.flag("CompleteModel").filter(|&is_complete| is_complete)?;
        let unsupported: FxHashSet<_> = model.record.records("UnsupportedFeatures").collect();
        Some((model, schedule.overrides.covered(id)?, unsupported))
    };
    let models: Vec<_> = schedule.models.iter().filter_map(|(id, _)| complete(id)).collect();
    let mut gaps = Vec::new();
    for (index, facts) in schedule.instructions.iter().enumerate() {
        let signature = &schedule.signatures[facts.signature];
        // An empty list is enough only while nothing else is said of the instruction.
        let is_blank = facts.signature == 0 && !schedule.overrides.covered_anywhere[index];
        if facts.is_exempt || signature.has_write || (is_blank && facts.has_list) {
            continue;
        }
        let instruction = facts.record;
        let lacking = models.iter().filter(|(model, covered, unsupported)| {
            let is_scheduled =
                covered[index] || (signature.has_itinerary && model.itineraries.is_some());
            !is_scheduled && !instruction.records("Predicates").any(|it| unsupported.contains(&it))
        });
        let lacking: Vec<_> = lacking.map(|(model, ..)| model.record).collect();
        if !lacking.is_empty() {
            let is_new = instruction.str("Namespace") != Some("TargetOpcode")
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
    let mut finding =
        Finding::new(SchedulingCode::IncompleteModel, first.instruction.place(), message);
    for (model, _) in models.iter().take(MOST_NOTES) {
        finding = finding.with_note(model.place(), format!("`{model}` is complete"));
    }
    Some(with_instructions(finding, others.iter().map(|gap| gap.instruction)))
}

fn incomplete_model(model: Record<'_>, instructions: &[Record<'_>]) -> Finding {
    let message = format!(
        "`{model}` is complete, but has no scheduling for {}; add an `InstRW` for {} predicate in \
         `UnsupportedFeatures`, or set `CompleteModel = false`",
        wording::abridged_list(instructions),
        if instructions.len() == 1 { "it, list its" } else { "them, list their" },
    );
    let finding = Finding::new(SchedulingCode::IncompleteModel, model.place(), message);
    with_instructions(finding, instructions.iter().copied())
}

fn with_instructions<'w>(finding: Finding, all: impl Iterator<Item = Record<'w>>) -> Finding {
    all.take(MOST_NOTES).fold(finding, |finding, instruction| {
        finding.with_note(instruction.place(), format!("`{instruction}` is defined here"))
    })
}
