//! The rules of the smaller backends, one module a backend.

mod compression;
mod conventions;
mod expansions;
mod features;
mod fusions;
mod intrinsics;
mod mappings;
mod searchable;
#[cfg(test)]
mod tests;

use records::Record;

use super::TableCode::*;
use crate::Generator::*;
use crate::llvm::TargetRule;
use crate::rule::StepRule;
use crate::{RootRule, release, td};

#[rustfmt::skip]
pub(crate) static RULES: &[TargetRule] = &[
    TargetRule::root(features::unset_fields).enforced_by(&[Subtarget]).reports(&[&UnsetTableField]),
    TargetRule::root(features::duplicate_features).enforced_by(&[Subtarget])
        .only_if(release::REJECTS_DUPLICATE_FEATURE_NAMES)
        .reports(&[&DuplicateFeatureName]),
    TargetRule::root(features::duplicate_processors)
        .enforced_by(&[DfaPacketizer, InstrInfo, Subtarget])
        .reports(&[&DuplicateProcessorName]),
    TargetRule::root(conventions::check).enforced_by(&[CallingConv]).reports(&[
        &UnsetTableField, &UnknownConventionAction, &ShadowRegisterCount, &InvalidConventionType,
        &UnknownConventionRegister,
    ]),
    TargetRule::each(td::InstrMapping, mappings::check).enforced_by(&[InstrInfo]).reports(&[
        &UnsetTableField, &UnknownFilterClass, &UnknownEntryField, &MappingColumnCount,
        &AmbiguousMapping,
    ]),
    TargetRule::root(expansions::check).enforced_by(&[PseudoLowering]).reports(&[
        &UnsetTableField, &InvalidExpansionResult, &ExpansionOperandCount,
        &ExpansionOperandMismatch, &UnknownExpansionOperand, &MisreadOperand,
    ]),
    TargetRule::root(compression::check).enforced_by(&[CompressInst]).reports(&[
        &UnsetTableField, &InvalidCompressionPair, &CompressionOperandCount,
        &CompressionOperandMismatch, &MisreadOperand, &UnmatchedCompressionName,
        &MissingImmediateTest, &NestedCompressionCondition,
    ]),
    TargetRule::root(compression::writer_without_subtarget).enforced_by(&[CompressInst])
        .reports(&[&CompressionWithoutSubtarget]),
    TargetRule::root(searchable::empty_classes).enforced_by(&[SearchableTables])
        .reports(&[&EmptyTable]),
    TargetRule::root(fusions::check).enforced_by(&[MacroFusion])
        .only_if(release::FUSION_PREDICATES_ARE_KNOWN)
        .reports(&[&UnsetTableField, &UnsupportedFusionPredicate]),
];

/// These also apply to a root that defines no `Target`.
#[rustfmt::skip]
pub(crate) static ROOT_RULES: &[RootRule] = &[
    RootRule::root(intrinsics::check)
        .enforced_by(&[
            DagIsel, FastIsel, GlobalIsel, InstrDocs, InstrInfo, IntrinsicEnums, IntrinsicImpl,
        ])
        .reports(&[
            &UnsetTableField, &InvalidIntrinsicName, &InvalidIntrinsicSignature,
            &InvalidIntrinsicProperty, &ConflictingIntrinsicNames, &DuplicateBuiltinName,
            &UnknownIntrinsicProperty, &AttributeWithoutArgument,
        ]),
    RootRule::root(intrinsics::missing_prefix).enforced_by(&[IntrinsicEnums])
        .reports(&[&UnusedIntrinsicPrefix]),
    RootRule::root(intrinsics::too_many_sets).enforced_by(&[IntrinsicImpl])
        .only_if(release::ATTRIBUTE_SETS_ARE_NUMBERED_IN_A_BYTE)
        .reports(&[&TooManyAttributeSets]),
    RootRule::root(searchable::check).enforced_by(&[SearchableTables]).reports(&[
        &UnsetTableField, &UnknownFilterClass, &UnknownEntryField, &EmptyTable, &InvalidColumnType,
        &InvalidTableKey,
    ]),
];

#[rustfmt::skip]
pub(crate) static STEP_RULES: &[StepRule] = &[
    StepRule::steps(intrinsics::missing_intrinsics).enforced_by(&[IntrinsicEnums])
        .reports(&[&UnusedIntrinsicPrefix]),
];

fn is_register(record: Record<'_>) -> bool {
    record.is_a(td::Register) || record.is_a(td::RegisterByHwMode)
}
