//! Fields that the backends read, and that therefore need a value.

use std::sync::LazyLock;

use records::{Bit, FieldName, Finding, Record};

use crate::llvm::Target;
use crate::llvm::operands::OperandCode::*;
use crate::{fields, td, unset_fields};

const INSTRUCTION_FIELDS: &[FieldName<'_>] = fields![td::Instruction:
    AsmString, Defs, DisableEncoding, FastISelShouldIgnore, Itinerary, Namespace, Predicates, Size,
    UseLogicalOperandMappings, UseNamedOperandTable, Uses, canFoldAsLoad, hasCtrlDep, hasDelaySlot,
    hasExtraDefRegAllocReq, hasExtraSrcRegAllocReq, hasNoSchedulingInfo, hasPostISelHook, isAdd,
    isAsCheapAsAMove, isAuthenticated, isBarrier, isBitcast, isBranch, isCall, isCodeGenOnly,
    isCommutable, isCompare, isConvergent, isConvertibleToThreeAddress, isEHScopeReturn,
    isExtractSubreg, isIndirectBranch, isInsertSubreg, isMeta, isMoveImm, isMoveReg,
    isNotDuplicable, isPreISelOpcode, isPredicable, isPseudo, isReMaterializable, isRegSequence,
    isReturn, isSelect, isTerminator, isTrap, isUnpredicable, mayRaiseFPException,
    usesCustomInserter, variadicOpsAreDefs,
];

const OPERAND_FIELDS: &[FieldName<'_>] = fields![td::RegisterOperand:
    EncoderMethod, OperandNamespace, OperandType, PrintMethod, RegClass,
];

pub(super) fn unset_in_instruction(record: Record<'_>) -> Vec<Finding> {
    static FIELDS: LazyLock<Vec<FieldName<'_>>> = LazyLock::new(|| {
        let mixed_in = fields![td::ComplexDeprecationPredicate: ComplexDeprecationPredicate];
        [INSTRUCTION_FIELDS, mixed_in].concat()
    });
    unset_fields(record, &FIELDS, UnsetInstructionField)
}

/// An operand type is checked only if an instruction has it.
pub(super) fn unset_in_operand_types(target: &Target<'_>) -> Vec<Finding> {
    let instructions = target.instructions();
    let is_used = |ty| {
        let mut all = instructions.records().iter().filter_map(|&record| instructions.get(record));
        all.any(|instruction| instruction.operands.iter().any(|operand| operand.record == ty))
    };
    let types = [td::Operand, td::RegisterOperand].map(|it| target.records.derived_unordered(it));
    let unset = types
        .concat()
        .into_iter()
        .flat_map(|ty| unset_fields(ty, OPERAND_FIELDS, UnsetInstructionField));
    unset.filter(|finding| is_used(target.records.record(finding.place.record))).collect()
}

pub(super) fn unset_target_flag<'w>(target: &Target<'w>, record: Record<'w>) -> Vec<Finding> {
    let flags = record.get(td::Instruction::TSFlags).filter(|flags| flags.as_int().is_none());
    let unset = flags.and_then(|it| it.iter().enumerate().find(|(_, bit)| bit.known().is_none()));
    let Some((index, bit)) = unset.filter(|_| target.instructions().get(record).is_some()) else {
        return Vec::new();
    };
    let (place, cause) = match bit {
        Bit::Field { name, .. } => (
            record.place().field(FieldName(name)),
            format!("comes from `{name}`, which is not set"),
        ),
        _ => (record.place().field(td::Instruction::TSFlags).bit(index), "is not set".to_owned()),
    };
    let message = format!("bit {index} of the `TSFlags` of `{record}` {cause}; expected 0 or 1");
    vec![Finding::new(UnsetTargetFlag, place, message)]
}
