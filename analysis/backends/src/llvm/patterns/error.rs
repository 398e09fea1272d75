//! Why inference fails on a record.

use records::{Field, FieldKind, Finding, Place, Record, RecordId, Value};

use super::PatternCode;

pub(super) type Fallible<T = ()> = Result<T, InferError>;

pub(super) enum InferError {
    Own(Box<Finding>),
    /// The record uses something that has its own error.
    Inherited,
    /// No type is left for some value. `explain` makes the finding, in a second run.
    Conflict,
}

impl From<Finding> for InferError {
    fn from(finding: Finding) -> InferError {
        InferError::Own(Box::new(finding))
    }
}

/// A definition that is involved in an error. If most of its users fail, it is the likelier cause.
pub(super) struct PossibleCause {
    pub(super) record: RecordId,
    pub(super) place: Place,
}

/// Reads a field that instruction selection cannot do without.
pub(super) fn require<K: FieldKind>(record: Record<'_>, field: Field<K>) -> Fallible<K::Value<'_>> {
    require_as(record, field, K::read)
}

/// For a field that only some releases have.
pub(super) fn require_if_present<K: Copy>(record: Record<'_>, field: Field<K>) -> Fallible {
    match record.value(field) {
        Some(Value::Unset) => require_as(record, field, |_| None),
        _ => Ok(()),
    }
}

pub(super) fn require_as<'w, K: Copy, T>(
    record: Record<'w>,
    field: Field<K>,
    read: impl Fn(Value<'w>) -> Option<T>,
) -> Fallible<T> {
    let value = record.value(field).filter(|_| !record.is_broken()).ok_or(InferError::Inherited)?;
    read(value).ok_or_else(|| {
        let lack = if value.is_unset() { "has no value" } else { "is not fully known" };
        let message = format!("`{field}` of `{record}` {lack}, but instruction selection needs it");
        Finding::new(PatternCode::UnsetPatternField, record.place().field(field), message).into()
    })
}
