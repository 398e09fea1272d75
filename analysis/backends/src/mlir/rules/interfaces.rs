//! Interfaces and their methods.

use records::{Dag, Finding, Record};
use rustc_hash::FxHashSet;

use super::{Dialects, first_unset};
use crate::Generator::{self, *};
use crate::mlir::MlirCode;
use crate::{fields, ods};

#[rustfmt::skip]
pub(super) const GENERATORS: &[Generator] = &[
    OpInterfaceDecls, OpInterfaceDefs, OpInterfaceDocs, TypeInterfaceDecls, TypeInterfaceDefs,
    TypeInterfaceDocs, AttrInterfaceDecls, AttrInterfaceDefs, AttrInterfaceDocs,
    DialectInterfaceDecls, OpDecls, OpDefs,
];

/// Whether a step writes out the interface's methods.
fn is_generated(dialects: &Dialects<'_>, interface: Record<'_>) -> bool {
    let is_op_interface = interface.is_a(ods::OpInterface);
    let generators: &[Generator] = if interface.is_a(ods::DeclareInterfaceMethods) {
        if is_op_interface { &[OpDecls, OpDefs] } else { &[] }
    } else if is_op_interface {
        &[OpInterfaceDecls, OpInterfaceDefs, OpInterfaceDocs]
    } else if interface.is_a(ods::TypeInterface) {
        &[TypeInterfaceDecls, TypeInterfaceDefs, TypeInterfaceDocs]
    } else if interface.is_a(ods::AttrInterface) {
        &[AttrInterfaceDecls, AttrInterfaceDefs, AttrInterfaceDocs]
    } else {
        &[DialectInterfaceDecls]
    };
    dialects.cx.config.runs_any(generators)
}

pub(super) fn unset_field(dialects: &Dialects<'_>, record: Record<'_>) -> Vec<Finding> {
    let required = fields![ods::Interface: cppInterfaceName, cppNamespace, methods, baseInterfaces,
        extraClassDeclaration, extraSharedClassDeclaration, extraClassOf];
    // The first is a copy of an interface, and the second has no generator in some releases.
    let is_skipped =
        record.is_a(ods::DeclareInterfaceMethods) || record.is_a(ods::DialectInterface);
    Vec::from_iter(
        first_unset(record, required).filter(|_| !is_skipped && is_generated(dialects, record)),
    )
}

pub(super) fn invalid_parameters(dialects: &Dialects<'_>) -> Vec<Finding> {
    let interfaces = dialects.cx.records.error_free_members(ods::Interface).into_iter();
    let generated = interfaces.filter(|&interface| is_generated(dialects, interface));
    let mut seen = FxHashSet::default();
    let methods = generated.flat_map(|interface| interface.records(ods::Interface::methods));
    methods.filter(|&it| !it.is_broken() && seen.insert(it)).filter_map(invalid_parameter).collect()
}

fn invalid_parameter(method: Record<'_>) -> Option<Finding> {
    use ods::InterfaceMethod::{arguments, name};
    let mut parameters = method.get(arguments).into_iter().flat_map(Dag::arguments).enumerate();
    let invalid = parameters.find(|(_, it)| it.value.as_str().is_none());
    invalid.zip(method.get(name)).map(|((index, parameter), method_name)| {
        let problem = format!("a parameter of the method `{method_name}` is `{}`", parameter.value);
        let message = format!("{problem}; expected a C++ type in quotes");
        let place = method.place().field(arguments).argument(index);
        Finding::new(MlirCode::InvalidCppParameter, place, message)
    })
}
