//! Interfaces and their methods.

use records::{ClassName, Code, Dag, Finding, Record, Severity};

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

/// The kinds of interface that come with a trait, and the generator that declares both.
const DECLARERS: [(ClassName<'_>, Generator); 3] = [
    (ods::OpInterface, OpInterfaceDecls),
    (ods::TypeInterface, TypeInterfaceDecls),
    (ods::AttrInterface, AttrInterfaceDecls),
];

fn is_declared(dialects: &Dialects<'_>, interface: Record<'_>) -> bool {
    !interface.is_a(ods::DeclareInterfaceMethods)
        && DECLARERS.iter().any(|&(class, it)| interface.is_a(class) && dialects.cx.runs(it))
}

fn methods(interface: Record<'_>) -> impl Iterator<Item = Record<'_>> {
    interface.records(ods::Interface::methods).filter(|it| !it.is_broken())
}

/// Whether a step writes out the methods of such an interface. Those for interfaces take only the
/// root's own, and those for ops any that an op declares.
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
    let is_checked = !is_skipped && is_generated(dialects, record);
    if !is_checked {
        return Vec::new();
    }
    let signature = fields![ods::InterfaceMethod: name, description, returnType, arguments];
    let bodies = fields![ods::InterfaceMethod: body, defaultBody];
    let has_bodies = is_declared(dialects, record);
    let found = first_unset(record, required)
        .or_else(|| methods(record).find_map(|it| first_unset(it, signature)))
        .or_else(|| methods(record).find_map(|it| first_unset(it, bodies)).filter(|_| has_bodies));
    Vec::from_iter(found.map(|finding| finding.if_in_root_file(record.id())))
}

pub(super) fn reserved_method(dialects: &Dialects<'_>, interface: Record<'_>) -> Vec<Finding> {
    let name = ods::InterfaceMethod::name;
    let method = methods(interface).find(|it| it.get(name) == Some("verifyTrait"));
    Vec::from_iter(method.filter(|_| is_declared(dialects, interface)).map(|method| {
        let message = format!(
            "`{interface}` cannot have a method `verifyTrait`, the name of its trait's verifier; \
             rename it, or put the checks in `verify`"
        );
        Finding::new(MlirCode::ReservedMethod, method.place().field(name), message)
            .if_in_root_file(interface.id())
    }))
}

pub(super) fn invalid_parameters(dialects: &Dialects<'_>, interface: Record<'_>) -> Vec<Finding> {
    if !is_generated(dialects, interface) {
        return Vec::new();
    }
    let findings = methods(interface).filter_map(invalid_parameter);
    match interface.is_a(ods::DeclareInterfaceMethods) {
        true => findings.collect(),
        false => findings.map(|finding| finding.if_in_root_file(interface.id())).collect(),
    }
}

fn invalid_parameter(method: Record<'_>) -> Option<Finding> {
    use ods::InterfaceMethod::{arguments, name};
    let mut parameters = method.get(arguments).into_iter().flat_map(Dag::arguments).enumerate();
    let invalid = parameters.find(|(_, it)| it.value.as_str().is_none());
    invalid.zip(method.get(name)).map(|((index, parameter), method_name)| {
        let problem = format!("a parameter of the method `{method_name}` is `{}`", parameter.value);
        let message = format!("{problem}; expected a C++ type in quotes");
        let place = method.place().field(arguments).argument(index);
        // The generator misreads a `CArg`, but only one with assertions stops.
        let is_fatal = !parameter.value.as_record().is_some_and(|it| it.is_a(ods::CArg));
        let severity = if is_fatal { Severity::Error } else { Severity::Warning };
        let code = Code::from(MlirCode::InvalidCppParameter).with_severity(severity);
        Finding::new(code, place, message)
    })
}
