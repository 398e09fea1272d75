//! Scheduling models.
//!
//! Patterns, aliases and lists that cannot be read are judged as `target::scheduling` reads them.

mod completeness;
mod descriptions;
mod itineraries;
mod overlaps;
mod ownership;
mod parts;
mod predicates;
mod resources;
#[cfg(test)]
mod tests;
mod usage;

use records::{Code, Finding, Record, grouped, in_parallel, wording};

use self::usage::Usage;
use crate::llvm::scheduling::{Schedule, SchedulingCode};
use crate::llvm::{Target, TargetRule};
use crate::{Generator, distinct, repeats, unset_fields_str};

/// How many other places one finding links.
const MOST_NOTES: usize = 8;

/// More findings than this in one model are taken to have a common cause.
const MOST_SLIPS_IN_A_MODEL: usize = 12;

/// The rules that a record which is lost, or is in no model, might have satisfied.
const ABOUT_ABSENCE: &[SchedulingCode] = &[
    SchedulingCode::ForeignResource,
    SchedulingCode::IncompleteModel,
    SchedulingCode::OverlappingResourceGroups,
    SchedulingCode::ResourceKindUnits,
    SchedulingCode::ResourcesWithoutWrites,
    SchedulingCode::UndescribedReadWrite,
    SchedulingCode::UnusedValidWrite,
];

pub(crate) static RULES: &[TargetRule] = {
    use crate::llvm::scheduling::SchedulingCode::*;
    &[TargetRule::root(check).reports(&[
        &UnsetSchedulingField,
        &MissingSchedModel,
        &ModelWithoutProcessor,
        &IncompleteModel,
        &InvalidInstregex,
        &UnmatchedInstregex,
        &InstregexLimit,
        &InvalidInstrwMember,
        &EmptyInstrw,
        &OverlappingInstrw,
        &DuplicateItinrw,
        &UndescribedReadWrite,
        &DuplicateDescription,
        &UnusedValidWrite,
        &CycleListLength,
        &InvalidAcquireCycle,
        &ReadWriteMismatch,
        &ChainedSchedAlias,
        &DuplicateSchedAlias,
        &PlainSchedAlias,
        &InvalidVariant,
        &ForeignVariant,
        &EmptyWriteSequence,
        &SchedulingCycle,
        &ForeignResource,
        &ResourceKindUnits,
        &InvalidSuperResource,
        &OverlappingResourceGroups,
        &ResourcesWithoutWrites,
        &EmptyRegisterFile,
        &DuplicateModelPart,
        &DuplicatePredicateFunction,
        &InvalidSchedulingPredicate,
        &InvalidEquivalenceClass,
    ])]
};

fn check(cx: &Target<'_>) -> Vec<Finding> {
    if !cx.runs(Generator::InstrInfo) && !cx.runs(Generator::Subtarget) {
        return Vec::new();
    }
    let Some(schedule) = &Schedule::new(cx) else {
        return Vec::new();
    };
    let mut findings = ownership::check(cx, schedule);
    let is_whole = findings.is_empty()
        && !schedule.faults.iter().any(|it| it.code == SchedulingCode::UnsetSchedulingField.into());
    findings.extend(faults(cx, schedule));
    findings.extend(overlaps::check(cx, schedule));
    findings.extend(itineraries::check(cx, schedule));
    findings.extend(parts::check(cx, schedule));
    findings.extend(completeness::check(cx, schedule));

    let models: Vec<_> = schedule.models.iter().map(|(id, _)| id).collect();
    let usages = in_parallel(&models, |&id| Usage::of(cx, schedule, id));
    findings.extend(usages.iter().flat_map(|usage| usage.findings.iter().cloned()));
    findings.extend(descriptions::check(cx, schedule, &usages));
    findings.extend(resources::check(cx, schedule, &usages));
    findings.extend(predicates::check(cx, schedule, &usages));

    let is_about_absence = |code| ABOUT_ABSENCE.iter().any(|&other| Code::from(other) == code);
    findings.retain(|it| !is_about_absence(it.code) || (is_whole && cx.records.is_complete()));
    // What all models share fails once for each.
    let mut findings = distinct(findings);
    suspect_wrong_models(cx, &mut findings);
    findings
}

/// A `let SchedModel` that names the wrong model makes nearly all that it governs fail.
fn suspect_wrong_models(cx: &Target<'_>, findings: &mut [Finding]) {
    let model =
        |finding: &&mut Finding| cx.records.record(finding.place.record).record("SchedModel");
    for (model, findings) in grouped(findings, model) {
        if model.is_some() && findings.len() > MOST_SLIPS_IN_A_MODEL {
            findings.into_iter().for_each(|it| it.causes.push(it.place.field("SchedModel")));
        }
    }
}

/// Renaming an instruction fails the same pattern in every model, which is one slip.
fn faults(cx: &Target<'_>, schedule: &Schedule<'_>) -> Vec<Finding> {
    let (unmatched, mut faults): (Vec<_>, Vec<_>) = (schedule.faults.iter().cloned())
        .partition(|fault| fault.code == SchedulingCode::UnmatchedInstregex.into());
    if unmatched.is_empty() || !cx.records.is_complete() {
        return faults;
    }
    for (_, mut repeats) in grouped(unmatched, |fault| fault.message.clone()) {
        let mut first = repeats.remove(0);
        if !repeats.is_empty() {
            first.message += &format!(" (and in {})", wording::count(repeats.len(), "more place"));
        }
        let notes = repeats.into_iter().map(|repeat| (repeat.place, "the same here".to_owned()));
        first.notes.extend(notes.take(MOST_NOTES));
        faults.push(first);
    }
    faults
}

fn unset(record: Record<'_>, fields: &[&str]) -> Vec<Finding> {
    unset_fields_str(record, fields, SchedulingCode::UnsetSchedulingField)
}

/// The records of a list field, with their positions.
fn elements<'w>(
    record: Record<'w>,
    field: &str,
) -> impl Iterator<Item = (usize, Record<'w>)> + use<'w> {
    let values = record.list(field).into_iter().flat_map(|list| list.iter()).enumerate();
    values.filter_map(|(at, value)| Some((at, value.as_record().filter(|it| !it.is_broken())?)))
}
