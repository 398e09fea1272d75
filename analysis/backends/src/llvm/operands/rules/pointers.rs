//! From LLVM 22 on, a target names the register class of every pointer operand.

use records::{Finding, Record, wording};
use rustc_hash::FxHashSet;

use crate::llvm::Target;
use crate::llvm::operands::OperandCode::*;
use crate::llvm::operands::{Instruction, Operand};
use crate::td::TargetSpecializedStandardPseudoInstruction as PseudoOverride;
use crate::{repeats, td};

pub(super) fn duplicate_overrides(target: &Target<'_>) -> Vec<Finding> {
    let repeats = repeats(overrides(target), |(_, standard)| Some(standard));
    let findings = repeats.map(|((first, _), (record, standard))| {
        let message = format!("`{standard}` is overridden a second time; keep only one override");
        Finding::new(DuplicatePseudoOverride, record.place(), message)
            .with_note(first.place(), "the first is here")
    });
    findings.collect()
}

pub(super) fn unmapped_operands(target: &Target<'_>) -> Vec<Finding> {
    if target.records.class(PseudoOverride).is_none() {
        return Vec::new();
    }
    let instructions = target.instructions();
    let overridden: FxHashSet<_> = overrides(target).into_iter().map(|(_, it)| it).collect();
    let (mut findings, mut unmapped) = (Vec::new(), Vec::new());
    for &record in instructions.records() {
        let Some(finding) = instructions.get(record).and_then(pointer_operand) else { continue };
        if record.get(td::Instruction::Namespace) != Some("TargetOpcode") {
            findings.push(finding);
        } else if !overridden.contains(&record) {
            unmapped.push(record);
        }
    }
    if !unmapped.is_empty() && target.records.is_complete() {
        findings.push(unmapped_pseudos(target.record(), &unmapped));
    }
    findings
}

/// Each override, with the standard instruction that it replaces.
fn overrides<'w>(target: &Target<'w>) -> Vec<(Record<'w>, Record<'w>)> {
    let overrides = target.records.error_free_members(PseudoOverride).into_iter();
    overrides.filter_map(|it| Some((it, it.get(PseudoOverride::Instruction)?))).collect()
}

fn pointer_operand(instruction: &Instruction<'_>) -> Option<Finding> {
    let (index, operand, pointer) = (instruction.operands.iter().enumerate())
        .find_map(|(index, operand)| Some((index, operand, pointer_in(operand)?)))?;
    let place = match operand.parts.iter().position(|part| part.record == pointer) {
        Some(part) => operand.place_of_part(part),
        None => instruction.place_of(index),
    };
    let message = format!(
        "operand `${}` of `{}` uses `{pointer}`, which this LLVM no longer resolves; \
         expected a register class or a `RegClassByHwMode`",
        operand.name, instruction.record,
    );
    Some(Finding::new(UnmappedPointerOperand, place, message))
}

fn pointer_in<'w>(operand: &Operand<'w>) -> Option<Record<'w>> {
    let whole = operand.parts.is_empty().then_some(operand.record);
    let mut types = whole.into_iter().chain(operand.parts.iter().map(|part| part.record));
    types.find(|record| record.is_a(td::PointerLikeRegClass))
}

fn unmapped_pseudos(target: Record<'_>, unmapped: &[Record<'_>]) -> Finding {
    let message = format!(
        "`{target}` does not say which register class holds the pointers of {}; \
         add `defm : RemapAllTargetPseudoPointerOperands<CLASS>;`",
        wording::quoted_list(unmapped, "and"),
    );
    Finding::new(UnmappedPointerOperand, target.place(), message)
}
