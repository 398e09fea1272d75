//! From LLVM 22 on, a target names the register class of every pointer operand.

use records::{Finding, Record, wording};
use rustc_hash::FxHashMap;

use crate::llvm::Target;
use crate::llvm::operands::{Instruction, Operand, OperandCode};

const OVERRIDE: &str = "TargetSpecializedStandardPseudoInstruction";

pub(super) fn check<'w>(cx: &Target<'w>) -> Vec<Finding> {
    if cx.records.class(OVERRIDE).is_none() {
        return Vec::new();
    }
    let (overrides, mut findings) = overrides(cx);
    let instructions = cx.instructions();
    let mut unmapped = Vec::new();
    for &record in instructions.records() {
        let Some(finding) = instructions.get(record).and_then(pointer_operand) else { continue };
        if record.str("Namespace") != Some("TargetOpcode") {
            findings.push(finding);
        } else if !overrides.contains_key(&record) {
            unmapped.push(record);
        }
    }
    if !unmapped.is_empty() && cx.records.is_complete() {
        findings.push(unmapped_pseudos(cx.record(), &unmapped));
    }
    findings
}

/// The record that overrides each standard instruction, and a finding for each further one.
fn overrides<'w>(cx: &Target<'w>) -> (FxHashMap<Record<'w>, Record<'w>>, Vec<Finding>) {
    let mut overrides = FxHashMap::default();
    let repeats = cx.records.error_free_members(OVERRIDE).into_iter().filter_map(|record| {
        let standard = record.record("Instruction")?;
        let first = *overrides.entry(standard).or_insert(record);
        (first != record).then(|| {
            let message =
                format!("`{standard}` is overridden a second time; keep only one override");
            Finding::new(OperandCode::DuplicatePseudoOverride, record.place(), message)
                .with_note(first.place(), "the first is here")
        })
    });
    let repeats = repeats.collect();
    (overrides, repeats)
}

fn pointer_operand(instruction: &Instruction<'_>) -> Option<Finding> {
    let (index, operand, pointer) = (instruction.operands.iter().enumerate())
        .find_map(|(index, operand)| Some((index, operand, pointer_in(operand)?)))?;
    let place = match operand.parts.iter().position(|part| part.record == pointer) {
        Some(part) => operand.record.place().field("MIOperandInfo").argument(part),
        None => instruction.place_of(index),
    };
    let message = format!(
        "operand `${}` of `{}` uses `{pointer}`, which this LLVM no longer resolves; \
         expected a register class or a `RegClassByHwMode`",
        operand.name, instruction.record,
    );
    Some(Finding::new(OperandCode::UnmappedPointerOperand, place, message))
}

fn pointer_in<'w>(operand: &Operand<'w>) -> Option<Record<'w>> {
    let whole = operand.parts.is_empty().then_some(operand.record);
    let mut types = whole.into_iter().chain(operand.parts.iter().map(|part| part.record));
    types.find(|record| record.is_a("PointerLikeRegClass"))
}

fn unmapped_pseudos(target: Record<'_>, unmapped: &[Record<'_>]) -> Finding {
    let message = format!(
        "`{target}` does not say which register class holds the pointers of {}; \
         add `defm : RemapAllTargetPseudoPointerOperands<CLASS>;`",
        wording::quoted_list(unmapped, "and"),
    );
    Finding::new(OperandCode::UnmappedPointerOperand, target.place(), message)
}
