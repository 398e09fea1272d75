//! Instructions and their operands.
//!
//! Operand lists, constraints and assembly strings are judged as `target::instructions` reads them.

mod fields;
mod opcodes;
mod pointers;
#[cfg(test)]
mod tests;

use records::{Finding, Record};

use crate::llvm::{Target, TargetRule};
use crate::{Generator, Model};

pub(crate) static RULES: &[TargetRule] = {
    use crate::llvm::operands::OperandCode::*;
    &[TargetRule::root(check).reports(&[
        &OperandListOperator,
        &OperandLimit,
        &InvalidOperandType,
        &UnnamedOperand,
        &DuplicateOperandName,
        &InvalidPartNames,
        &UnknownOperand,
        &InvalidPartReference,
        &MalformedConstraint,
        &TiedInputs,
        &TiedOutputs,
        &ConflictingConstraints,
        &MalformedAsmString,
        &UnsetInstructionField,
        &UnsetTargetFlag,
        &MissingNamespace,
        &NoInstructions,
        &UnmappedPointerOperand,
        &DuplicatePseudoOverride,
    ])]
};

fn check(cx: &Target<'_>) -> Vec<Finding> {
    let mut findings = cx.each_of("Instruction", check_instruction);
    findings.extend(cx.once(fields::unset_in_operand_types));
    if cx.runs(Generator::InstrInfo) {
        findings.extend(cx.once(opcodes::no_instructions));
        findings.extend(cx.once(opcodes::missing_namespace));
        findings.extend(cx.once(pointers::check));
    }
    findings
}

fn check_instruction<'w>(cx: &Target<'w>, record: Record<'w>) -> Vec<Finding> {
    if let Err(fault) = cx.instructions().checked(record) {
        return fault.clone().into_finding().into_iter().collect();
    }
    let mut findings = fields::unset_in_instruction(record);
    if cx.runs(Generator::InstrInfo) {
        findings.extend(fields::unset_target_flag(record));
    }
    findings
}
