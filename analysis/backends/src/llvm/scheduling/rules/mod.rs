//! The rules of scheduling models.
//!
//! All but the lints are one entry of the registry, as they share a [`Schedule`] that borrows the records. A new
//! rule is a function in [`SCHEDULE_RULES`], with its code in [`RULES`]. Those that need only the
//! models are memoized apart, as is what each `InstRW` covers.

mod completeness;
mod descriptions;
mod itineraries;
mod lints;
mod overlaps;
mod ownership;
mod parts;
mod predicates;
mod resources;
#[cfg(test)]
mod tests;
mod usage;

use std::ops::Deref;

use records::{
    Field, FieldName, Finding, Place, Record, Severity, grouped, in_parallel, kind, wording,
};

use self::usage::ModelUsage;
use super::SchedulingCode::{self, *};
use super::codes::SchedulingLint::*;
use super::{SchedModel, Schedule, cache};
use crate::Generator::{DfaPacketizer, InstrInfo, Subtarget};
use crate::llvm::registers::RegisterCode::*;
use crate::llvm::{Target, TargetRule};
use crate::{Context, Model, distinct, unset_fields};

#[rustfmt::skip]
pub(crate) static RULES: &[TargetRule] = &[
    TargetRule::root(|it| errors(it).to_vec())
        .enforced_by(&[DfaPacketizer, InstrInfo, Subtarget]).reports(&[
        &UnsetSchedulingField, &MissingSchedModel, &ModelWithoutProcessor, &IncompleteModel,
        &InvalidInstregex, &UnmatchedInstregex, &InstregexLimit, &InvalidInstrwMember, &EmptyInstrw,
        &OverlappingInstrw, &DuplicateItinrw, &UndescribedReadWrite, &DuplicateDescription,
        &UnusedValidWrite, &CycleListLength, &InvalidAcquireCycle, &ReadWriteMismatch,
        &ChainedSchedAlias, &DuplicateSchedAlias, &PlainSchedAlias, &InvalidVariant,
        &ForeignVariant, &EmptyWriteSequence, &SchedulingCycle, &ForeignResource,
        &ResourceKindUnits, &InvalidSuperResource, &OverlappingResourceGroups,
        &ResourcesWithoutWrites, &EmptyRegisterFile, &DuplicateModelPart,
        &DuplicatePredicateFunction, &InvalidSchedulingPredicate, &InvalidEquivalenceClass,
        // The instructions of an `InstRW` are a set expression.
        &InvalidSetElement, &UnknownSetOperator, &SetOperatorArguments, &UnknownSequenceMember,
        &SetSizeLimit,
    ]),
    TargetRule::root(lints::without_writes).reports(&[&SchedWithoutWrite]).enforced_by(&[Subtarget]),
    TargetRule::root(lints::too_few_writes)
        .reports(&[&TooFewWrites]).enforced_by(&[Subtarget]).off_by_default(),
    TargetRule::root(lints::needless_overrides)
        .reports(&[&NeedlessInstrw]).enforced_by(&[Subtarget]).off_by_default(),
];

/// They run in this order.
const SCHEDULE_RULES: &[fn(&ScheduleContext<'_>) -> Vec<Finding>] = &[
    read_errors,
    overlaps::check,
    itineraries::check,
    completeness::check,
    usage::check,
    descriptions::check,
    resources::check,
    predicates::check,
];

/// The codes that say that a record is missing. They are dropped while an error may hide it.
#[rustfmt::skip]
const ABOUT_ABSENCE: &[SchedulingCode] = &[
    ForeignResource, IncompleteModel, OverlappingResourceGroups, ResourceKindUnits,
    ResourcesWithoutWrites, UndescribedReadWrite, UnusedValidWrite,
];

/// How many other places one finding links.
const MAX_NOTES: usize = 8;

/// More findings than this in one model are taken to have a common cause.
const MAX_UNRELATED_FINDINGS: usize = 12;

struct ScheduleContext<'w> {
    cx: Context<'w>,
    schedule: Schedule<'w>,
    /// One for each model.
    usages: Vec<ModelUsage<'w>>,
}

impl<'w> Deref for ScheduleContext<'w> {
    type Target = Context<'w>;

    fn deref(&self) -> &Context<'w> {
        &self.cx
    }
}

/// Memoized apart from its rule, as the lints ask for it too.
fn errors<'w>(target: &Target<'w>) -> &'w [Finding] {
    target.once_with(&(), |target, ()| check(target)).as_slice()
}

fn check(target: &Target<'_>) -> Vec<Finding> {
    let Some(schedule) = Schedule::new(target) else { return Vec::new() };
    let models: Vec<_> = schedule.models.iter().map(|(id, _)| id).collect();
    let usages = in_parallel(&models, |&id| ModelUsage::of(target, &schedule, id));
    let cx = &ScheduleContext { cx: **target, schedule, usages };

    // A record that is in no model, or has an unset field, may be the one that seems to be missing.
    let mut findings =
        target.once(|it| Some(ownership::check(it, cache::models(it)?))).unwrap_or_default();
    let is_all_read = findings.iter().all(|it| it.code.severity() != Severity::Error)
        && !cx.schedule.errors.iter().any(|it| it.code == UnsetSchedulingField.into());
    findings
        .extend(target.once(|it| Some(parts::check(it, cache::models(it)?))).into_iter().flatten());
    findings.extend(SCHEDULE_RULES.iter().flat_map(|rule| rule(cx)));
    let is_about_absence = |it: &Finding| ABOUT_ABSENCE.iter().any(|&code| it.code == code.into());
    findings.retain(|it| !is_about_absence(it) || (is_all_read && cx.records.is_complete()));
    // An error in what models share is found once for each of them.
    let mut findings = distinct(findings);
    add_model_as_cause(cx, &mut findings);
    findings
}

/// A `let SchedModel` that names the wrong model makes nearly every record under it fail.
fn add_model_as_cause(cx: &Context<'_>, findings: &mut [Finding]) {
    let model = |finding: &&mut Finding| cx.records.record(finding.place.record).get(SchedModel);
    for (model, findings) in grouped(findings, model) {
        if model.is_some() && findings.len() > MAX_UNRELATED_FINDINGS {
            findings.into_iter().for_each(|it| it.causes.push(it.place.field(SchedModel)));
        }
    }
}

/// Renaming an instruction breaks the same pattern in every model, which is one mistake.
fn read_errors(cx: &ScheduleContext<'_>) -> Vec<Finding> {
    let (unmatched, mut findings): (Vec<_>, Vec<_>) =
        cx.schedule.errors.iter().cloned().partition(|it| it.code == UnmatchedInstregex.into());
    if unmatched.is_empty() || !cx.records.is_complete() {
        return findings;
    }
    for (_, mut repeats) in grouped(unmatched, |it| it.message.clone()) {
        let mut first = repeats.remove(0);
        if !repeats.is_empty() {
            first.message += &format!(" (and in {})", wording::count(repeats.len(), "more place"));
        }
        findings.push(with_notes(first, repeats.into_iter().map(|it| (it.place, "the same here"))));
    }
    findings
}

/// Adds the first [`MAX_NOTES`] of `notes`.
fn with_notes(
    finding: Finding,
    notes: impl Iterator<Item = (Place, impl Into<String>)>,
) -> Finding {
    notes.take(MAX_NOTES).fold(finding, |finding, (place, text)| finding.with_note(place, text))
}

fn definition_note(record: Record<'_>) -> (Place, String) {
    (record.place(), format!("`{record}` is defined here"))
}

fn unset(record: Record<'_>, fields: &[FieldName<'_>]) -> Vec<Finding> {
    unset_fields(record, fields, UnsetSchedulingField)
}

/// The error-free records of a list field, with their positions.
fn elements(of: Record<'_>, field: Field<kind::list>) -> impl Iterator<Item = (usize, Record<'_>)> {
    let values = of.get(field).into_iter().flat_map(|list| list.iter()).enumerate();
    values.filter_map(|(at, value)| Some((at, value.as_record().filter(|it| !it.is_broken())?)))
}
