//! What the generated serializer of SPIR-V can write and read.

use std::iter::successors;

use records::{Finding, Record};

use super::Dialects;
use crate::mlir::MemberKind::{Attribute, Derived, OpResult, Operand};
use crate::mlir::MlirCode::{UnserializableOp, UnsetField};
use crate::mlir::{Member, Operation};
use crate::schema::mlir::spirv::{self, SPIRV_BitEnumAttr, SPIRV_I32EnumAttr, SPIRV_Op};
use crate::{ods, release, requirements};

/// Attributes seldom wrap more than one other, but one can wrap itself.
const MAX_WRAPPERS: usize = 32;

pub(super) fn check_serialization<'w>(dialects: &Dialects<'w>, record: Record<'w>) -> Vec<Finding> {
    let is_generated = record.get(SPIRV_Op::autogenSerialization) == Some(true);
    let (true, Ok(op)) = (is_generated, dialects.operation(record)) else { return Vec::new() };
    let knows_attributes = dialects.cx.release().surely_has(release::SPIRV_ATTRIBUTES_ARE_KNOWN);
    let found = second_result(op)
        .or_else(|| early_list(op))
        .or_else(|| unknown_attribute(op).filter(|_| knows_attributes));
    Vec::from_iter(found.map(|(member, problem)| {
        let advice = "or clear `autogenSerialization` and serialize it by hand";
        let message = format!("{member} of `{record}` {problem}, {advice}");
        Finding::new(UnserializableOp, member.place(), message)
    }))
}

type Problem<'a> = (&'a Member<'a>, &'static str);

fn is_attribute(member: &Member<'_>) -> bool {
    matches!(member.kind, Attribute | Derived)
}

fn is_list(member: &Member<'_>) -> bool {
    member.kind == Operand && member.may_be_absent()
}

fn second_result<'a>(op: &'a Operation<'a>) -> Option<Problem<'a>> {
    // An op of plain operands goes to a shared function, which does not count its results.
    op.members.iter().find(|it| is_attribute(it) || is_list(it))?;
    let second = op.members.of_kind(OpResult).nth(1)?;
    Some((second, "is one too many for SPIR-V; remove it"))
}

fn early_list<'a>(op: &'a Operation<'a>) -> Option<Problem<'a>> {
    let list = op.arguments().split_last()?.1.iter().find(|it| is_list(it))?;
    Some((list, "varies in length, so SPIR-V needs it to be the last argument; move it"))
}

fn unknown_attribute<'a>(op: &'a Operation<'a>) -> Option<Problem<'a>> {
    let member = op.members.iter().find(|it| is_attribute(it) && !has_encoding(it))?;
    let problem = "has no encoding in SPIR-V; use an enum, a type, `I32Attr` or `I32ArrayAttr`";
    Some((member, problem))
}

fn has_encoding(member: &Member<'_>) -> bool {
    let layers = successors(member.constraint, |it| it.get(ods::Attr::baseAttr));
    let (Some(outer), Some(base)) = (member.constraint, layers.take(MAX_WRAPPERS).last()) else {
        return true;
    };
    let attribute = if member.is_optional() { base } else { outer };
    let name = if attribute.is_anonymous() { base } else { attribute }.given_name();
    let classes = [SPIRV_BitEnumAttr, SPIRV_I32EnumAttr, ods::EnumAttrInfo, ods::TypeAttrBase];
    ["I32Attr", "I32ArrayAttr"].contains(&name) || classes.into_iter().any(|it| attribute.is_a(it))
}

pub(super) fn check_capabilities(dialects: &Dialects<'_>) -> Vec<Finding> {
    let capabilities = dialects.cx.records.def(spirv::CAPABILITIES).into_iter();
    capabilities
        .flat_map(|it| requirements::unset(it, spirv::CAPABILITY_ATTR, UnsetField.into()))
        .collect()
}
