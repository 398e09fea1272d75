//! The objects of the offload library's API.

use records::{Finding, Record};

use crate::llvm::standalone::StandaloneCode::*;
use crate::schema::llvm::offload::{ALIAS, APIObject, Handle, Macro, OBJECT, Typedef};
use crate::{Context, requirements};

const HANDLE_SUFFIX: &str = "_handle_t";

pub(super) fn check<'w>(_: &Context<'w>, object: Record<'w>) -> Vec<Finding> {
    let unset = |fields| requirements::unset(object, fields, UnsetGeneratorField.into());
    let mut findings = unset(OBJECT);
    if object.is_a(Typedef) || object.is_a(Macro) {
        findings.extend(unset(ALIAS));
    }
    // Older headers keep the name in a field.
    let is_named_by_def = object.value(APIObject::name).is_none();
    if object.is_a(Handle) && is_named_by_def && !object.given_name().ends_with(HANDLE_SUFFIX) {
        let message = format!("the name of a `Handle` must end with `{HANDLE_SUFFIX}`");
        findings.push(Finding::new(MisnamedRecord, object.place(), message));
    }
    findings
}
