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

const RULES: &[super::Rule] = &[
    |cx| cx.once(|cx| cx.target.registers().findings().to_vec()),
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

pub(super) fn check(cx: &Context<'_, '_>) -> Vec<Finding> {
    RULES.iter().flat_map(|rule| rule(cx)).collect()
}

/// Drops what a lost record might have mended.
fn if_complete(cx: &Context<'_, '_>, mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.retain(|_| cx.records.is_complete());
    findings
}

fn unset_required_fields(cx: &Context<'_, '_>) -> Vec<Finding> {
    let findings = REQUIRED_FIELDS.iter().flat_map(|(class, fields)| {
        let records = cx.sound_records(class).into_iter();
        records.flat_map(|record| unset_fields(record, fields, RegisterCode::UnsetRegisterField))
    });
    findings.collect()
}
