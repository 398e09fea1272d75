//! Interfaces and their methods.

use records::{Dag, Finding, Record};

use super::{Dialects, first_unset};
use crate::Generator::{self, *};
use crate::mlir::MlirCode;
use crate::{fields, ods};

#[rustfmt::skip]
pub(super) const GENERATORS: &[Generator] = &[
    OpInterfaceDecls, OpInterfaceDefs, TypeInterfaceDecls, TypeInterfaceDefs, AttrInterfaceDecls,
    AttrInterfaceDefs, DialectInterfaceDecls,
];

pub(super) fn unset_field(_: &Dialects<'_>, record: Record<'_>) -> Vec<Finding> {
    let required = fields![ods::Interface: cppInterfaceName, cppNamespace, methods, baseInterfaces,
        extraClassDeclaration, extraSharedClassDeclaration, extraClassOf];
    // The first is a copy of an interface, and the second has no generator in some releases.
    let is_skipped =
        record.is_a(ods::DeclareInterfaceMethods) || record.is_a(ods::DialectInterface);
    Vec::from_iter(first_unset(record, required).filter(|_| !is_skipped))
}

pub(super) fn invalid_parameter(_: &Dialects<'_>, method: Record<'_>) -> Vec<Finding> {
    use ods::InterfaceMethod::{arguments, name};
    let mut parameters = method.get(arguments).into_iter().flat_map(Dag::arguments).enumerate();
    let invalid = parameters.find(|(_, it)| it.value.as_str().is_none());
    Vec::from_iter(invalid.zip(method.get(name)).map(|((index, parameter), method_name)| {
        let problem = format!("a parameter of the method `{method_name}` is `{}`", parameter.value);
        let message = format!("{problem}; expected a C++ type in quotes");
        let place = method.place().field(arguments).argument(index);
        Finding::new(MlirCode::InvalidCppParameter, place, message)
    }))
}
