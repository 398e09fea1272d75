//! The versions, extensions and profiles that the ops of SPIR-V and TOSA need.

use records::wording::quoted_list;
use records::{Finding, Record, grouped};

use super::{Dialects, first_unset};
use crate::mlir::MlirCode;
use crate::schema::mlir::availability::{self, Availability, INTERFACE, OF_OP};
use crate::schema::mlir::spirv::{self, SPIRV_Op};
use crate::{Generator, fields, requirements};

/// Each class gives one interface, which is written from the first of its records.
pub(super) fn check_interfaces(dialects: &Dialects<'_>) -> Vec<Finding> {
    let all = dialects.cx.records.derived_from(Availability);
    let classes = grouped(all.iter().copied(), |it| it.parents().next().map(|class| class.name()));
    let firsts = classes.into_iter().map(|(_, records)| records[0]);
    let unset =
        firsts.flat_map(|it| requirements::unset(it, INTERFACE, MlirCode::UnsetField.into()));
    all.iter().filter_map(|&it| several_parents(it)).chain(unset).collect()
}

pub(super) fn check_operation(dialects: &Dialects<'_>, op: Record<'_>) -> Vec<Finding> {
    if op.get(SPIRV_Op::autogenAvailability) != Some(true) {
        return Vec::from_iter(first_unset(op, fields![spirv::SPIRV_Op: autogenAvailability]));
    }
    let interfaces = [Generator::AvailInterfaceDecls, Generator::AvailInterfaceDefs];
    let has_interfaces = dialects.cx.config.runs_any(&interfaces);
    let check = |needed: Record<'_>| {
        let is_merged = needed.get(Availability::mergeAction).is_some_and(|it| !it.is_empty());
        let instance = fields![availability::Availability: instance];
        (several_parents(needed).filter(|_| !has_interfaces))
            .or_else(|| {
                requirements::unset(needed, OF_OP, MlirCode::UnsetField.into()).into_iter().next()
            })
            .or_else(|| first_unset(needed, instance).filter(|_| is_merged))
    };
    let mut listed = op.records(SPIRV_Op::availability).filter(|it| !it.is_broken());
    let unset = first_unset(op, fields![spirv::SPIRV_Op: availability]);
    Vec::from_iter(unset.or_else(|| listed.find_map(check)))
}

fn several_parents(record: Record<'_>) -> Option<Finding> {
    (!record.is_broken() && record.parents().count() > 1).then(|| {
        let parents = quoted_list(record.parents().map(|class| class.name()), "and");
        let message = format!(
            "`{record}` derives from {parents}, but an availability has one class, which tells its kind"
        );
        Finding::new(MlirCode::AvailabilityClass, record.place(), message)
    })
}
