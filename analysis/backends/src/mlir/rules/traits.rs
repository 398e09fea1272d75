//! What an operation's traits demand of it, and of each other.

use records::Finding;
use records::wording::count;
use rustc_hash::FxHashSet;

use crate::mlir::{Member, MlirCode, Operation, Role, Trait, Version};

pub(super) fn check(op: &Operation<'_>, version: Version) -> Option<Finding> {
    invalid_trait(op)
        .or_else(|| trait_order(op))
        .or_else(|| segment_trait(op, Role::Operand, "Operand"))
        .or_else(|| segment_trait(op, Role::Result, "Result"))
        .or_else(|| result_type_source(op, version))
}

fn invalid_trait(op: &Operation<'_>) -> Option<Finding> {
    let found = op.traits.iter().find(|it| it.record.value("dependentTraits").is_none())?;
    let message = format!(
        "`{}` is not a trait of operations, so `{}` cannot have it; expected a `NativeOpTrait`, a \
         `PredOpTrait` or an `OpInterface`",
        found.record, op.record
    );
    Some(Finding::new(MlirCode::InvalidTrait, found.place(), message))
}

fn trait_order(op: &Operation<'_>) -> Option<Finding> {
    let mut earlier = FxHashSet::default();
    let (found, needed) = op.traits.iter().find_map(|it| {
        earlier.insert(it.record);
        // An interface counts as listed while its bases are spread out.
        let is_its_child = |needed| {
            let is_interface = |other: &Trait<'_>| other.record.is_a("Interface");
            (op.traits.iter()).any(|o| o.record == needed && o.entry == it.entry && is_interface(o))
        };
        let mut needs = it.record.records("dependentTraits");
        Some((it, needs.find(|&needed| !earlier.contains(&needed) && !is_its_child(needed))?))
    })?;
    let later = op.traits.iter().find(|it| it.record == needed);
    let advice = if later.is_some() { "move" } else { "add" };
    let message = format!(
        "the trait `{}` of `{}` depends on `{needed}`; {advice} that before it",
        found.record, op.record
    );
    let mut finding = Finding::new(MlirCode::TraitOrder, found.place(), message);
    finding.notes.extend(later.map(|it| (it.place(), "it is listed here".to_owned())));
    finding.causes.push(found.record.place().field("dependentTraits"));
    Some(finding)
}

/// `kind` is the role as the names of the traits spell it.
fn segment_trait(op: &Operation<'_>, role: Role, kind: &str) -> Option<Finding> {
    let (sized, equal) = (format!("AttrSized{kind}Segments"), format!("SameVariadic{kind}Size"));
    let lists: Vec<_> = op.members.with_role(role).filter(|it| it.may_be_absent()).collect();
    let (record, noun) = (op.record, format!("variadic or optional {}", role.noun()));
    let has = count(lists.len(), &noun);
    let (place, message) = match (op.builtin_trait(&sized), op.builtin_trait(&equal)) {
        (None, None) if lists.len() > 1 => {
            let advice = format!("it needs the trait `{sized}` or `{equal}` to tell them apart");
            (lists[1].place(), format!("`{record}` has {has}, so {advice}"))
        }
        (Some(found), _) if lists.len() < 2 => {
            (found.place(), format!("`{record}` has {has}, but `{sized}` needs at least 2"))
        }
        (Some(first), Some(second)) => {
            let later = if first.entry > second.entry { first } else { second };
            (later.place(), format!("`{record}` has both `{sized}` and `{equal}`; keep one"))
        }
        _ => return None,
    };
    let finding = Finding::new(MlirCode::SegmentTrait, place, message);
    Some(finding.with_note(record.place(), "the op is defined here"))
}

fn result_type_source(op: &Operation<'_>, version: Version) -> Option<Finding> {
    let lacking = |name, role: Role| {
        let builds = op.has_default_builders()
            && !op.members.with_role(Role::Result).any(Member::may_be_absent);
        let has_source =
            op.count(role) > 0 || role == Role::Attribute && op.count(Role::Derived) > 0;
        let found = op.builtin_trait(name).filter(|_| builds && !has_source)?;
        Some((found, format!("its first {}, but it has none", role.noun())))
    };
    let from_property = || {
        op.deduced_result_types()?.into_iter().find_map(|(name, found)| {
            let source = op.members.named(name).filter(|it| it.role == Role::Property)?;
            Some((found, format!("{source}, but a property has no type")))
        })
    };
    let (found, source) = lacking("SameOperandsAndResultType", Role::Operand)
        .filter(|_| op.count(Role::Result) > 0)
        .or_else(|| lacking("FirstAttrDerivedResultType", Role::Attribute))
        .or_else(|| from_property().filter(|_| version >= Version::Mlir21))?;
    let message =
        format!("`{}` takes the result type of `{}` from {source}", found.record, op.record);
    Some(Finding::new(MlirCode::ResultTypeSource, found.place(), message))
}
