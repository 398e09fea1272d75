//! The rules of the generators that need no target, one module a generator.

mod associations;
mod directives;
mod dxil;
mod intersections;
mod libcalls;
mod offload;
#[cfg(test)]
mod tests;
mod value_types;

use records::{ClassName, Field, Place, Record, kind};

use super::StandaloneCode::*;
use crate::Generator::{self, *};
use crate::llvm::registers::RegisterCode::*;
use crate::schema::RequiredFields;
use crate::schema::llvm::{
    attributes as attr, directives as dir, dxil as dx, libcalls as lib, library, offload as api,
};
use crate::{RootRule, td};

const DIRECTIVES: &[Generator] = &[DirectiveDecl, DirectiveImpl];

#[rustfmt::skip]
pub(crate) static RULES: &[RootRule] = &[
    requires(dir::DirectiveLanguage, &dir::LANGUAGE).enforced_by(DIRECTIVES),
    requires(dir::Directive, &dir::DIRECTIVE).enforced_by(DIRECTIVES),
    requires(dir::Clause, &dir::CLAUSE).enforced_by(DIRECTIVES),
    requires(dir::Directive, &dir::IMPLEMENTED_DIRECTIVE).enforced_by(&[DirectiveImpl]),
    requires(dir::Clause, &dir::IMPLEMENTED_CLAUSE).enforced_by(&[DirectiveImpl]),
    RootRule::root(directives::second_language).enforced_by(DIRECTIVES)
        .reports(&[&SecondDirectiveLanguage]),
    RootRule::each(dir::Directive, directives::repeated_clauses).enforced_by(DIRECTIVES)
        .reports(&[&RepeatedClause]),
    RootRule::root(directives::missing_defaults).enforced_by(&[DirectiveImpl])
        .reports(&[&IncompleteDirectiveEnum]),
    RootRule::each(dir::Clause, directives::incomplete_values).enforced_by(DIRECTIVES)
        .reports(&[&IncompleteDirectiveEnum, &UnsetGeneratorField]),
    RootRule::root(associations::check).enforced_by(&[DirectiveImpl])
        .reports(&[&InvalidAssociation]),

    requires(lib::RuntimeLibcallImpl, &lib::IMPLEMENTATION).enforced_by(&[RuntimeLibcalls]),
    requires(lib::SystemRuntimeLibrary, &lib::LIBRARY).enforced_by(&[RuntimeLibcalls]),
    RootRule::root(libcalls::check).enforced_by(&[RuntimeLibcalls]).reports(&[
        &InvalidLibraryMember, &LibcallConditionTwice, &InvalidLibcallCondition,
        &RivalLibcallImplementations, &UnsetGeneratorField, &UnknownSetOperator,
        &SetOperatorArguments, &InvalidSetElement, &SetSizeLimit, &UnknownSequenceMember,
    ]),
    requires(library::TargetLibCall, &library::FUNCTION).enforced_by(&[TargetLibraryInfo]),

    RootRule::each(attr::Attr, intersections::check).enforced_by(&[Attrs])
        .reports(&[&InvalidIntersection, &UnsetGeneratorField]),
    requires(attr::StrBoolAttr, &attr::STRING).enforced_by(&[Attrs]),
    requires(attr::ComplexStrAttr, &attr::STRING).enforced_by(&[Attrs]),
    requires(attr::CompatRule, &attr::COMPATIBILITY).enforced_by(&[Attrs]),
    requires(attr::MergeRule, &attr::MERGE).enforced_by(&[Attrs]),

    RootRule::each(td::ValueType, value_types::unset_fields).enforced_by(&[ValueTypes])
        .reports(&[&UnsetGeneratorField]),
    RootRule::root(value_types::duplicate_numbers).enforced_by(&[ValueTypes])
        .reports(&[&DuplicateTypeNumber]),

    requires(dx::DXILOp, &dx::OPERATION).enforced_by(&[DxilOperation]),
    RootRule::each(dx::DXILOp, dxil::incomplete).enforced_by(&[DxilOperation])
        .reports(&[&IncompleteDxilOperation]),
    RootRule::root(dxil::duplicate_opcodes).enforced_by(&[DxilOperation])
        .reports(&[&DuplicateDxilOpcode]),
    RootRule::each(dx::IntrinArgSelectType, dxil::misnamed_selector).enforced_by(&[DxilOperation])
        .reports(&[&MisnamedRecord]),

    RootRule::each(api::APIObject, offload::check).enforced_by(&[OffloadApi])
        .reports(&[&MisnamedRecord, &UnsetGeneratorField]),
];

pub(in crate::llvm) const fn requires(
    class: ClassName<'static>,
    fields: &'static RequiredFields,
) -> RootRule {
    RootRule::requires(class, fields).reports(&[&UnsetGeneratorField])
}

/// The error-free records in a list field, each with its place there.
pub(in crate::llvm) fn listed(
    record: Record<'_>,
    field: Field<kind::list>,
) -> Vec<(Record<'_>, Place)> {
    let elements = record.get(field).into_iter().flat_map(|list| list.iter().enumerate());
    let elements = elements.filter_map(|(index, element)| {
        let element = element.as_record().filter(|it| !it.is_broken())?;
        Some((element, record.place().field(field).element(index)))
    });
    elements.collect()
}
