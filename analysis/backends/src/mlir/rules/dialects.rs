//! The fields of a dialect.

use records::{FieldName, Finding, Record};

use super::{Dialects, first_unset};
use crate::mlir::MlirCode;
use crate::{fields, ods};

const REQUIRED: &[FieldName<'_>] = fields![ods::Dialect:
    name, cppNamespace, dependentDialects, discardableAttrs, extraClassDeclaration,
    hasCanonicalizer, hasConstantMaterializer, hasNonDefaultDestructor, hasOperationAttrVerify,
    hasOperationInterfaceFallback, hasRegionArgAttrVerify, hasRegionResultAttrVerify, isExtensible,
    useDefaultAttributePrinterParser, useDefaultTypePrinterParser];

pub(super) fn check(_: &Dialects<'_>, dialect: Record<'_>) -> Vec<Finding> {
    Vec::from_iter(first_unset(dialect, REQUIRED).or_else(|| unnamed_attribute(dialect)))
}

fn unnamed_attribute(dialect: Record<'_>) -> Option<Finding> {
    let field = ods::Dialect::discardableAttrs;
    let index = dialect.get(field)?.arguments().position(|it| it.name.is_none())?;
    let place = dialect.place().field(field).named_argument(index);
    let message = format!("discardable attribute {} of `{dialect}` needs a `:$name`", index + 1);
    Some(Finding::new(MlirCode::UnnamedMember, place, message))
}
