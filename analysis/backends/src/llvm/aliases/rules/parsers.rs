//! The records that set the assembler and the printer up, and the classes that parse operands.

use records::{Finding, Place, Record};

use super::require;
use crate::llvm::Target;
use crate::llvm::aliases::{AliasCode, Assembler};
use crate::{Checked, Generator, ReadError, unset_fields_str};

#[rustfmt::skip]
const PARSER_FIELDS: &[&str] = &[
    "AsmParserClassName", "AsmParserInstCleanup", "CallCustomParserForAllOperands",
    "HasMnemonicFirst", "PreferSmallerInstructions", "ReportMultipleNearMisses",
    "ShouldEmitMatchRegisterAltName", "ShouldEmitMatchRegisterName",
];

#[rustfmt::skip]
const SYNTAX_FIELDS: &[&str] = &[
    "BreakCharacters", "CommentDelimiter", "Name", "RegisterPrefix", "SeparatorCharacters",
    "TokenizingCharacters", "Variant",
];

const WRITER_FIELDS: &[&str] = &["AsmWriterClassName", "PassSubtarget", "Variant"];

pub(super) fn unset_settings(cx: &Target<'_>) -> Vec<Finding> {
    let target = cx.record();
    let mut findings = Vec::new();
    for (backend, list, most_used, fields) in [
        (Generator::AsmMatcher, "AssemblyParsers", 1, PARSER_FIELDS),
        (Generator::AsmMatcher, "AssemblyParserVariants", usize::MAX, SYNTAX_FIELDS),
        (Generator::AsmWriter, "AssemblyWriters", usize::MAX, WRITER_FIELDS),
    ] {
        if cx.runs(backend) && !target.is_broken() {
            findings.extend(unset_fields_str(target, &[list], AliasCode::UnsetAssemblyField));
            for record in target.records(list).take(most_used).filter(|it| !it.is_broken()) {
                findings.extend(unset_fields_str(record, fields, AliasCode::UnsetAssemblyField));
            }
        }
    }
    findings
}

/// A parser class is judged even if no operand has it.
pub(super) fn check_classes(cx: &Target<'_>) -> Vec<Finding> {
    let classes = cx.records.error_free_members("AsmOperandClass").into_iter();
    classes.filter_map(|class| check_class(class).err()?.into_finding()).collect()
}

fn check_class(class: Record<'_>) -> Checked<()> {
    require(class, &["Name", "SuperClasses"])?;
    // Only first superclasses are followed, and a record cannot name a later one.
    if class.records("SuperClasses").next() != Some(class) {
        return Ok(());
    }
    let message = format!("`{class}` is its own superclass; expected a wider `AsmOperandClass`");
    let place = class.place().field("SuperClasses").element(0);
    Err(Finding::new(AliasCode::CircularParserClass, place, message).into())
}

/// For the type of an operand that stands in an assembly string.
pub(super) fn check_parsable(
    assembler: &Assembler<'_>,
    ty: Record<'_>,
    declared: impl Fn() -> Place,
    used: impl Fn() -> Place,
) -> Checked<()> {
    if assembler.can_parse(ty) {
        return Ok(());
    }
    if ty.is_a("Operand") {
        return require(ty, &["ParserMatchClass"]).and(Err(ReadError::Inherited));
    }
    let message = format!(
        "the assembler cannot parse `{ty}`; an operand in an assembly string must be a register \
         class, a `RegisterOperand` or an `Operand`"
    );
    let finding = Finding::new(AliasCode::UnparsableOperand, declared(), message);
    Err(finding.with_note(used(), "it stands in the text here").into())
}
