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

use super::Context;
use crate::diagnostics::Finding;
use crate::diagnostics::codes::RegisterCode;
use crate::target::unset_fields;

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

const RULES: &[fn(&Context<'_, '_>) -> Vec<Finding>] = &[
    |cx| cx.target.registers().findings().to_vec(),
    unset_required_fields,
    target::duplicates,
    target::missing_parts,
    modes::miscounted,
    modes::repeated,
    classes::check,
    groups::empty,
    subregisters::check,
    names::missing_alternatives,
    names::duplicates,
];

pub(super) fn check(cx: &Context<'_, '_>) -> Vec<Finding> {
    RULES.iter().inspect(|_| cx.check_cancelled()).flat_map(|rule| rule(cx)).collect()
}

fn unset_required_fields(cx: &Context<'_, '_>) -> Vec<Finding> {
    let findings = REQUIRED_FIELDS.iter().flat_map(|(class, fields)| {
        let records = cx.sound_records(class).into_iter();
        records.flat_map(|record| unset_fields(record, fields, RegisterCode::UnsetRegisterField))
    });
    findings.collect()
}
