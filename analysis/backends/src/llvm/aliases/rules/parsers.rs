//! The settings of the assembler and the printer, and the classes that parse operands.

use records::{Field, FieldName, Finding, Record, kind};

use super::{has_assembler, require};
use crate::llvm::Target;
use crate::llvm::aliases::AliasCode::*;
use crate::llvm::assembly::{PARSERS, WRITERS};
use crate::td::Target::AssemblyParserVariants;
use crate::{Checked, fields, findings_of, td, unset_fields};

pub(super) fn unset_in_parser(target: &Target<'_>) -> Vec<Finding> {
    let parser = fields![td::AsmParser:
        AsmParserClassName, AsmParserInstCleanup, CallCustomParserForAllOperands, HasMnemonicFirst,
        PreferSmallerInstructions, ReportMultipleNearMisses, ShouldEmitMatchRegisterAltName,
        ShouldEmitMatchRegisterName,
    ];
    let syntax = fields![td::AsmParserVariant:
        BreakCharacters, CommentDelimiter, Name, RegisterPrefix, SeparatorCharacters,
        TokenizingCharacters, Variant,
    ];
    let parsers = unset_in(target, PARSERS.list, PARSERS.generated(target.cx), parser);
    let syntaxes = target.record().records(AssemblyParserVariants);
    [parsers, unset_in(target, AssemblyParserVariants, syntaxes, syntax)].concat()
}

pub(super) fn unset_in_writers(target: &Target<'_>) -> Vec<Finding> {
    let fields = fields![td::AsmWriter: AsmWriterClassName, PassSubtarget, Variant];
    unset_in(target, WRITERS.list, WRITERS.generated(target.cx), fields)
}

/// In a list of the target's, and in the `used` records of it.
fn unset_in<'w>(
    target: &Target<'_>,
    list: Field<kind::list>,
    used: impl Iterator<Item = Record<'w>>,
    fields: &[FieldName<'_>],
) -> Vec<Finding> {
    let target = target.record();
    if target.is_broken() {
        return Vec::new();
    }
    let mut findings = unset_fields(target, &[list.name()], UnsetAssemblyField);
    let records = used.filter(|it| !it.is_broken());
    findings.extend(records.flat_map(|it| unset_fields(it, fields, UnsetAssemblyField)));
    findings
}

/// A parser class is checked even if no operand has it.
pub(super) fn check_classes(target: &Target<'_>) -> Vec<Finding> {
    let classes = target.records.error_free_members(td::AsmOperandClass).into_iter();
    if has_assembler(target) { findings_of(classes.map(check_class)) } else { Vec::new() }
}

fn check_class(class: Record<'_>) -> Checked<()> {
    require(class, fields![td::AsmOperandClass: Name, SuperClasses])?;
    // Only first superclasses are followed, and a record cannot name a later one.
    if class.records(td::AsmOperandClass::SuperClasses).next() != Some(class) {
        return Ok(());
    }
    let message = format!("`{class}` is its own superclass; expected a wider `AsmOperandClass`");
    let place = class.place().field(td::AsmOperandClass::SuperClasses).element(0);
    Err(Finding::new(CircularParserClass, place, message).into())
}
