//! Fields that the generators read, and that therefore need a value.

use records::{Finding, Record};

use crate::mlir::{MlirCode, Version};
use crate::unset_fields_str;

#[rustfmt::skip]
pub(super) const OPERATION: &[&str] = &[
    "opDialect", "opName", "cppNamespace", "arguments", "results", "regions", "successors",
    "traits", "skipDefaultBuilders", "hasCustomAssemblyFormat", "hasVerifier", "hasRegionVerifier",
    "hasCanonicalizer", "hasCanonicalizeMethod", "hasFolder",
];

#[rustfmt::skip]
pub(super) const DEFINITION: &[&str] = &[
    "parameters", "traits", "hasCustomAssemblyFormat", "genAccessors", "genMnemonicAlias",
    "cppBaseClassName", "extraClassDeclaration", "extraClassDefinition", "typeName", "attrName",
];

/// Of a type or an attribute that has parameters.
pub(super) const STORAGE: &[&str] = &["genStorageClass", "genVerifyDecl", "skipDefaultBuilders"];

#[rustfmt::skip]
pub(super) const DIALECT: &[&str] = &[
    "name", "cppNamespace", "dependentDialects", "discardableAttrs", "extraClassDeclaration",
    "hasCanonicalizer", "hasConstantMaterializer", "hasNonDefaultDestructor",
    "hasOperationAttrVerify", "hasOperationInterfaceFallback", "hasRegionArgAttrVerify",
    "hasRegionResultAttrVerify", "isExtensible", "useDefaultAttributePrinterParser",
    "useDefaultTypePrinterParser",
];

#[rustfmt::skip]
const INTERFACE: &[&str] = &[
    "cppInterfaceName", "cppNamespace", "methods", "baseInterfaces", "extraClassDeclaration",
    "extraSharedClassDeclaration", "extraClassOf",
];

pub(super) const ENUM: &[&str] = &["enumerants", "underlyingType", "symbolToStringFnRetType"];

pub(super) const PATTERN: &[&str] =
    &["sourcePattern", "resultPatterns", "constraints", "supplementalPatterns", "benefitDelta"];

/// The first of `fields` that is `?`, or whose list holds one.
pub(super) fn unset(record: Record<'_>, fields: &[&str]) -> Option<Finding> {
    unset_fields_str(record, fields, MlirCode::UnsetField).into_iter().next()
}

pub(super) fn unset_documentation(record: Record<'_>, version: Version) -> Option<Finding> {
    unset(record, &["summary", "description"]).filter(|_| version >= Version::Mlir21)
}

pub(super) fn unset_in_interface(record: Record<'_>) -> Option<Finding> {
    // The others are copies, or have no generator in some releases.
    let is_generated = !record.is_a("DeclareInterfaceMethods") && !record.is_a("DialectInterface");
    unset(record, INTERFACE).filter(|_| is_generated)
}
