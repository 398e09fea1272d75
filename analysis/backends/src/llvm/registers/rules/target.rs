//! The `Target` record, and what every target must have.

use records::{Finding, List};

use crate::Generator;
use crate::llvm::Target;
use crate::llvm::registers::{RegisterClass, RegisterCode};

pub(super) fn duplicates(cx: &Target<'_>) -> Vec<Finding> {
    let first = cx.record();
    let others =
        cx.records.error_free_members("Target").into_iter().filter(|&other| other != first);
    let findings = others.map(|other| {
        let message = format!("`{other}` is a second `Target`; only one may be defined");
        Finding::new(RegisterCode::DuplicateTarget, other.place(), message)
            .with_note(first.place(), format!("`{first}` is the first"))
    });
    findings.collect()
}

pub(super) fn missing_parts(cx: &Target<'_>) -> Vec<Finding> {
    let target = cx.record();
    let mut missing = Vec::new();
    for (backend, field, class) in [
        (Generator::AsmWriter, "AssemblyWriters", "`AsmWriter`"),
        (Generator::AsmMatcher, "AssemblyParsers", "`AsmParser`"),
    ] {
        if target.list(field).is_some_and(List::is_empty) && cx.runs(backend) {
            missing.push((target.place().field(field), class));
        }
    }
    let registers = cx.registers();
    if !registers.has_faulty_class() {
        if registers.classes().is_empty() {
            missing.push((target.place(), "`RegisterClass`"));
        } else if cx.runs(Generator::RegisterInfo)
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
