//! Records must name their model, and some processor must use it.

use records::{Finding, Record, wording};

use super::{MOST_NOTES, grouped};
use crate::llvm::Target;
use crate::llvm::scheduling::{Owner, Schedule, SchedulingCode};

#[rustfmt::skip]
const NEED_A_MODEL: &[&str] = &[
    "InstRW", "ItinRW", "MemoryQueue", "ReadAdvance", "RegisterFile", "RetireControlUnit",
    "STIPredicate", "SchedWriteRes", "WriteRes",
];

/// The reference stores these with their model, and crashes if it has never heard of that.
#[rustfmt::skip]
const STORED_IN_THE_MODEL: &[&str] = &[
    "ItinRW", "MemoryQueue", "ProcReadAdvance", "ProcResGroup", "ProcResourceUnits",
    "ProcWriteResources", "RegisterFile", "RetireControlUnit",
];

pub(super) fn check<'w>(cx: &Target<'w>, schedule: &Schedule<'w>) -> Vec<Finding> {
    let owned_by = |classes: &[&'static str], owner| {
        let mut found = Vec::new();
        for &class in classes {
            let mut records = cx.records.derived_unordered(class);
            records.retain(|&it| !it.is_broken() && schedule.models.owner(it) == owner);
            found.extend(records.into_iter().map(|record| (record, class)));
        }
        found.sort_by_key(|&(record, _)| cx.records.rank(record));
        found
    };
    let mut findings = Vec::from_iter(without_model(&owned_by(NEED_A_MODEL, Owner::Unset)));
    let strays = owned_by(STORED_IN_THE_MODEL, Owner::Unused);
    if !strays.is_empty() && schedule.models.are_all_known && cx.records.is_complete() {
        let by_model = grouped(strays, |(record, _)| record.record("SchedModel")).into_iter();
        findings.extend(by_model.filter_map(|(model, its)| Some(unused(cx, model?, its[0].0))));
    }
    findings
}

/// One `let` usually gives many records their model, so all that lack one are one error.
fn without_model(records: &[(Record<'_>, &str)]) -> Option<Finding> {
    let (&(first, class), others) = records.split_first()?;
    let subject =
        if first.is_anonymous() { format!("this `{class}`") } else { format!("`{first}`") };
    let mut message =
        format!("{subject} belongs to no model; define it under `let SchedModel = … in`");
    if !others.is_empty() {
        message += &format!(" (and {})", wording::count(others.len(), "more record"));
    }
    let finding = Finding::new(SchedulingCode::MissingSchedModel, first.place(), message);
    let others = others.iter().take(MOST_NOTES);
    Some(others.fold(finding, |it, (other, _)| it.with_note(other.place(), "the same here")))
}

fn unused(cx: &Target<'_>, model: Record<'_>, member: Record<'_>) -> Finding {
    let message = format!(
        "no processor uses `{model}`, so nothing can belong to it; \
         add `def : ProcessorModel<\"…\", {model}, []>;`"
    );
    let place = member.place().field("SchedModel");
    let finding = Finding::new(SchedulingCode::ModelWithoutProcessor, place, message)
        .with_note(model.place(), "the model is defined here");
    match cx.records.error_free_members("Processor").last() {
        Some(last) => finding.with_note(last.place(), "the last processor is defined here"),
        None => finding,
    }
}
