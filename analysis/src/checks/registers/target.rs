//! The `Target` record, and what every target must have.

use crate::checks::Context;
use crate::diagnostics::Finding;
use crate::diagnostics::codes::RegisterCode;
use crate::records::List;
use crate::target::{Backend, RegisterClass};

pub(super) fn duplicates(cx: &Context<'_, '_>) -> Vec<Finding> {
    let first = cx.target.record();
    let others = cx.sound_records("Target").into_iter().filter(|&other| other != first);
    let findings = others.map(|other| {
        let message = format!("`{other}` is a second `Target`; only one may be defined");
        Finding::new(RegisterCode::DuplicateTarget, other.place(), message)
            .with_note(first.place(), format!("`{first}` is the first"))
    });
    findings.collect()
}

pub(super) fn missing_parts(cx: &Context<'_, '_>) -> Vec<Finding> {
    let target = cx.target.record();
    let mut missing = Vec::new();
    for (backend, field, class) in [
        (Backend::AsmWriter, "AssemblyWriters", "`AsmWriter`"),
        (Backend::AsmMatcher, "AssemblyParsers", "`AsmParser`"),
    ] {
        if target.list(field).is_some_and(List::is_empty) && cx.target.runs(backend) {
            missing.push((target.place().field(field), class));
        }
    }
    let registers = cx.target.registers();
    if !registers.has_faulty_class() {
        if registers.classes().is_empty() {
            missing.push((target.place(), "`RegisterClass`"));
        } else if cx.target.runs(Backend::RegisterInfo)
            && !registers.classes().iter().any(has_pressure_set)
        {
            missing.push((target.place(), "allocatable `RegisterClass` with a register in it"));
        }
    }
    let findings = missing.into_iter().map(|(place, what)| {
        let message = format!("`{target}` has no {what}; expected at least one");
        Finding::new(RegisterCode::IncompleteTarget, place, message)
    });
    findings.collect()
}

fn has_pressure_set(class: &RegisterClass<'_>) -> bool {
    let is_on = |field| class.record.flag(field) != Some(false);
    !class.is_artificial && is_on("isAllocatable") && is_on("GeneratePressureSet")
}
