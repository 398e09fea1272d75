//! Rules on aliases, and on the assembly strings that the assembler matches.
//!
//! Each record gets at most one finding, as a second would often follow from the first.

mod conditions;
mod instructions;
mod mnemonics;
mod names;
mod parsers;
mod printing;
#[cfg(test)]
mod tests;
mod text;
mod two_operand;

use records::{FieldName, Finding, Record};

use self::printing::AliasPrinter;
use self::text::AsmText;
use super::Alias;
use super::AliasCode::*;
use crate::Generator::{AsmMatcher, AsmWriter, Disassembler, InstrInfo};
use crate::llvm::{Target, TargetRule};
use crate::{Checked, Model, fields, findings_of, require_values, td};

#[rustfmt::skip]
pub(crate) static RULES: &[TargetRule] = &[
    TargetRule::root(parsers::unset_in_parser)
        .reports(&[&UnsetAssemblyField]).enforced_by(&[AsmMatcher]),
    TargetRule::root(parsers::unset_in_writers)
        .reports(&[&UnsetAssemblyField]).enforced_by(&[AsmWriter]),
    TargetRule::root(conditions::check).enforced_by(&[AsmMatcher, InstrInfo, Disassembler])
        .reports(&[&InvalidAssemblerCondition, &UnsetAssemblyField]),
    TargetRule::each(td::InstAlias, invalid_alias).enforced_by(&[AsmMatcher, AsmWriter]).reports(&[
        &AliasResultNotInstruction, &AliasArgumentCount, &AliasArgumentMismatch, &AliasArgumentName,
        &AliasNameConflict, &UnnamedOperandParts, &UnknownTextOperand, &AliasOperandNotInText,
        &RepeatedAliasOperand, &UnprintableAliasNumber, &MissingMnemonic, &UnmatchableAsmString,
        &UnparsableOperand, &InvalidAssemblerCondition, &UnsetAssemblyField,
        &AliasNeedsSubtarget,
    ]),
    TargetRule::each(td::Instruction, instructions::check).enforced_by(&[AsmMatcher]).reports(&[
        &UnknownTextOperand, &MissingMnemonic, &UnmatchableAsmString, &UnparsableOperand,
        &InvalidTwoOperandForm, &UnsetAssemblyField,
    ]),
    TargetRule::root(parsers::check_classes).enforced_by(&[AsmMatcher])
        .reports(&[&CircularParserClass, &UnsetAssemblyField]),
    TargetRule::root(mnemonics::check_mnemonic_aliases).enforced_by(&[AsmMatcher]).reports(&[
        &ConflictingMnemonicAliases, &CircularAlias, &NotAnAssemblerPredicate, &UnsetAssemblyField,
    ]),
    TargetRule::root(mnemonics::check_token_aliases).enforced_by(&[AsmMatcher])
        .reports(&[&CircularAlias, &UnsetAssemblyField]),
];

fn invalid_alias<'w>(target: &Target<'w>, record: Record<'w>) -> Vec<Finding> {
    findings_of([check_alias(target, record)])
}

fn check_alias<'w>(target: &Target<'w>, record: Record<'w>) -> Checked<()> {
    let printers = &AliasPrinter::all(target)[..];
    if !printers.is_empty() {
        require(record, fields![td::InstAlias: EmitPriority])?;
    }
    let printers = if record.get(td::InstAlias::EmitPriority) > Some(0) { printers } else { &[] };
    let assemblers = target.assemblers();
    if assemblers.iter().all(|it| it.syntaxes.is_empty()) && printers.is_empty() {
        return Ok(());
    }
    let alias = Alias::read(target, record)?;
    for assembler in assemblers
        .iter()
        .filter(|it| !it.syntaxes.is_empty() && it.matches(alias.instruction.record))
    {
        for syntax in assembler.syntaxes_of(record)? {
            require(record, fields![td::InstAlias: Predicates, UseInstAsmMatchConverter])?;
            names::check(&alias, &AsmText::new(record, assembler, syntax)?)?;
        }
    }
    printers.iter().try_for_each(|printer| printer.check(&alias))
}

/// Memoized, as building the assembler expands all register sets.
fn has_assembler(target: &Target<'_>) -> bool {
    target.once(|target| !target.assemblers().is_empty())
}

fn require(record: Record<'_>, fields: &[FieldName<'_>]) -> Checked<()> {
    require_values(record, fields, UnsetAssemblyField)
}
