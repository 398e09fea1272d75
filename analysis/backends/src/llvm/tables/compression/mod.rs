//! `CompressPat`, which pairs an instruction with a shorter one that does the same.

mod side;

use records::{Dag, Finding, Record, Value};

use self::side::{Argument, Role, Side};
use super::{distinct, faults, repeats};
use crate::llvm::Target;
use crate::llvm::tables::TableCode;
use crate::{Checked, Version};

pub(super) fn check(cx: &Target<'_>) -> Vec<Finding> {
    let patterns = cx.records.error_free_members("CompressPat");
    let mut findings = faults(patterns.iter().map(|&pattern| check_pattern(cx, pattern)));
    findings.extend(writer_without_subtarget(cx));
    // A faulty operand type or predicate is found through every pattern that uses it.
    distinct(findings)
}

fn check_pattern<'w>(cx: &Target<'w>, pattern: Record<'w>) -> Checked<()> {
    let version = cx.version();
    let full = Side::read(cx, pattern, Role::Full)?;
    let short = Side::read(cx, pattern, Role::Compressed)?;
    check_sizes(&full, &short)?;
    full.check_operands(cx)?;
    short.check_operands(cx)?;
    check_repeated_names(&full)?;
    check_names(&full, &short, version)?;
    check_conditions(pattern)?;

    // An instruction is tested where it is produced, and the full one never is if this is set.
    let is_one_way = pattern.flag("isCompressOnly") == Some(true);
    for side in [&short, &full].into_iter().take(if is_one_way { 1 } else { 2 }) {
        side.check_immediate_tests(version)?;
        check_conditions(side.instruction.record)?;
    }
    Ok(())
}

fn check_sizes(full: &Side<'_, '_>, short: &Side<'_, '_>) -> Checked<()> {
    let (long, compressed) = (full.instruction.record, short.instruction.record);
    match long.int("Size").zip(compressed.int("Size")) {
        Some((from, to)) if to >= from => {
            let message = format!(
                "`{compressed}` (`Size = {to}`) is not smaller than `{long}` (`Size = {from}`); \
                 the compressed instruction comes second"
            );
            let place = short.place.operator();
            let finding = Finding::new(TableCode::InvalidCompressionPair, place, message);
            Err(finding.with_note(compressed.place().field("Size"), "its size is set here").into())
        }
        _ => Ok(()),
    }
}

/// A name that the full instruction repeats asks for the same register twice.
fn check_repeated_names(full: &Side<'_, '_>) -> Checked<()> {
    for (first, second) in repeats(full.arguments(), |argument| argument.name) {
        check_same_type((full, first), (full, second))?;
        if let Some(slot) = full.slots.get(second.index)
            && second.is_variable()
            && !side::holds_register(slot.operand.record)
        {
            let message = format!(
                "`${}` is repeated for `{}:${}` of `{}`; only plain register operands can be \
                 required to be equal",
                second.name.unwrap_or_default(),
                slot.operand.record,
                slot.operand.name,
                full.instruction.record,
            );
            let place = full.place.argument_name(second.index);
            return Err(Finding::new(TableCode::CompressionOperandMismatch, place, message).into());
        }
    }
    Ok(())
}

/// Each side is built from the other, so neither may have a name of its own.
fn check_names(full: &Side<'_, '_>, short: &Side<'_, '_>, version: Version) -> Checked<()> {
    let mut variables = short.arguments().take(short.slots.len()).filter(|a| a.is_variable());
    let unbound = variables.find(|a| a.name.and_then(|name| full.binding(name, version)).is_none());
    let mut dropped = None;
    for argument in full.arguments() {
        let Some(name) = argument.name else { continue };
        match short.binding(name, version) {
            Some(other) => check_same_type((full, argument), (short, other))?,
            None => dropped = dropped.or(Some(argument)),
        }
    }
    let (long, compressed) = (full.instruction.record, short.instruction.record);
    let (place, message) = match (unbound, dropped) {
        (Some(Argument { index, name: None, value }), _) => (
            short.place.argument(index),
            format!(
                "`{value}` has no name; expected the name that it has among `{long}`'s operands"
            ),
        ),
        (Some(Argument { index, name: Some(name), .. }), dropped) => {
            let advice = match dropped.and_then(|dropped| dropped.name) {
                Some(unused) => format!("did you mean `${unused}`?"),
                None => "name it on both sides, or give a fixed value".to_owned(),
            };
            let message = format!("no operand of `{long}` is named `${name}` here; {advice}");
            (short.place.argument_name(index), message)
        }
        (None, Some(Argument { index, name, .. })) => {
            let message = format!(
                "`${}` is not passed on to `{compressed}`; name it on both sides, or give a fixed \
                 value with no name",
                name.unwrap_or_default(),
            );
            (full.place.argument_name(index), message)
        }
        (None, None) => return Ok(()),
    };
    // The slip may as well be on the other side.
    let other = if unbound.is_some() { full } else { short };
    let finding = Finding::new(TableCode::UnmatchedCompressionName, place, message);
    Err(finding.with_note(other.place.clone(), "the other side is here").into())
}

fn check_same_type<'w>(
    (first_side, first): (&Side<'_, 'w>, Argument<'w>),
    (side, second): (&Side<'_, 'w>, Argument<'w>),
) -> Checked<()> {
    if first.value.as_record() == second.value.as_record() {
        return Ok(());
    }
    let message = format!(
        "`${}` is both `{}` and `{}`; a name has one type throughout a compression pattern",
        second.name.unwrap_or_default(),
        first.value,
        second.value,
    );
    let place = side.place.argument(second.index);
    let finding = Finding::new(TableCode::CompressionOperandMismatch, place, message);
    Err(finding.with_note(first_side.place.argument(first.index), "it is first named here").into())
}

/// The assembler takes any nesting of features; this backend only one list, with `not` inside it.
/// What is wrong for both is left to the assembler's rules.
fn check_conditions(owner: Record<'_>) -> Checked<()> {
    let is = |dag: Dag<'_>, name| dag.operator().as_record().is_some_and(|op| op.name() == name);
    let is_nested = |value: Value<'_>| {
        value.as_dag().is_some_and(|dag| {
            !is(dag, "not") || dag.arguments().any(|inner| inner.value.as_dag().is_some())
        })
    };
    let predicates = owner.records("Predicates");
    for predicate in predicates.filter(|p| p.flag("AssemblerMatcherPredicate") == Some(true)) {
        if let Some(condition) = predicate.dag("AssemblerCondDag")
            && (is(condition, "not") || condition.arguments().any(|a| is_nested(a.value)))
        {
            let message = format!(
                "`{predicate}` guards a compression pattern, so its condition must be one \
                 `all_of` or `any_of` of features, each perhaps in a `not`"
            );
            let place = predicate.place().field("AssemblerCondDag");
            let finding = Finding::new(TableCode::NestedCompressionCondition, place, message);
            let used = owner.place().field("Predicates");
            return Err(finding.with_note(used, "it is required here").into());
        }
    }
    Ok(())
}

fn writer_without_subtarget(cx: &Target<'_>) -> Option<Finding> {
    let target = cx.record();
    let writer = target.records("AssemblyWriters").next().filter(|writer| !writer.is_broken())?;
    if writer.flag("PassSubtarget")? || target.is_broken() {
        return None;
    }
    // The default writer is in LLVM's own header.
    let place =
        if writer.given_name() == "DefaultAsmWriter" { target.place() } else { writer.place() };
    let message = format!(
        "`{target}` has compression patterns, so its first `AsmWriter` needs \
         `let PassSubtarget = 1`, which `{writer}` lacks"
    );
    Some(Finding::new(TableCode::CompressionWithoutSubtarget, place, message))
}
