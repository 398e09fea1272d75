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

use self::printing::Printer;
use super::Context;
use crate::diagnostics::Finding;
use crate::diagnostics::codes::AliasCode;
use crate::records::{Record, Value};
use crate::target::assembly::Alias;
use crate::target::{Checked, has_own_opcode, unset_fields};

/// Each record gets one finding at most, as a second would often follow from the first.
pub(super) fn check(cx: &Context<'_, '_>) -> Vec<Finding> {
    let mut findings = cx.once(parsers::unset_settings);
    findings.extend(cx.once(conditions::check));
    findings.extend(cx.each("InstAlias", |cx, alias| check_alias(cx, alias).err()?.into_finding()));
    if cx.once(|cx| cx.target.assembler().is_some()) {
        findings.extend(cx.each("Instruction", |cx, record| {
            let assembler = cx.target.assembler().filter(|_| has_own_opcode(record))?;
            instructions::check(cx, assembler, record).err()?.into_finding()
        }));
        findings.extend(cx.once(parsers::check_classes));
        findings.extend(cx.once(|cx| {
            let assembler = cx.target.assembler().into_iter();
            assembler.flat_map(|it| mnemonics::check_mnemonic_aliases(cx, it)).collect::<Vec<_>>()
        }));
        findings.extend(cx.once(mnemonics::check_token_aliases));
    }
    findings
}

fn check_alias<'w>(cx: &Context<'_, 'w>, record: Record<'w>) -> Checked<()> {
    let (assembler, printers) = (cx.target.assembler(), &Printer::all(cx)[..]);
    if !printers.is_empty() {
        require(record, &["EmitPriority"])?;
    }
    let printers = if record.int("EmitPriority") > Some(0) { printers } else { &[] };
    let assembler = assembler.filter(|assembler| !assembler.syntaxes.is_empty());
    if assembler.is_none() && printers.is_empty() {
        return Ok(());
    }
    let alias = Alias::read(cx.target, record)?;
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
    let is_unset = |field: &&str| match record.get(field) {
        Some(Value::List(list)) => list.iter().any(Value::is_unset),
        value => matches!(value, Some(Value::Unset | Value::Open(_))),
    };
    let unset = fields.iter().copied().find(is_unset);
    let findings = unset.map(|field| unset_fields(record, &[field], AliasCode::UnsetAssemblyField));
    findings.into_iter().flatten().next().map_or(Ok(()), |finding| Err(finding.into()))
}
