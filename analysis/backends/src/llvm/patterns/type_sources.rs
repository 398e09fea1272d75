//! The records that a target's patterns take their types from.

use records::{FieldName, Record, Records, Value};
use rustc_hash::FxHashSet;

use super::operators::has_default;
use super::scan::{enabled_pattern, mentions_null_frag, records_in};
use crate::td;

/// The fields through which a record in a pattern gets its types.
#[rustfmt::skip]
const TYPING_FIELDS: &[FieldName<'_>] = &[
    td::Instruction::OutOperandList.name(), td::Instruction::InOperandList.name(),
    td::Operand::Type.name(), td::RegisterOperand::RegClass.name(), td::ComplexPattern::Ty.name(),
];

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
