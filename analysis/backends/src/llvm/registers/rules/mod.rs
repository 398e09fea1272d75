//! Rules on registers, their classes, and the target that they belong to.

mod classes;
mod groups;
mod indices;
mod modes;
mod names;
mod storage;
mod target;
#[cfg(test)]
mod tests;
mod weights;

use records::{ClassName, FieldName, Finding};

pub(crate) use self::modes::repeated_among;
use super::RegisterCode::*;
use super::RegisterLint::*;
use super::subregisters::ambiguous_compositions;
use crate::Generator::{AsmMatcher, AsmWriter, RegisterBank, RegisterInfo};
use crate::TargetPart::{self, InstructionSet, Outline, Patterns, Registers};
use crate::llvm::{Target, TargetRule};
use crate::{fields, release, td, unset_fields};

#[rustfmt::skip]
pub(crate) static RULES: &[TargetRule] = &[
    TargetRule::root(|target| target.registers().findings().to_vec()).reports(&[
        &UnsetRegisterField, &InvalidSetElement, &UnknownSetOperator, &SetOperatorArguments,
        &UnknownSequenceMember, &SetSizeLimit, &NotARegister, &InvalidClassTypes, &TupleShape,
        &DuplicateTuple, &UnnamedTuple,
    ]).part_of(Registers),
    TargetRule::root(unset_required_fields).reports(&[&UnsetRegisterField]).part_of(Outline),
    TargetRule::root(unset_dwarf_numbers)
        .reports(&[&UnsetRegisterField]).enforced_by(&[RegisterInfo]),
    TargetRule::root(target::duplicates).reports(&[&DuplicateTarget]).part_of(Outline),
    TargetRule::root(target::missing_writers_and_parsers)
        .reports(&[&IncompleteTarget]).enforced_by(&[AsmWriter, AsmMatcher]),
    TargetRule::root(target::missing_classes).reports(&[&IncompleteTarget]).part_of(Registers),
    TargetRule::root(target::missing_integers).reports(&[&IncompleteTarget]).part_of(Patterns),
    TargetRule::root(target::missing_banks).reports(&[&IncompleteTarget])
        .enforced_by(&[RegisterBank]).only_if(release::NEEDS_A_REGISTER_BANK),
    TargetRule::root(modes::miscounted).reports(&[&ModeCount]).part_of(Outline),
    TargetRule::root(modes::repeated)
        .reports(&[&DuplicateMode]).part_of(Outline).only_if(release::REJECTS_REPEATED_MODES),
    TargetRule::each(td::RegisterByHwMode, modes::register_outside_class)
        .reports(&[&RegisterOutsideClass]).enforced_by(&[RegisterInfo]),
    TargetRule::root(classes::fields_out_of_range).reports(&[&ClassFieldRange]).part_of(Registers),
    TargetRule::root(classes::unknown_sizes).reports(&[&UnknownRegisterSize]).part_of(Registers),
    TargetRule::root(classes::invalid_types).reports(&[&InvalidClassTypes]).part_of(Registers),
    TargetRule::root(classes::orders_outside_class)
        .reports(&[&OrderOutsideClass]).part_of(Registers),
    TargetRule::root(groups::check_categories).reports(&[&EmptyRegisterGroup]).part_of(Registers),
    TargetRule::root(groups::check_banks)
        .reports(&[&EmptyRegisterGroup]).enforced_by(&[RegisterBank]),
    TargetRule::root(invalid_subregisters).reports(&[
        &SubregisterCount, &DuplicateSubregisterIndex, &SubregisterCycle, &AmbiguousSubregister,
        &InvalidIndexComposition, &TooManyLanes, &SubregisterLimit, &UnsetRegisterField,
    ]).part_of(Registers),
    TargetRule::root(ambiguous_compositions)
        .reports(&[&AmbiguousIndexComposition]).part_of(Registers),
    TargetRule::root(storage::hollow_classes).reports(&[&HollowClass]).enforced_by(&[RegisterInfo]),
    TargetRule::root(weights::runaway).reports(&[&RunawayWeights]).enforced_by(&[RegisterInfo]),
    TargetRule::root(storage::overflowing_subregisters).reports(&[&SubregisterOverflow])
        .part_of(Registers).only_if(release::SUBREGISTERS_MUST_FIT),
    TargetRule::root(names::like_tuples)
        .reports(&[&RegisterNamedLikeTuple]).enforced_by(&[RegisterInfo]),
    TargetRule::root(names::missing_alternatives)
        .reports(&[&MissingAlternativeName]).enforced_by(&[AsmWriter]),
    TargetRule::root(names::duplicates)
        .reports(&[&DuplicateRegisterName]).enforced_by(&[AsmMatcher]),
    TargetRule::root(indices::past_registers)
        .reports(&[&IndexPastRegister]).enforced_by(&[RegisterInfo]),
];

/// The fields that need a value, apart from those that the model reports as it reads them.
#[rustfmt::skip]
const REQUIRED_FIELDS: &[(TargetPart, ClassName<'_>, &[FieldName<'_>])] = &[
    (InstructionSet, td::Target, fields![td::Target: InstructionSet]),
    (Registers, td::SubRegIndex, fields![td::SubRegIndex:
        ComposedOf, CoveringSubRegIndices, Namespace, Offset, Size]),
    (Registers, td::Register, fields![td::Register: Aliases, AsmName, CostPerUse, CoveredBySubRegs,
        Namespace, PositionOrder, isArtificial, isConstant]),
    (Registers, td::RegisterClass, fields![td::RegisterClass: AllocationPriority, AltOrderSelect,
        CopyCost, GeneratePressureSet, GlobalPriority, Namespace, isAllocatable]),
    (Registers, td::RegisterTuples, fields![td::RegisterTuples: RegAsmNames]),
    (Registers, td::RegisterCategory, fields![td::RegisterCategory: Classes]),
    (Outline, td::HwModeSelect, fields![td::HwModeSelect: Modes, Objects]),
];

fn unset_required_fields(target: &Target<'_>) -> Vec<Finding> {
    let read = REQUIRED_FIELDS.iter().filter(|&&(part, ..)| target.config.reads(part));
    read.flat_map(|&(_, class, fields)| unset_in(target, class, fields)).collect()
}

fn invalid_subregisters(target: &Target<'_>) -> Vec<Finding> {
    let subregisters = target.subregisters();
    [subregisters.findings.clone(), if_complete(target, subregisters.index_findings.clone())]
        .concat()
}

fn unset_dwarf_numbers(target: &Target<'_>) -> Vec<Finding> {
    let fields = [td::Register::DwarfNumbers.name(), td::DwarfRegAlias::DwarfAlias.name()];
    unset_in(target, td::Register, &fields)
}

fn unset_in(target: &Target<'_>, class: ClassName<'_>, fields: &[FieldName<'_>]) -> Vec<Finding> {
    let records = target.records.error_free_members(class).into_iter();
    records.flat_map(|record| unset_fields(record, fields, UnsetRegisterField)).collect()
}

/// Drops the findings if an error elsewhere may have hidden a record that would fix them.
fn if_complete(target: &Target<'_>, mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.retain(|_| target.records.is_complete());
    findings
}
