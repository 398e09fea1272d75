//! SVE and SME.

mod names;
mod prototype;

use records::{Finding, Record};

use self::prototype::Prototype;
use super::codes::VectorCode::*;
use super::immediates::stray_checks;
use super::letters::{Alphabet, Text, field, unbalanced_guards};
use crate::release::{GUARDS_MATCH_RUNTIME_MODE, LACKS_VECTOR_LETTERS_OF_20};
use crate::schema::clang::sve::{FlagType, Inst};
use crate::{Checked, Context, Generator, ReadError, findings_of};

const SPECS: Alphabet = Alphabet {
    noun: "a letter of an SVE type",
    letters: "UPQcsilqhfdb",
    added: &[("m", LACKS_VECTOR_LETTERS_OF_20)],
};

pub(super) fn check<'w>(cx: &Context<'w>, record: Record<'w>) -> Vec<Finding> {
    check_strings(cx, record).unwrap_or_else(|error| Vec::from_iter(error.into_finding()))
}

fn check_strings<'w>(cx: &Context<'w>, record: Record<'w>) -> Checked<Vec<Finding>> {
    let types = Text::of(record, Inst::Types)?;
    let specs = types.type_specs(cx, &SPECS)?;
    let mut findings = Vec::from_iter(types.dangling_prefix());
    if !has_variants(types.value) {
        return Ok(findings);
    }
    let prototype = Prototype::parse(cx, Text::of(record, Inst::Prototype)?)?;
    findings.extend(findings_of([
        prototype.check_widths(cx, &types, &specs),
        names::check_name(cx, &Text::of(record, Inst::Name)?, &prototype),
    ]));
    if cx.runs(Generator::SveBuiltinCodegen) {
        let name = Text::of(record, Inst::LLVMIntrinsic)?;
        findings.extend(findings_of([names::check_placeholders(cx, &name, &prototype)]));
    }
    match prototype.stray_dot() {
        Some(finding) => findings.push(finding),
        None => findings.extend(stray_checks(record, prototype.len() - 1)),
    }
    let guards = [Inst::TargetGuard, Inst::SVETargetGuard, Inst::SMETargetGuard];
    findings.extend(unbalanced_guards(record, &guards));
    Ok(findings)
}

/// An intrinsic with no types at all has one variant.
fn has_variants(types: &str) -> bool {
    types.is_empty() || types.contains(|it: char| it.is_ascii_lowercase())
}

pub(super) fn runtime_mode<'w>(cx: &Context<'w>, record: Record<'w>) -> Vec<Finding> {
    let applies = cx.release().is_stated_to_have(GUARDS_MATCH_RUNTIME_MODE);
    findings_of(applies.then(|| check_runtime_mode(cx, record)))
}

fn check_runtime_mode(cx: &Context<'_>, record: Record<'_>) -> Checked<()> {
    let flag = cx.records.def("VerifyRuntimeMode").ok_or(ReadError::Inherited)?;
    let mask = field(flag, FlagType::Value)?;
    let mut position = None;
    for (index, flag) in field(record, Inst::Flags)?.iter().enumerate() {
        let value = field(flag.as_record().ok_or(ReadError::Inherited)?, FlagType::Value)?;
        position = position.or((value & mask != 0).then_some(index));
    }
    let guards = [Text::of(record, Inst::SVETargetGuard)?, Text::of(record, Inst::SMETargetGuard)?];
    let flags = record.place().field(Inst::Flags);
    let mut finding = match (position, guards.iter().find(|it| it.value.is_empty())) {
        _ if !has_variants(field(record, Inst::Types)?) => return Ok(()),
        (None, None) => {
            let message = format!(
                "`{record}` has a guard for SVE and one for SME, so it needs the flag `{flag}`; \
                 add that, or set one guard to `InvalidMode`"
            );
            Finding::new(RuntimeModeMismatch, flags, message)
        }
        (Some(index), Some(empty)) => {
            let message = format!("`{record}` exists in one mode only, so it cannot have `{flag}`");
            Finding::new(RuntimeModeMismatch, flags.element(index), message)
                .with_note(empty.place.clone(), "this guard is empty")
        }
        _ => return Ok(()),
    };
    finding.causes.extend(guards.map(|it| it.place));
    Err(finding.into())
}
