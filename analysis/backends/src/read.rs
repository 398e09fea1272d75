//! Why a record could not be read, and readers for the fields that it must have.

use records::{Code, Finding, Record, Value};

pub type Checked<T> = Result<T, ReadError>;

#[derive(Clone, Debug)]
pub enum ReadError {
    Own(Box<Finding>),
    /// It depends on something whose fault is reported elsewhere.
    Inherited,
}

impl ReadError {
    pub fn into_finding(self) -> Option<Finding> {
        match self {
            ReadError::Own(finding) => Some(*finding),
            ReadError::Inherited => None,
        }
    }
}

impl From<Finding> for ReadError {
    fn from(finding: Finding) -> ReadError {
        ReadError::Own(Box::new(finding))
    }
}

pub fn error_free(record: Record<'_>) -> Checked<Record<'_>> {
    if record.is_broken() { Err(ReadError::Inherited) } else { Ok(record) }
}

/// Reads a field with one of `Value`'s `as_…` methods. `code` is for a field with no value.
pub(crate) fn required<'w, T>(
    record: Record<'w>,
    field: &str,
    code: impl Into<Code>,
    read: impl FnOnce(Value<'w>) -> Option<T>,
) -> Checked<T> {
    // A field that is absent or of another type comes from headers that we do not know.
    match record.value(field).ok_or(ReadError::Inherited)? {
        Value::Unset | Value::Open(_) => Err(unset(record, field, code).into()),
        value => read(value).ok_or(ReadError::Inherited),
    }
}

/// The records in a list field, all of them sound.
pub fn required_records<'w>(
    record: Record<'w>,
    field: &str,
    code: impl Into<Code> + Copy,
) -> Checked<Vec<Record<'w>>> {
    let elements = required(record, field, code, Value::as_list)?.iter().enumerate();
    elements
        .map(|(index, element)| match element {
            Value::Record(element) => error_free(element),
            _ => Err(unset_element(record, field, index, code).into()),
        })
        .collect()
}

/// A finding for each of `fields` that the record has, but without a value or with a `?` in its list.
pub fn unset_fields(
    record: Record<'_>,
    fields: &[&str],
    code: impl Into<Code> + Copy,
) -> Vec<Finding> {
    let findings = record.lacking_fields().filter_map(|(field, value)| match value {
        Value::Unset | Value::Open(_) => {
            fields.contains(&field).then(|| unset(record, field, code))
        }
        Value::List(list) => {
            let index = list.iter().position(Value::is_unset)?;
            fields.contains(&field).then(|| unset_element(record, field, index, code))
        }
        _ => None,
    });
    findings.collect()
}

fn unset(record: Record<'_>, field: &str, code: impl Into<Code>) -> Finding {
    let expected = match (field, record.field_type(field).as_deref()) {
        ("OutOperandList", _) => "a list of outputs, if only `(outs)`".to_owned(),
        ("InOperandList", _) => "a list of inputs, if only `(ins)`".to_owned(),
        (_, Some("bit")) => "`true` or `false`".to_owned(),
        (_, Some(declared)) => format!("a value of type `{declared}`"),
        (_, None) => "a value".to_owned(),
    };
    let message = format!("`{field}` of `{record}` is not set; expected {expected}");
    Finding::new(code, record.place().field(field), message)
}

fn unset_element(record: Record<'_>, field: &str, index: usize, code: impl Into<Code>) -> Finding {
    let message = format!("`{field}` of `{record}` holds a `?`; every element needs a value");
    Finding::new(code, record.place().field(field).element(index), message)
}
