//! What can be learnt from a pattern's dags without building trees.

use records::{List, Record, Value};
use smallvec::SmallVec;

use super::arena::MAX_NODES;
use crate::td;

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

/// An instruction's own pattern, unless it is empty or disabled.
pub(super) fn enabled_pattern(instruction: Record<'_>) -> Option<List<'_>> {
    let dags = instruction.get(td::Instruction::Pattern)?;
    (!dags.is_empty() && !dags.iter().any(mentions_null_frag)).then_some(dags)
}

/// Such a pattern is disabled, whatever else it holds.
pub(super) fn mentions_null_frag(value: Value<'_>) -> bool {
    value.mentions("null_frag", 4 * MAX_NODES)
}
