//! A format must tell the parser enough to build the whole operation, type or attribute.

use records::Finding;
use rustc_hash::FxHashSet;

use super::bindings::{Aspect, Bindable, Bindings};
use super::{Format, with_declaration};
use crate::mlir::MemberKind::*;
use crate::mlir::{Member, MemberKind, MlirCode, Operation, Trait};

pub(super) fn missing_element(format: &Format<'_>, bound: &Bindings) -> Option<Finding> {
    let lacks = |what: String| {
        let message = format!("the format of `{}` lacks {what}", format.record);
        Finding::new(MlirCode::MissingElement, format.place(), message)
    };
    if format.operation.is_some() && !bound.has(Bindable::AttrDict) {
        return Some(lacks("`attr-dict`, which every op needs".to_owned()));
    }
    format.members.iter().enumerate().find_map(|(at, member)| {
        let range = bound.range_of(Bindable::One(at, Aspect::Value));
        match member.kind {
            Parameter if member.may_be_absent() => None,
            Parameter if member.is_self_type() => {
                let problem =
                    format!("{member} is the attribute's own type, which is printed apart");
                Some(format.error(MlirCode::MisplacedElement, range?, problem))
            }
            _ if range.is_some() || bound.has(Bindable::All(member.kind, Aspect::Value)) => None,
            Operand | Region | Successor | Parameter => {
                let what = match member.name {
                    Some(_) => member.to_string(),
                    None => format!("{member}; name it, or use `{}s`", member.kind.noun()),
                };
                Some(with_declaration(lacks(what), member))
            }
            _ => None,
        }
    })
}

pub(super) fn unknown_type(format: &Format<'_>, bound: &Bindings) -> Option<Finding> {
    let op = format.operation?;
    let derived = derived_types(op, bound);
    let infers_results = !bound.has(Bindable::Any(OpResult, Aspect::Type))
        && op.traits.iter().any(Trait::infers_result_types)
        && op.deduced_result_types().is_none();
    let is_known = |at: usize, member: &Member<'_>| {
        // One fixed type does not tell how many values there are.
        let is_counted = match member.kind {
            Operand => !bound.has(Bindable::All(Operand, Aspect::Value)),
            OpResult if !infers_results => false,
            _ => return true,
        };
        bound.has(Bindable::One(at, Aspect::Type))
            || bound.has(Bindable::All(member.kind, Aspect::Type))
            || derived.contains(&member.name)
            || member.has_fixed_type() && (is_counted || !member.may_be_absent())
    };
    let (_, member) = op.members.iter().enumerate().find(|&(at, member)| !is_known(at, member))?;
    let argument =
        member.name.map_or(format!("{}s", member.kind.noun()), |name| format!("${name}"));
    let message = format!(
        "the format of `{}` does not tell the type of {member}; add `type({argument})`, or a trait \
         that takes it from a type that the format shows",
        op.record
    );
    let mut finding =
        with_declaration(Finding::new(MlirCode::UnknownType, format.place(), message), member);
    let near_miss = member.name.and_then(|name| {
        op.traits.iter().find(|it| it.type_flow().is_some_and(|(_, to)| to.contains(&name)))
    });
    let note = "this passes on only a type that `type($name)` or an attribute in the format gives";
    finding.notes.extend(near_miss.map(|it| (it.place(), note.to_owned())));
    finding.causes.extend(op.traits.iter().map(Trait::place));
    Some(finding)
}

/// The names whose types the traits derive from a type in the format. `None` is any nameless value.
fn derived_types<'a>(op: &Operation<'a>, bound: &Bindings) -> FxHashSet<Option<&'a str>> {
    let is_shown = |name: &&str| {
        op.members.position(name).is_some_and(|at| match op.members[at].kind {
            Attribute | Derived => bound.has(Bindable::One(at, Aspect::Value)),
            _ => bound.has(Bindable::One(at, Aspect::Type)),
        })
    };
    let mut derived = FxHashSet::default();
    for found in &op.traits {
        if let Some((from, to)) = found.type_flow() {
            if from.iter().any(is_shown) {
                derived.extend(to.into_iter().map(Some));
            }
            continue;
        }
        let kinds: &[MemberKind] = match found.record.given_name() {
            "SameTypeOperands" => &[Operand],
            "SameOperandsAndResultType" => &[Operand, OpResult],
            _ => continue,
        };
        if kinds.iter().any(|&kind| bound.has(Bindable::Any(kind, Aspect::Type))) {
            let members = op.members.iter().filter(|it| kinds.contains(&it.kind));
            derived.extend(members.map(|it| it.name));
        }
    }
    derived
}
