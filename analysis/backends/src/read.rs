//! Why a record could not be read, and readers for the fields that it must have.

use records::{Code, Field, FieldKind, FieldName, Finding, Record, Value, kind};

use crate::schema::td;

pub(crate) type Checked<T> = Result<T, ReadError>;

#[derive(Clone, Debug)]
pub(crate) enum ReadError {
    Own(Box<Finding>),
    /// It depends on something whose fault is reported elsewhere.
    Inherited,
}

impl ReadError {
    pub(crate) fn into_finding(self) -> Option<Finding> {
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

pub(crate) fn error_free(record: Record<'_>) -> Checked<Record<'_>> {
    if record.is_broken() { Err(ReadError::Inherited) } else { Ok(record) }
}

/// The findings among these results.
pub(crate) fn findings_of<T>(results: impl IntoIterator<Item = Checked<T>>) -> Vec<Finding> {
    results.into_iter().filter_map(Result::err).filter_map(ReadError::into_finding).collect()
}

/// Reads a field that must have a value. `code` is for one that has none.
pub(crate) fn required<K: FieldKind>(
    record: Record<'_>,
    field: Field<K>,
    code: impl Into<Code>,
) -> Checked<K::Value<'_>> {
    // A field that is absent or of another type comes from headers that we do not know.
    match record.value(field).ok_or(ReadError::Inherited)? {
        Value::Unset | Value::Open(_) => Err(unset(record, field.name(), code).into()),
        value => K::read(value).ok_or(ReadError::Inherited),
    }
}

/// The records in a list field, all of them error-free.
pub(crate) fn required_records(
    record: Record<'_>,
    field: Field<kind::list>,
    code: impl Into<Code> + Copy,
) -> Checked<Vec<Record<'_>>> {
    let elements = required(record, field, code)?.iter().enumerate();
    let read = |(index, element)| match element {
        Value::Record(element) => error_free(element),
        _ => Err(unset_element(record, field.name(), index, code).into()),
    };
    elements.map(read).collect()
}

/// The strings in a list field. Other elements are left out, so positions may shift.
pub(crate) fn strings(record: Record<'_>, field: Field<kind::list>) -> impl Iterator<Item = &str> {
    record.get(field).into_iter().flat_map(|list| list.iter()).filter_map(Value::as_str)
}

/// A finding for each of `fields` that the record has, but without a value or with a `?` in its list.
pub(crate) fn unset_fields(
    record: Record<'_>,
    fields: &[FieldName<'_>],
    code: impl Into<Code> + Copy,
) -> Vec<Finding> {
    let lacking = record.lacking_fields().map(|(field, value)| (FieldName(field), value));
    let findings = lacking.filter(|(field, _)| fields.contains(field)).map(|(field, value)| {
        match value.as_list().and_then(|list| list.iter().position(Value::is_unset)) {
            Some(index) => unset_element(record, field, index, code),
            None => unset(record, field, code),
        }
    });
    findings.collect()
}

/// Fails with the first of [`unset_fields`].
pub(crate) fn require_values(
    record: Record<'_>,
    fields: &[FieldName<'_>],
    code: impl Into<Code> + Copy,
) -> Checked<()> {
    unset_fields(record, fields, code).into_iter().next().map_or(Ok(()), |it| Err(it.into()))
}

fn unset(record: Record<'_>, field: FieldName<'_>, code: impl Into<Code>) -> Finding {
    let expected = match (field, record.field_type(field).as_deref()) {
        (field, _) if field == td::Instruction::OutOperandList.name() => {
            "a list of outputs, if only `(outs)`".to_owned()
        }
        (field, _) if field == td::Instruction::InOperandList.name() => {
            "a list of inputs, if only `(ins)`".to_owned()
        }
        (_, Some("bit")) => "`true` or `false`".to_owned(),
        (_, Some(declared)) => format!("a value of type `{declared}`"),
        (_, None) => "a value".to_owned(),
    };
    let message = format!("`{field}` of `{record}` is not set; expected {expected}");
    Finding::new(code, record.place().field(field), message)
}

fn unset_element(
    record: Record<'_>,
    field: FieldName<'_>,
    index: usize,
    code: impl Into<Code>,
) -> Finding {
    let message = format!("`{field}` of `{record}` holds a `?`; every element needs a value");
    Finding::new(code, record.place().field(field).element(index), message)
}
