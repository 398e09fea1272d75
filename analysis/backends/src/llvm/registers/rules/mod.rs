//! Rules on registers, their classes, and the target that they belong to.

mod classes;
mod groups;
mod indices;
mod modes;
mod names;
mod subregisters;
mod target;
#[cfg(test)]
mod tests;

use records::{ClassName, FieldName, Finding};

use super::RegisterCode::*;
use crate::Generator::{AsmMatcher, AsmWriter, RegisterBank};
use crate::llvm::{Target, TargetRule};
use crate::{fields, release, td, unset_fields};

#[rustfmt::skip]
pub(crate) static RULES: &[TargetRule] = &[
    TargetRule::root(|target| target.registers().findings().to_vec()).reports(&[
        &UnsetRegisterField, &InvalidSetElement, &UnknownSetOperator, &SetOperatorArguments,
        &UnknownSequenceMember, &SetSizeLimit, &NotARegister, &InvalidClassTypes, &TupleShape,
        &DuplicateTuple, &UnnamedTuple,
    ]),
    TargetRule::root(unset_required_fields).reports(&[&UnsetRegisterField]),
    TargetRule::root(target::duplicates).reports(&[&DuplicateTarget]),
    TargetRule::root(target::missing_parts).reports(&[&IncompleteTarget]),
    TargetRule::root(modes::miscounted).reports(&[&ModeCount]),
    TargetRule::root(modes::repeated)
        .reports(&[&DuplicateMode]).only_if(release::REJECTS_REPEATED_MODES),
    TargetRule::root(classes::fields_out_of_range).reports(&[&ClassFieldRange]),
    TargetRule::root(classes::unknown_sizes).reports(&[&UnknownRegisterSize]),
    TargetRule::root(classes::invalid_types).reports(&[&InvalidClassTypes]),
    TargetRule::root(classes::orders_outside_class).reports(&[&OrderOutsideClass]),
    TargetRule::root(groups::check_categories).reports(&[&EmptyRegisterGroup]),
    TargetRule::root(groups::check_banks)
        .reports(&[&EmptyRegisterGroup]).enforced_by(&[RegisterBank]),
    TargetRule::root(subregisters::check).reports(&[
        &SubregisterCount, &DuplicateSubregisterIndex, &SubregisterCycle, &AmbiguousSubregister,
        &InvalidIndexComposition, &TooManyLanes, &SubregisterLimit, &UnsetRegisterField,
    ]),
    TargetRule::root(names::missing_alternatives)
        .reports(&[&MissingAlternativeName]).enforced_by(&[AsmWriter]),
    TargetRule::root(names::duplicates)
        .reports(&[&DuplicateRegisterName]).enforced_by(&[AsmMatcher]),
];

/// The fields that need a value, apart from those that the model reports as it reads them.
#[rustfmt::skip]
const REQUIRED_FIELDS: &[(ClassName<'_>, &[FieldName<'_>])] = &[
    (td::Target, fields![td::Target: InstructionSet]),
    (td::SubRegIndex, fields![td::SubRegIndex:
        ComposedOf, CoveringSubRegIndices, Namespace, Offset, Size]),
    (td::Register, fields![td::Register: Aliases, AsmName, CostPerUse, CoveredBySubRegs,
        DwarfNumbers, Namespace, PositionOrder, isArtificial, isConstant]),
    (td::Register, fields![td::DwarfRegAlias: DwarfAlias]),
    (td::RegisterClass, fields![td::RegisterClass: AllocationPriority, AltOrderSelect, CopyCost,
        GeneratePressureSet, GlobalPriority, Namespace, isAllocatable]),
    (td::RegisterTuples, fields![td::RegisterTuples: RegAsmNames]),
    (td::RegisterCategory, fields![td::RegisterCategory: Classes]),
    (td::HwModeSelect, fields![td::HwModeSelect: Modes, Objects]),
];

fn unset_required_fields(target: &Target<'_>) -> Vec<Finding> {
    let findings = REQUIRED_FIELDS.iter().flat_map(|&(class, fields)| {
        let records = target.records.error_free_members(class).into_iter();
        records.flat_map(|record| unset_fields(record, fields, UnsetRegisterField))
    });
    findings.collect()
}

/// Drops the findings if an error elsewhere may have hidden a record that would fix them.
fn if_complete(target: &Target<'_>, mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.retain(|_| target.records.is_complete());
    findings
}
