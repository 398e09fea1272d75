//! The `Target` record, and what every target must have.

use records::{Finding, List};

use crate::llvm::Target;
use crate::llvm::registers::{RegisterClass, RegisterCode};
use crate::td::Target::{AssemblyParsers, AssemblyWriters};
use crate::{Generator, td};

pub(super) fn duplicates(target: &Target<'_>) -> Vec<Finding> {
    let first = target.record();
    let all = target.records.error_free_members(td::Target).into_iter();
    let findings = all.filter(|&other| other != first).map(|other| {
        let message = format!("`{other}` is a second `Target`; only one may be defined");
        Finding::new(RegisterCode::DuplicateTarget, other.place(), message)
            .with_note(first.place(), format!("`{first}` is the first"))
    });
    findings.collect()
}

pub(super) fn missing_parts(target: &Target<'_>) -> Vec<Finding> {
    let record = target.record();
    let mut missing = Vec::new();
    for (generator, field, class) in [
        (Generator::AsmWriter, AssemblyWriters, "`AsmWriter`"),
        (Generator::AsmMatcher, AssemblyParsers, "`AsmParser`"),
    ] {
        if record.get(field).is_some_and(List::is_empty) && target.runs(generator) {
            missing.push((record.place().field(field), class));
        }
    }
    let registers = target.registers();
    if !registers.has_invalid_class {
        if registers.classes.is_empty() {
            missing.push((record.place(), "`RegisterClass`"));
        } else if target.runs(Generator::RegisterInfo)
            && !registers.classes.iter().any(has_pressure_set)
        {
            missing.push((record.place(), "allocatable `RegisterClass` with a register in it"));
        }
    }
    let findings = missing.into_iter().map(|(place, what)| {
        let message = format!("`{record}` has no {what}; expected at least one");
        Finding::new(RegisterCode::IncompleteTarget, place, message)
    });
    super::if_complete(target, findings.collect())
}

fn has_pressure_set(class: &RegisterClass<'_>) -> bool {
    let is_on = |field| class.record.get(field) != Some(false);
    !class.is_artificial
        && is_on(td::RegisterClass::isAllocatable)
        && is_on(td::RegisterClass::GeneratePressureSet)
}
