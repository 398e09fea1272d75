//! What can be learnt from a pattern's dags without building trees.

use records::{FieldName, List, Record, Records, Value};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::arena::MAX_NODES;
use super::operators::has_default;
use crate::td;

/// The fields through which a record in a pattern gets its types.
#[rustfmt::skip]
const TYPING_FIELDS: &[FieldName<'_>] = &[
    td::Instruction::OutOperandList.name(), td::Instruction::InOperandList.name(),
    td::Operand::Type.name(), td::RegisterOperand::RegClass.name(), td::ComplexPattern::Ty.name(),
];

/// The records in a value, operators included. Stops early in a value that is too large to read.
pub(super) fn records_in(value: Value<'_>) -> impl Iterator<Item = Record<'_>> {
    let mut pending: SmallVec<[Value<'_>; 16]> = smallvec::smallvec![value];
    let values = std::iter::from_fn(move || {
        let value = pending.pop()?;
        match value {
            Value::List(list) => pending.extend(list.iter().rev()),
            Value::Dag(dag) => {
                pending.extend(dag.arguments().rev().map(|argument| argument.value));
                pending.push(dag.operator());
            }
            _ => {}
        }
        Some(value)
    });
    values.take(3 * MAX_NODES).filter_map(Value::as_record)
}

/// The types and classes that patterns, fragments and nodes surely take types from, among other
/// records. This reads every pattern, so ask only when the answer decides on a finding.
pub(super) fn type_sources(records: Records<'_>) -> FxHashSet<Record<'_>> {
    let members = |class| records.error_free_members(class).into_iter();
    let (mut trees, mut pending) = (Vec::new(), Vec::new());
    for pattern in members(td::Pattern) {
        let source = pattern.value(td::Pattern::PatternToMatch);
        if !source.is_some_and(mentions_null_frag) {
            trees.extend(source.into_iter().chain(pattern.value(td::Pattern::ResultInstrs)));
        }
    }
    for instruction in members(td::Instruction) {
        if let Some(dags) = enabled_pattern(instruction) {
            trees.push(Value::List(dags));
            pending.push(instruction);
        }
    }
    trees.extend(members(td::PatFrags).filter_map(|it| it.value(td::PatFrags::Fragments)));
    pending.extend(trees.into_iter().flat_map(records_in));
    let profiles = members(td::SDNode).filter_map(|it| it.get(td::SDNode::TypeProfile));
    let constraints = profiles.flat_map(|it| it.records(td::SDTypeProfile::Constraints));
    pending.extend(constraints.filter_map(|it| it.get(td::SDTCisVT::VT)));

    let mut sources = FxHashSet::default();
    while let Some(record) = pending.pop() {
        let has_parts = record.get(td::Operand::MIOperandInfo).is_some_and(|it| !it.is_empty());
        if sources.insert(record) && !has_parts && !has_default(record) {
            let values = TYPING_FIELDS.iter().filter_map(|&field| record.value(field));
            pending.extend(values.flat_map(records_in));
        }
    }
    sources
}

/// An instruction's own pattern, unless it is empty or disabled.
pub(super) fn enabled_pattern(instruction: Record<'_>) -> Option<List<'_>> {
    let dags = instruction.get(td::Instruction::Pattern)?;
    (!dags.is_empty() && !dags.iter().any(mentions_null_frag)).then_some(dags)
}

/// Such a pattern is disabled, whatever else it holds.
pub(super) fn mentions_null_frag(value: Value<'_>) -> bool {
    records_in(value).any(|record| record.given_name() == "null_frag")
}
