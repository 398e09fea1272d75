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

use rayon::prelude::*;

use self::printing::Printer;
use super::Context;
use crate::diagnostics::Finding;
use crate::diagnostics::codes::AliasCode;
use crate::records::{Record, Value};
use crate::target::assembly::{Alias, Assembler};
use crate::target::{Checked, unset_fields};

pub(super) fn check(cx: &Context<'_, '_>) -> Vec<Finding> {
    let assembler = Assembler::new(cx.target);
    let printers = Printer::all(cx);
    let mut findings = parsers::unset_settings(cx);
    findings.extend(conditions::check(cx));
    findings.extend(check_each(cx, &cx.sound_records("InstAlias"), |alias| {
        check_alias(cx, assembler.as_ref(), &printers, alias)
    }));
    if let Some(assembler) = &assembler {
        findings.extend(check_each(cx, cx.target.instructions().in_opcode_order(), |record| {
            instructions::check(cx, assembler, record)
        }));
        findings.extend(parsers::check_classes(cx));
        findings.extend(mnemonics::check_mnemonic_aliases(cx, assembler));
        findings.extend(mnemonics::check_token_aliases(cx));
    }
    findings
}

/// Each record gets one finding at most, as a second would often follow from the first.
fn check_each<'w>(
    cx: &Context<'_, 'w>,
    records: &[Record<'w>],
    check: impl Fn(Record<'w>) -> Checked<()> + Sync,
) -> Vec<Finding> {
    let findings = records.par_iter().filter_map(|&record| {
        cx.check_cancelled();
        check(record).err()?.into_finding()
    });
    findings.collect()
}

fn check_alias<'w>(
    cx: &Context<'_, 'w>,
    assembler: Option<&Assembler<'w>>,
    printers: &[Printer],
    record: Record<'w>,
) -> Checked<()> {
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
