//! Registers, their classes, and the target that they belong to.
//!
//! Sets and tuples are judged as `target::registers` expands them.

mod classes;
mod groups;
mod indices;
mod modes;
mod names;
mod subregisters;
mod target;
#[cfg(test)]
mod tests;

use records::Finding;

use crate::llvm::registers::RegisterCode;
use crate::llvm::{Target, TargetRule};
use crate::{Model, unset_fields_str};

/// The fields that need a value, but for those that a view reports as it reads them.
#[rustfmt::skip]
const REQUIRED_FIELDS: &[(&str, &[&str])] = &[
    ("Target", &["InstructionSet"]),
    ("SubRegIndex", &["ComposedOf", "CoveringSubRegIndices", "Namespace", "Offset", "Size"]),
    ("Register", &[
        "Aliases", "AsmName", "CostPerUse", "CoveredBySubRegs", "DwarfAlias", "DwarfNumbers",
        "Namespace", "PositionOrder", "isArtificial", "isConstant",
    ]),
    ("RegisterClass", &[
        "AllocationPriority", "AltOrderSelect", "CopyCost", "GeneratePressureSet", "GlobalPriority",
        "Namespace", "isAllocatable",
    ]),
    ("RegisterTuples", &["RegAsmNames"]),
    ("RegisterCategory", &["Classes"]),
    ("HwModeSelect", &["Modes", "Objects"]),
];

const PARTS: &[fn(&Target<'_>) -> Vec<Finding>] = &[
    |cx| cx.once(|cx| cx.registers().findings().to_vec()),
    |cx| cx.once(unset_required_fields),
    |cx| cx.once(target::duplicates),
    |cx| if_complete(cx, cx.once(target::missing_parts)),
    |cx| cx.once(modes::miscounted),
    |cx| cx.once(modes::repeated),
    |cx| cx.once(classes::check),
    |cx| cx.once(groups::empty),
    |cx| cx.once(subregisters::check),
    |cx| cx.once(names::missing_alternatives),
    |cx| cx.once(names::duplicates),
];

pub(crate) static RULES: &[TargetRule] = {
    use crate::llvm::registers::RegisterCode::*;
    &[TargetRule::root(check).reports(&[
        &DuplicateTarget,
        &IncompleteTarget,
        &UnsetRegisterField,
        &ModeCount,
        &DuplicateMode,
        &InvalidSetElement,
        &UnknownSetOperator,
        &SetOperatorArguments,
        &UnknownSequenceMember,
        &SetSizeLimit,
        &NotARegister,
        &InvalidClassTypes,
        &UnknownRegisterSize,
        &ClassFieldRange,
        &OrderOutsideClass,
        &EmptyRegisterGroup,
        &TupleShape,
        &DuplicateTuple,
        &UnnamedTuple,
        &SubregisterCount,
        &DuplicateSubregisterIndex,
        &SubregisterCycle,
        &AmbiguousSubregister,
        &InvalidIndexComposition,
        &TooManyLanes,
        &MissingAlternativeName,
        &DuplicateRegisterName,
        &SubregisterLimit,
    ])]
};

fn check(cx: &Target<'_>) -> Vec<Finding> {
    PARTS.iter().flat_map(|rule| rule(cx)).collect()
}

/// Drops what a lost record might have mended.
fn if_complete(cx: &Target<'_>, mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.retain(|_| cx.records.is_complete());
    findings
}

fn unset_required_fields(cx: &Target<'_>) -> Vec<Finding> {
    let findings = REQUIRED_FIELDS.iter().flat_map(|(class, fields)| {
        let records = cx.records.error_free_members(class).into_iter();
        records
            .flat_map(|record| unset_fields_str(record, fields, RegisterCode::UnsetRegisterField))
    });
    findings.collect()
}
