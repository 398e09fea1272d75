//! The `Target` record, and what every target must have.

use records::{Finding, Place, Record};

use super::if_complete;
use crate::llvm::Target;
use crate::llvm::assembly::{PARSERS, WRITERS};
use crate::llvm::registers::{RegisterClass, RegisterCode};
use crate::{Generator, release, td};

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

pub(super) fn missing_writers_and_parsers(target: &Target<'_>) -> Vec<Finding> {
    let record = target.record();
    let kinds = [(WRITERS, "`AsmWriter`"), (PARSERS, "`AsmParser`")];
    let findings = kinds.into_iter().filter_map(|(kind, class)| {
        let count = record.get(kind.list)?.len();
        let number = kind.numbers(target.cx).find(|&number| number >= count)?;
        let place = record.place().field(kind.list);
        if count == 0 {
            return Some(lacks(record, place, class));
        }
        let message = format!(
            "the build passes `-{}={number}`, but the last {class} of `{record}` has the number {}",
            kind.option.name(),
            count - 1
        );
        Some(Finding::new(RegisterCode::IncompleteTarget, place, message))
    });
    if_complete(target, findings.collect())
}

pub(super) fn missing_classes(target: &Target<'_>) -> Vec<Finding> {
    let (record, registers) = (target.record(), target.registers());
    let what = if registers.has_invalid_class {
        return Vec::new();
    } else if registers.classes.is_empty() {
        "`RegisterClass`"
    } else if target.runs(Generator::RegisterInfo)
        && !registers.classes.iter().any(RegisterClass::has_pressure_set)
    {
        "allocatable `RegisterClass` with a register in it"
    } else {
        return Vec::new();
    };
    if_complete(target, vec![lacks(record, record.place(), what)])
}

pub(super) fn missing_integers(target: &Target<'_>) -> Vec<Finding> {
    let registers = target.registers();
    if registers.has_invalid_class
        || registers.hold_integers(target.types())
        || target.release().has(release::DROPS_PATTERNS_WITH_TYPE_CONFLICTS)
    {
        return Vec::new();
    }
    let first = registers.classes.iter().min_by_key(|class| target.records.rank(class.record));
    let finding = first.map(|class| {
        let message = format!(
            "no register class of `{}` has an integer type, which LLVM's own pattern fragments \
             need; give one to `{}` or to another class",
            target.record(),
            class.record
        );
        let place = class.record.place().field(td::RegisterClass::RegTypes);
        Finding::new(RegisterCode::IncompleteTarget, place, message)
    });
    if_complete(target, Vec::from_iter(finding))
}

pub(super) fn missing_banks(target: &Target<'_>) -> Vec<Finding> {
    let (record, banks) = (target.record(), target.records.member_ids(td::RegisterBank));
    let finding = banks.is_empty().then(|| lacks(record, record.place(), "`RegisterBank`"));
    if_complete(target, Vec::from_iter(finding))
}

fn lacks(target: Record<'_>, place: Place, what: &str) -> Finding {
    let message = format!("`{target}` has no {what}; expected at least one");
    Finding::new(RegisterCode::IncompleteTarget, place, message)
}
