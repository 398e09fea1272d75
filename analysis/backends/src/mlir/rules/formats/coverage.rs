//! A format must tell the parser enough to build the whole operation, type or attribute.

use records::Finding;
use rustc_hash::FxHashSet;

use super::bindings::{Aspect, Bindings, Thing};
use super::{Format, with_declaration};
use crate::mlir::{Member, MlirCode, Operation, Role, Trait};

pub(super) fn missing_element(format: &Format<'_>, bound: &Bindings) -> Option<Finding> {
    let record = format.record;
    let fault = |message| Finding::new(MlirCode::MissingElement, format.place(), message);
    if format.operation.is_some() && !bound.has(Thing::AttrDict) {
        return Some(fault(format!(
            "the format of `{record}` lacks `attr-dict`, which every op needs"
        )));
    }
    format.members.iter().enumerate().find_map(|(at, member)| {
        let word = bound.word(Thing::One(at, Aspect::Value));
        let is_needed = match member.role {
            Role::Parameter if member.may_be_absent() => false,
            Role::Parameter if member.is_self_type() => {
                let problem =
                    format!("{member} is the attribute's own type, which is printed apart");
                return Some(format.fault(MlirCode::MisplacedElement, word?, problem));
            }
            role => {
                matches!(role, Role::Operand | Role::Region | Role::Successor | Role::Parameter)
            }
        };
        (is_needed && word.is_none() && !bound.has(Thing::All(member.role, Aspect::Value))).then(
            || {
                let advice = match member.name {
                    Some(_) => String::new(),
                    None => format!("; name it, or use `{}s`", member.role.noun()),
                };
                with_declaration(
                    fault(format!("the format of `{record}` lacks {member}{advice}")),
                    member,
                )
            },
        )
    })
}

pub(super) fn unknown_type(format: &Format<'_>, bound: &Bindings) -> Option<Finding> {
    let op = format.operation?;
    let derived = derived_types(op, bound);
    let infers_results = !bound.has(Thing::Any(Role::Result, Aspect::Type))
        && op.traits.iter().any(Trait::infers_result_types)
        && op.deduced_result_types().is_none();
    let is_known = |at: usize, member: &Member<'_>| {
        // One fixed type does not tell how many values there are.
        let is_counted = match member.role {
            Role::Operand => !bound.has(Thing::All(Role::Operand, Aspect::Value)),
            Role::Result if !infers_results => false,
            _ => return true,
        };
        bound.has(Thing::One(at, Aspect::Type))
            || bound.has(Thing::All(member.role, Aspect::Type))
            || derived.contains(&member.name)
            || member.has_fixed_type() && (is_counted || !member.may_be_absent())
    };
    let (_, member) = op.members.iter().enumerate().find(|&(at, member)| !is_known(at, member))?;
    let argument =
        member.name.map_or(format!("{}s", member.role.noun()), |name| format!("${name}"));
    let message = format!(
        "the format of `{}` does not tell the type of {member}; add `type({argument})`, or a trait \
         that takes it from a type that the format shows",
        op.record
    );
    let mut finding =
        with_declaration(Finding::new(MlirCode::UnknownType, format.place(), message), member);
    let is_near_miss = |it: &&Trait<'_>| {
        it.type_flow().is_some_and(|(_, to)| member.name.is_some_and(|name| to.contains(&name)))
    };
    let note = "this passes on only a type that `type($name)` or an attribute in the format gives";
    finding
        .notes
        .extend(op.traits.iter().find(is_near_miss).map(|it| (it.place(), note.to_owned())));
    finding.causes.extend(op.traits.iter().map(Trait::place));
    Some(finding)
}

/// The names whose types the traits take from a shown one. `None` stands for all nameless values.
fn derived_types<'a>(op: &Operation<'a>, bound: &Bindings) -> FxHashSet<Option<&'a str>> {
    let is_shown = |name: &&str| {
        op.members.position(name).is_some_and(|at| match op.members[at].role {
            Role::Attribute | Role::Derived => bound.has(Thing::One(at, Aspect::Value)),
            _ => bound.has(Thing::One(at, Aspect::Type)),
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
        let alike: &[Role] = match found.record.given_name() {
            "SameTypeOperands" => &[Role::Operand],
            "SameOperandsAndResultType" => &[Role::Operand, Role::Result],
            _ => continue,
        };
        if alike.iter().any(|&role| bound.has(Thing::Any(role, Aspect::Type))) {
            derived
                .extend(op.members.iter().filter(|it| alike.contains(&it.role)).map(|it| it.name));
        }
    }
    derived
}
