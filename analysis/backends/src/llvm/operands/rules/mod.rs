//! Rules on instructions and their operands.

mod fields;
mod opcodes;
mod pointers;
#[cfg(test)]
mod tests;

use records::{AsCode, Field, Finding, Record, kind};

use super::OperandCode::*;
use crate::Generator::{CompressInst, InstrInfo, PseudoLowering};
use crate::TargetPart::Instructions;
use crate::llvm::{Target, TargetRule};
use crate::td;

#[rustfmt::skip]
const FAULTS: &[&dyn AsCode] = &[
    &OperandListOperator, &OperandLimit, &InvalidOperandType, &UnnamedOperand,
    &DuplicateOperandName, &InvalidPartNames, &UnknownOperand, &InvalidPartReference,
    &MalformedConstraint, &TiedInputs, &TiedOutputs, &ConflictingConstraints,
    &MalformedAsmString, &UnsetInstructionField,
];

#[rustfmt::skip]
pub(crate) static RULES: &[TargetRule] = &[
    TargetRule::each(td::Instruction, invalid_instruction).reports(FAULTS).part_of(Instructions),
    TargetRule::root(invalid_in_translations)
        .reports(FAULTS).enforced_by(&[PseudoLowering, CompressInst]),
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

/// Expansions and compressions read only the instructions that they translate between.
fn invalid_in_translations<'w>(target: &Target<'w>) -> Vec<Finding> {
    if target.config.reads(Instructions) {
        return Vec::new();
    }
    let operator =
        |record: Record<'w>, field: Field<kind::dag>| record.get(field)?.operator().as_record();
    let mut read = Vec::new();
    if target.runs(PseudoLowering) {
        for pseudo in target.records.error_free_members(td::PseudoInstExpansion) {
            read.push(pseudo);
            read.extend(operator(pseudo, td::PseudoInstExpansion::ResultInst));
        }
    }
    if target.runs(CompressInst) {
        for pattern in target.records.error_free_members(td::CompressPat) {
            read.extend(operator(pattern, td::CompressPat::Input));
            read.extend(operator(pattern, td::CompressPat::Output));
        }
    }
    read.sort_by_key(|&record| target.records.rank(record));
    read.dedup();
    read.into_iter().flat_map(|record| invalid_instruction(target, record)).collect()
}
