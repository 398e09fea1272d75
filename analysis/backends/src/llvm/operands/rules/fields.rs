//! Fields that the backends read, and that therefore need a value.

use records::{Bit, Finding, Record};

use crate::llvm::Target;
use crate::llvm::operands::OperandCode;
use crate::unset_fields_str;

#[rustfmt::skip]
const INSTRUCTION_FIELDS: &[&str] = &[
    "AsmString", "ComplexDeprecationPredicate", "Defs", "DisableEncoding", "FastISelShouldIgnore",
    "Itinerary", "Namespace", "Predicates", "Size", "UseLogicalOperandMappings",
    "UseNamedOperandTable", "Uses",
    "canFoldAsLoad", "hasCtrlDep", "hasDelaySlot", "hasExtraDefRegAllocReq",
    "hasExtraSrcRegAllocReq", "hasNoSchedulingInfo", "hasPostISelHook", "isAdd", "isAsCheapAsAMove",
    "isAuthenticated", "isBarrier", "isBitcast", "isBranch", "isCall", "isCodeGenOnly",
    "isCommutable", "isCompare", "isConvergent", "isConvertibleToThreeAddress", "isEHScopeReturn",
    "isExtractSubreg", "isIndirectBranch", "isInsertSubreg", "isMeta", "isMoveImm", "isMoveReg",
    "isNotDuplicable", "isPreISelOpcode", "isPredicable", "isPseudo", "isReMaterializable",
    "isRegSequence", "isReturn", "isSelect", "isTerminator", "isTrap", "isUnpredicable",
    "mayRaiseFPException", "usesCustomInserter", "variadicOpsAreDefs",
];

const OPERAND_FIELDS: &[&str] =
    &["EncoderMethod", "OperandNamespace", "OperandType", "PrintMethod", "RegClass"];

pub(super) fn unset_in_instruction(record: Record<'_>) -> Vec<Finding> {
    unset_fields_str(record, INSTRUCTION_FIELDS, OperandCode::UnsetInstructionField)
}

/// An operand type is judged only if an instruction has it.
pub(super) fn unset_in_operand_types(cx: &Target<'_>) -> Vec<Finding> {
    let instructions = cx.instructions();
    let is_used = |ty| {
        let mut all = instructions.records().iter().filter_map(|&record| instructions.get(record));
        all.any(|instruction| instruction.operands.iter().any(|operand| operand.record == ty))
    };
    let types =
        ["Operand", "RegisterOperand"].into_iter().flat_map(|c| cx.records.derived_unordered(c));
    types
        .flat_map(|ty| unset_fields_str(ty, OPERAND_FIELDS, OperandCode::UnsetInstructionField))
        .filter(|finding| is_used(cx.records.record(finding.place.record)))
        .collect()
}

pub(super) fn unset_target_flag(record: Record<'_>) -> Option<Finding> {
    if record.int("TSFlags").is_some() {
        return None;
    }
    let mut bits = record.bits("TSFlags")?.iter().enumerate();
    let (index, bit) = bits.find(|(_, bit)| !matches!(bit, Bit::Known(_)))?;
    let (place, cause) = match bit {
        Bit::Field { name, .. } => {
            (record.place().field(name), format!("comes from `{name}`, which is not set"))
        }
        _ => (record.place().field("TSFlags").bit(index), "is not set".to_owned()),
    };
    let message = format!("bit {index} of the `TSFlags` of `{record}` {cause}; expected 0 or 1");
    Some(Finding::new(OperandCode::UnsetTargetFlag, place, message))
}
