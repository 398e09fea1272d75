//! What an operation's traits require of it, and of each other.

use records::wording::count;
use records::{Finding, Record};
use rustc_hash::FxHashSet;

use crate::mlir::MemberKind::*;
use crate::mlir::{Member, MemberKind, MlirCode, Operation};
use crate::ods::NativeOpTrait::dependentTraits;
use crate::{Release, ods, release};

pub(super) fn check_list(op: &Operation<'_>) -> Option<Finding> {
    invalid_trait(op).or_else(|| trait_order(op))
}

pub(super) fn check_segments(op: &Operation<'_>) -> Option<Finding> {
    segment_trait(op, Operand, "Operand").or_else(|| segment_trait(op, OpResult, "Result"))
}

fn invalid_trait(op: &Operation<'_>) -> Option<Finding> {
    let found = op.traits.iter().find(|it| it.record.value(dependentTraits).is_none())?;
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
        // An interface comes after its bases, but they may depend on it.
        let is_child = |needed: Record<'_>| {
            op.traits.iter().any(|other| other.record == needed && other.entry == it.entry)
                && needed.is_a(ods::Interface)
        };
        let mut needs = it.record.records(dependentTraits);
        Some((it, needs.find(|&needed| !earlier.contains(&needed) && !is_child(needed))?))
    })?;
    let later = op.traits.iter().find(|it| it.record == needed);
    let advice = if later.is_some() { "move" } else { "add" };
    let message = format!(
        "the trait `{}` of `{}` depends on `{needed}`; {advice} that before it",
        found.record, op.record
    );
    let mut finding = Finding::new(MlirCode::TraitOrder, found.place(), message);
    finding.notes.extend(later.map(|it| (it.place(), "it is listed here".to_owned())));
    finding.causes.push(found.record.place().field(dependentTraits));
    Some(finding)
}

/// `infix` is `kind` as the names of the traits spell it.
fn segment_trait(op: &Operation<'_>, kind: MemberKind, infix: &str) -> Option<Finding> {
    let (sized, equal) = (format!("AttrSized{infix}Segments"), format!("SameVariadic{infix}Size"));
    let lists: Vec<_> = op.members.of_kind(kind).filter(|it| it.may_be_absent()).collect();
    let (record, noun) = (op.record, format!("variadic or optional {}", kind.noun()));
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

pub(super) fn result_type_source(op: &Operation<'_>, release: Release) -> Option<Finding> {
    let missing_source = |name, kind: MemberKind| {
        let has_builder =
            op.has_default_builders() && !op.members.of_kind(OpResult).any(Member::may_be_absent);
        let has_source = op.count(kind) > 0 || kind == Attribute && op.count(Derived) > 0;
        let found = op.builtin_trait(name).filter(|_| has_builder && !has_source)?;
        Some((found, format!("its first {}, but it has none", kind.noun())))
    };
    let from_property = || {
        let rejects = release.has(release::REJECTS_RESULT_TYPES_FROM_PROPERTIES);
        op.deduced_result_types().filter(|_| rejects)?.into_iter().find_map(|(name, found)| {
            let source = op.members.named(name).filter(|it| it.kind == Property)?;
            Some((found, format!("{source}, but a property has no type")))
        })
    };
    let (found, source) = missing_source("SameOperandsAndResultType", Operand)
        .filter(|_| op.count(OpResult) > 0)
        .or_else(|| missing_source("FirstAttrDerivedResultType", Attribute))
        .or_else(from_property)?;
    let message =
        format!("`{}` takes the result type of `{}` from {source}", found.record, op.record);
    Some(Finding::new(MlirCode::ResultTypeSource, found.place(), message))
}
