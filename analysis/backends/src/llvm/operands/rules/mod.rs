//! Rules on instructions and their operands.

mod fields;
mod opcodes;
mod pointers;
#[cfg(test)]
mod tests;

use records::{Finding, Record};

use super::OperandCode::*;
use crate::Generator::InstrInfo;
use crate::TargetPart::Instructions;
use crate::llvm::{Target, TargetRule};
use crate::td;

#[rustfmt::skip]
pub(crate) static RULES: &[TargetRule] = &[
    TargetRule::each(td::Instruction, invalid_instruction).reports(&[
        &OperandListOperator, &OperandLimit, &InvalidOperandType, &UnnamedOperand,
        &DuplicateOperandName, &InvalidPartNames, &UnknownOperand, &InvalidPartReference,
        &MalformedConstraint, &TiedInputs, &TiedOutputs, &ConflictingConstraints,
        &MalformedAsmString, &UnsetInstructionField,
    ]).part_of(Instructions),
    TargetRule::each(td::Instruction, fields::unset_target_flag)
        .reports(&[&UnsetTargetFlag]).enforced_by(&[InstrInfo]),
    TargetRule::root(fields::unset_in_operand_types)
        .reports(&[&UnsetInstructionField]).part_of(Instructions),
    TargetRule::root(opcodes::no_instructions)
        .reports(&[&NoInstructions]).enforced_by(&[InstrInfo]),
    TargetRule::root(opcodes::missing_namespace)
        .reports(&[&MissingNamespace]).enforced_by(&[InstrInfo]),
    TargetRule::root(pointers::duplicate_overrides)
        .reports(&[&DuplicatePseudoOverride]).enforced_by(&[InstrInfo]),
    TargetRule::root(pointers::unmapped_operands)
        .reports(&[&UnmappedPointerOperand]).enforced_by(&[InstrInfo]),
];

/// The first error in its operand lists, constraints or assembly string, or else its unset fields.
fn invalid_instruction<'w>(target: &Target<'w>, record: Record<'w>) -> Vec<Finding> {
    match target.instructions().checked(record) {
        Ok(_) => fields::unset_in_instruction(record),
        Err(error) => Vec::from_iter(error.clone().into_finding()),
    }
}
