//! Aliases, and what the assembler and the printer demand of assembly strings.
//!
//! The result of an `InstAlias` is judged as `target::assembly` reads it.

mod conditions;
mod instructions;
mod mnemonics;
mod names;
mod parsers;
mod printing;
#[cfg(test)]
mod tests;
mod text;

use records::{Finding, Record, Value};

use self::printing::Printer;
use crate::llvm::aliases::{Alias, AliasCode};
use crate::llvm::operands::has_own_opcode;
use crate::llvm::{Target, TargetRule};
use crate::{Checked, Model, unset_fields_str};

pub(crate) static RULES: &[TargetRule] = {
    use crate::llvm::aliases::AliasCode::*;
    &[TargetRule::root(check).reports(&[
        &AliasResultNotInstruction,
        &AliasArgumentCount,
        &AliasArgumentMismatch,
        &AliasArgumentName,
        &AliasNameConflict,
        &UnnamedOperandParts,
        &UnknownTextOperand,
        &AliasOperandNotInText,
        &RepeatedAliasOperand,
        &UnprintableAliasNumber,
        &MissingMnemonic,
        &UnmatchableAsmString,
        &UnparsableOperand,
        &InvalidTwoOperandForm,
        &ConflictingMnemonicAliases,
        &CircularAlias,
        &CircularParserClass,
        &NotAnAssemblerPredicate,
        &InvalidAssemblerCondition,
        &UnsetAssemblyField,
    ])]
};

/// Each record gets one finding at most, as a second would often follow from the first.
fn check(cx: &Target<'_>) -> Vec<Finding> {
    let mut findings = cx.once(parsers::unset_settings);
    findings.extend(cx.once(conditions::check));
    findings
        .extend(cx.each_of("InstAlias", |cx, alias| check_alias(cx, alias).err()?.into_finding()));
    if cx.once(|cx| cx.assembler().is_some()) {
        findings.extend(cx.each_of("Instruction", |cx, record| {
            let assembler = cx.assembler().filter(|_| has_own_opcode(record))?;
            instructions::check(cx, assembler, record).err()?.into_finding()
        }));
        findings.extend(cx.once(parsers::check_classes));
        findings.extend(cx.once(|cx| {
            let assembler = cx.assembler().into_iter();
            assembler.flat_map(|it| mnemonics::check_mnemonic_aliases(cx, it)).collect::<Vec<_>>()
        }));
        findings.extend(cx.once(mnemonics::check_token_aliases));
    }
    findings
}

fn check_alias<'w>(cx: &Target<'w>, record: Record<'w>) -> Checked<()> {
    let (assembler, printers) = (cx.assembler(), &Printer::all(cx)[..]);
    if !printers.is_empty() {
        require(record, &["EmitPriority"])?;
    }
    let printers = if record.int("EmitPriority") > Some(0) { printers } else { &[] };
    let assembler = assembler.filter(|assembler| !assembler.syntaxes.is_empty());
    if assembler.is_none() && printers.is_empty() {
        return Ok(());
    }
    let alias = Alias::read(cx, record)?;
    if let Some(assembler) = assembler {
        for syntax in assembler.syntaxes_of(record)? {
            require(record, &["Predicates", "UseInstAsmMatchConverter"])?;
            names::check(&alias, assembler, syntax)?;
        }
    }
    printers.iter().try_for_each(|printer| printer.check(&alias))
}

/// Fails on the first of `fields` that has no value, or a `?` in its list.
fn require(record: Record<'_>, fields: &[&str]) -> Checked<()> {
    let is_unset = |field: &&str| match record.value(field) {
        Some(Value::List(list)) => list.iter().any(Value::is_unset),
        value => matches!(value, Some(Value::Unset | Value::Open(_))),
    };
    let unset = fields.iter().copied().find(is_unset);
    let findings =
        unset.map(|field| unset_fields_str(record, &[field], AliasCode::UnsetAssemblyField));
    findings.into_iter().flatten().next().map_or(Ok(()), |finding| Err(finding.into()))
}
