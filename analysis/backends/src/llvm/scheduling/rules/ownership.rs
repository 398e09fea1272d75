//! Records must name their model, and some processor must use it.

use records::{ClassName, Code, Finding, Record, Severity, grouped, wording};

use super::with_notes;
use crate::llvm::scheduling::SchedulingCode::*;
use crate::llvm::scheduling::{MachineModels, Owner, SchedModel};
use crate::{Context, td};

#[rustfmt::skip]
const NEED_A_MODEL: &[ClassName<'_>] = &[
    td::InstRW, td::ItinRW, td::MemoryQueue, td::ReadAdvance, td::RegisterFile,
    td::RetireControlUnit, td::STIPredicate, td::SchedWriteRes, td::WriteRes,
];

/// `llvm-tblgen` stores these in their model, and crashes if no processor uses it.
#[rustfmt::skip]
const STORED_IN_THE_MODEL: &[ClassName<'_>] = &[
    td::ItinRW, td::MemoryQueue, td::ProcReadAdvance, td::ProcResGroup, td::ProcResourceUnits,
    td::ProcWriteResources, td::RegisterFile, td::RetireControlUnit,
];

/// Only a build with assertions rejects these if no processor uses their model.
const IGNORED_WITHOUT_PROCESSOR: &[ClassName<'_>] = &[td::InstRW, td::STIPredicate];

pub(super) fn check<'w>(cx: &Context<'w>, models: &MachineModels<'w>) -> Vec<Finding> {
    let owned_by = |classes: &[ClassName<'static>], owner| {
        let mut found = Vec::new();
        for &class in classes {
            let mut records = cx.records.derived_unordered(class);
            records.retain(|&it| !it.is_broken() && models.owner(it) == owner);
            found.extend(records.into_iter().map(|record| (record, class)));
        }
        found.sort_by_key(|&(record, _)| cx.records.rank(record));
        found
    };
    let mut findings = Vec::from_iter(without_model(&owned_by(NEED_A_MODEL, Owner::Unset)));
    // A model's first record that makes the build crash comes before those that are only ignored.
    let orphans =
        [STORED_IN_THE_MODEL, IGNORED_WITHOUT_PROCESSOR].map(|it| owned_by(it, Owner::Unused));
    let orphans = orphans.concat();
    if !orphans.is_empty() && models.are_all_known && cx.records.is_complete() {
        let by_model = grouped(orphans, |(record, _)| record.get(SchedModel)).into_iter();
        findings.extend(by_model.filter_map(|(_, orphans)| unused_model(cx, orphans[0])));
    }
    findings
}

/// One `let` usually gives many records their model, so all that lack one are one error.
fn without_model(records: &[(Record<'_>, ClassName<'_>)]) -> Option<Finding> {
    let (&(first, class), others) = records.split_first()?;
    let subject =
        if first.is_anonymous() { format!("this `{class}`") } else { format!("`{first}`") };
    let mut message =
        format!("{subject} belongs to no model; define it under `let SchedModel = … in`");
    if !others.is_empty() {
        message += &format!(" (and {})", wording::count(others.len(), "more record"));
    }
    let finding = Finding::new(MissingSchedModel, first.place(), message);
    Some(with_notes(finding, others.iter().map(|(other, _)| (other.place(), "the same here"))))
}

fn unused_model(cx: &Context<'_>, (member, class): (Record<'_>, ClassName<'_>)) -> Option<Finding> {
    let model = member.get(SchedModel)?;
    let message = format!(
        "no processor uses `{model}`, so nothing can belong to it; \
         add `def : ProcessorModel<\"…\", {model}, []>;`"
    );
    let mut code = Code::from(ModelWithoutProcessor);
    if IGNORED_WITHOUT_PROCESSOR.contains(&class) {
        code = code.with_severity(Severity::Warning);
    }
    let finding = Finding::new(code, member.place().field(SchedModel), message)
        .with_note(model.place(), "the model is defined here");
    let last = cx.records.error_free_members(td::Processor).pop().into_iter();
    Some(with_notes(finding, last.map(|it| (it.place(), "the last processor is defined here"))))
}
