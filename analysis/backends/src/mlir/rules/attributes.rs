//! Lints on the attributes of an op, for which `mlir-tblgen` writes C++ that cannot work.

use records::{Finding, Record};

use super::Dialects;
use crate::mlir::MemberKind::{Attribute, Derived};
use crate::mlir::{Member, MlirLint, Operation, Predicate};
use crate::ods::Attr::{baseAttr, constBuilderCall, convertFromStorage};
use crate::{ods, release};

pub(super) fn lint<'w>(dialects: &Dialects<'w>, record: Record<'w>) -> Vec<Finding> {
    let Some(op) = dialects.generated_operation(record) else { return Vec::new() };
    let verifies_without_op = dialects.cx.release().has(release::VERIFIES_ATTRIBUTES_WITHOUT_OP);
    let lints = op.members.iter().flat_map(|member| match member.kind {
        Attribute => [
            op_in_predicate(op, member).filter(|_| verifies_without_op),
            default_without_builder(op, member),
        ],
        Derived => [unconvertible(op, member), None],
        _ => [None, None],
    });
    lints.flatten().collect()
}

fn op_in_predicate(op: &Operation<'_>, member: &Member<'_>) -> Option<Finding> {
    let predicate = Predicate(member.constraint?.get(ods::Constraint::predicate)?);
    let placeholders = predicate.placeholders();
    // One that names another member is written into the op's own verifier, and nowhere else.
    if !placeholders.iter().all(|it| matches!(it.name, "_self" | "_op")) {
        return None;
    }
    let found = placeholders.into_iter().find(|it| it.name == "_op")?;
    let message = format!(
        "{member} of `{}` is also verified before its op exists, so `$_op` does not compile in its \
         predicate; check this in a `PredOpTrait`",
        op.record
    );
    let finding = Finding::new(MlirLint::OpInAttributePredicate, found.place(), message);
    Some(finding.with_note(member.place(), "the attribute is declared here"))
}

/// For an optional attribute, the generator itself rejects this.
fn default_without_builder(op: &Operation<'_>, member: &Member<'_>) -> Option<Finding> {
    if !member.has_default() || member.text(constBuilderCall).is_some() {
        return None;
    }
    let attribute = member.constraint?;
    let base = attribute.get(baseAttr).unwrap_or(attribute);
    let message = format!(
        "{member} of `{}` has a default value, but `{base}` has no `constBuilderCall` to build it \
         with, so the C++ does not compile",
        op.record
    );
    let finding = Finding::new(MlirLint::DefaultWithoutBuilder, member.value_place(), message);
    Some(match base.is_anonymous() {
        true => finding,
        false => finding.with_note(base.place(), format!("`{base}` is defined here")),
    })
}

fn unconvertible(op: &Operation<'_>, member: &Member<'_>) -> Option<Finding> {
    member.text(convertFromStorage).is_none().then(|| {
        let message = format!(
            "{member} of `{}` has no conversion to an attribute, so `materializeDerivedAttributes` \
             always fails; give one as the third argument of `DerivedAttr`",
            op.record
        );
        Finding::new(MlirLint::UnconvertibleDerivedAttribute, member.value_place(), message)
    })
}
