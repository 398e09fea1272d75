//! `CompressPat`, which pairs an instruction with a shorter one that does the same.

mod side;

use records::{Dag, Finding, Record};

use self::side::{Argument, Side};
use crate::llvm::Target;
use crate::llvm::tables::TableCode::*;
use crate::td::CompressPat::{Input, Output, Predicates, isCompressOnly};
use crate::td::Instruction::Size;
use crate::td::Predicate::AssemblerCondDag;
use crate::{Checked, distinct, findings_of, repeats, td};

pub(super) fn check(target: &Target<'_>) -> Vec<Finding> {
    let patterns = target.records.error_free_members(td::CompressPat).into_iter();
    // An invalid operand type or predicate is found through every pattern that uses it.
    distinct(findings_of(patterns.map(|pattern| check_pattern(target, pattern))))
}

fn check_pattern<'w>(target: &Target<'w>, pattern: Record<'w>) -> Checked<()> {
    let full = Side::read(target, pattern, Input)?;
    let short = Side::read(target, pattern, Output)?;
    check_sizes(&full, &short)?;
    full.check_operands()?;
    short.check_operands()?;
    check_repeated_names(&full)?;
    check_names(&full, &short)?;
    check_conditions(pattern)?;

    // Only an instruction that is produced is tested, and a one-way pattern produces no full one.
    let is_one_way = pattern.get(isCompressOnly) == Some(true);
    for side in [&short, &full].into_iter().take(if is_one_way { 1 } else { 2 }) {
        side.check_immediate_tests()?;
        check_conditions(side.instruction.record)?;
    }
    Ok(())
}

fn check_sizes(full: &Side<'_, '_>, short: &Side<'_, '_>) -> Checked<()> {
    let (long, compressed) = (full.instruction.record, short.instruction.record);
    let sizes = long.get(Size).zip(compressed.get(Size));
    let Some((from, to)) = sizes.filter(|(from, to)| to >= from) else { return Ok(()) };
    let message = format!(
        "`{compressed}` (`Size = {to}`) is not smaller than `{long}` (`Size = {from}`); \
         the compressed instruction comes second"
    );
    let finding = Finding::new(InvalidCompressionPair, short.place.operator(), message);
    Err(finding.with_note(compressed.place().field(Size), "its size is set here").into())
}

/// A name that the full instruction repeats requires two operands to be the same register.
fn check_repeated_names(full: &Side<'_, '_>) -> Checked<()> {
    for (first, second) in repeats(full.arguments(), |argument| argument.name) {
        check_same_type((full, first), (full, second))?;
        if let Some(slot) = full.slots.get(second.index)
            && second.is_variable()
            && !side::holds_register(slot.operand.record)
        {
            let (name, record) = (second.name.unwrap_or_default(), full.instruction.record);
            let message = format!(
                "`${name}` is repeated for `{}:${}` of `{record}`; only plain register operands \
                 can be required to be equal",
                slot.operand.record, slot.operand.name,
            );
            let place = full.place.argument_name(second.index);
            return Err(Finding::new(CompressionOperandMismatch, place, message).into());
        }
    }
    Ok(())
}

/// Each side is built from the other, so neither may have a name of its own.
fn check_names<'w>(full: &Side<'_, 'w>, short: &Side<'_, 'w>) -> Checked<()> {
    let mut variables = short.arguments().take(short.slots.len()).filter(|a| a.is_variable());
    let unbound = variables.find(|a| a.name.and_then(|name| full.binding(name)).is_none());
    let mut dropped = None;
    for argument in full.arguments() {
        let Some(name) = argument.name else { continue };
        match short.binding(name) {
            Some(other) => check_same_type((full, argument), (short, other))?,
            None => dropped = dropped.or(Some(argument)),
        }
    }
    let (long, compressed) = (full.instruction.record, short.instruction.record);
    let (place, message) = match (unbound, dropped) {
        (Some(Argument { index, name: None, value }), _) => {
            let advice = format!("expected the name that it has among `{long}`'s operands");
            (short.place.argument(index), format!("`{value}` has no name; {advice}"))
        }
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
    // The mistake may as well be on the other side.
    let other = if unbound.is_some() { full } else { short };
    let finding = Finding::new(UnmatchedCompressionName, place, message);
    Err(finding.with_note(other.place.clone(), "the other side is here").into())
}

fn check_same_type<'w>(
    (first_side, first): (&Side<'_, 'w>, Argument<'w>),
    (side, second): (&Side<'_, 'w>, Argument<'w>),
) -> Checked<()> {
    if first.value.as_record() == second.value.as_record() {
        return Ok(());
    }
    let (name, old, new) = (second.name.unwrap_or_default(), first.value, second.value);
    let message = format!(
        "`${name}` is both `{old}` and `{new}`; a name has one type throughout a compression pattern"
    );
    let place = side.place.argument(second.index);
    let finding = Finding::new(CompressionOperandMismatch, place, message);
    Err(finding.with_note(first_side.place.argument(first.index), "it is first named here").into())
}

/// The assembler takes any nesting of features; this backend only one list, with `not` inside it.
/// What is wrong for both is left to the assembler's rules.
fn check_conditions(owner: Record<'_>) -> Checked<()> {
    let is = |dag: Dag<'_>, name| dag.operator().as_record().is_some_and(|op| op.name() == name);
    let is_nested = |dag| !is(dag, "not") || nested_dags(dag).next().is_some();
    for predicate in owner.records(Predicates) {
        if predicate.get(td::Predicate::AssemblerMatcherPredicate) == Some(true)
            && let Some(condition) = predicate.get(AssemblerCondDag)
            && (is(condition, "not") || nested_dags(condition).any(is_nested))
        {
            let message = format!(
                "`{predicate}` guards a compression pattern, so its condition must be one \
                 `all_of` or `any_of` of features, each perhaps in a `not`"
            );
            let place = predicate.place().field(AssemblerCondDag);
            let finding = Finding::new(NestedCompressionCondition, place, message);
            let used = owner.place().field(Predicates);
            return Err(finding.with_note(used, "it is required here").into());
        }
    }
    Ok(())
}

fn nested_dags(dag: Dag<'_>) -> impl Iterator<Item = Dag<'_>> {
    dag.arguments().filter_map(|argument| argument.value.as_dag())
}

pub(super) fn writer_without_subtarget(target: &Target<'_>) -> Vec<Finding> {
    let record = target.record();
    let writer = record.records(td::Target::AssemblyWriters).next();
    let writer = writer.filter(|it| it.get(td::AsmWriter::PassSubtarget) == Some(0));
    let Some(writer) = writer.filter(|it| !it.is_broken() && !record.is_broken()) else {
        return Vec::new();
    };
    // The default writer is in LLVM's own header.
    let place =
        if writer.given_name() == "DefaultAsmWriter" { record.place() } else { writer.place() };
    let message = format!(
        "`{record}` has compression patterns, so its first `AsmWriter` needs \
         `let PassSubtarget = 1`, which `{writer}` lacks"
    );
    vec![Finding::new(CompressionWithoutSubtarget, place, message)]
}
