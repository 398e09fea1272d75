//! The values that a table's entries give to one of its fields.

use records::{Bit, Finding, Record, Records, Value};

use crate::llvm::tables::TableCode;
use crate::llvm::tables::entries::{Entries, FieldName};
use crate::{Checked, ReadError, Version, error_free};

pub(super) struct Column<'w> {
    pub(super) name: &'w str,
    pub(super) ty: ColumnType,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ColumnType {
    Text,
    Bit,
    Bits(usize),
    Instruction,
    Intrinsic,
    Enumerator,
    /// A list, which a release newer than those that we know may be able to write.
    Unknown,
}

impl ColumnType {
    fn of(value: Value<'_>, version: Version) -> Option<ColumnType> {
        Some(match value {
            Value::Str(_) => ColumnType::Text,
            Value::Bit(_) => ColumnType::Bit,
            Value::Bits(bits) => ColumnType::Bits(bits.len()),
            Value::Record(record) if record.is_a("Instruction") => ColumnType::Instruction,
            Value::Record(record) if record.is_a("Intrinsic") => ColumnType::Intrinsic,
            Value::List(_) if version > Version::Llvm22 => ColumnType::Unknown,
            _ => return None,
        })
    }

    fn agrees_with(self, other: ColumnType) -> bool {
        let is_one_bit = |ty| matches!(ty, ColumnType::Bit | ColumnType::Bits(1));
        self == other || is_one_bit(self) && is_one_bit(other)
    }
}

impl<'w> Column<'w> {
    /// `enumerated` is the class whose records the field's `GenericEnum` lists.
    pub(super) fn read(
        entries: &Entries<'w>,
        name: FieldName<'w>,
        enumerated: Option<&str>,
        version: Version,
    ) -> Checked<Column<'w>> {
        let mut first: Option<(Record<'w>, ColumnType)> = None;
        for &entry in &entries.records {
            let value = entries.value(entry, &name)?;
            if !is_complete(value) {
                return Err(unset(entry, &name, value).into());
            }
            value.as_record().map(error_free).transpose()?;
            let ty = match enumerated {
                Some(class) => check_enumerator(entry, &name, value, class)?,
                None => ColumnType::of(value, version).ok_or_else(|| unfit(entry, &name, value))?,
            };
            let (other, expected) = *first.get_or_insert((entry, ty));
            if !ty.agrees_with(expected) {
                return Err(mixed(entry, other, &name).into());
            }
        }
        Ok(Column { name: name.text, ty: first.ok_or(ReadError::Inherited)?.1 })
    }
}

/// The class that the table's `TypeOf_<field>` enumerates, if it names a `GenericEnum`.
pub(super) fn enumeration<'w>(
    records: Records<'w>,
    table: Record<'w>,
    field: &str,
) -> Checked<Option<&'w str>> {
    let setting = format!("TypeOf_{field}");
    let value = match table.value(&setting) {
        None | Some(Value::Str("code")) => return Ok(None),
        Some(value) => value,
    };
    match value.as_str().and_then(|name| records.def(name)).map(error_free).transpose()? {
        Some(named) if named.is_a("GenericEnum") => {
            let class = named.str("FilterClass").filter(|class| records.class(class).is_some());
            class.map(Some).ok_or(ReadError::Inherited)
        }
        None if !records.is_complete() => Err(ReadError::Inherited),
        _ => {
            let message = format!(
                "`{setting}` of `{table}` is `{value}`; expected a string with the name of a \
                 `GenericEnum`, or `\"code\"`"
            );
            let place = table.place().field(&setting);
            Err(Finding::new(TableCode::InvalidColumnType, place, message).into())
        }
    }
}

fn is_complete(value: Value<'_>) -> bool {
    match value {
        Value::Unset | Value::Open(_) => false,
        Value::Bits(bits) => bits.iter().all(|bit| matches!(bit, Bit::Known(_))),
        _ => true,
    }
}

fn check_enumerator(
    entry: Record<'_>,
    name: &FieldName<'_>,
    value: Value<'_>,
    class: &str,
) -> Checked<ColumnType> {
    let expected = || format!("a record of class `{class}`, which its `GenericEnum` lists");
    match value {
        Value::Record(record) if record.is_a(class) => Ok(ColumnType::Enumerator),
        Value::Record(record) => {
            let message =
                format!("`{}` of `{entry}` is `{record}`; expected {}", name.text, expected());
            let place = entry.place().field(name.text);
            Err(Finding::new(TableCode::InvalidColumnType, place, message).into())
        }
        _ => Err(wrong_type(entry, name, &expected()).into()),
    }
}

fn unset(entry: Record<'_>, name: &FieldName<'_>, value: Value<'_>) -> Finding {
    let is_known = |bit| matches!(bit, Bit::Known(_));
    let bits = value.as_bits().filter(|bits| bits.iter().any(is_known));
    let part = match bits.and_then(|bits| bits.iter().position(|bit| !is_known(bit))) {
        Some(index) => format!("bit {index} of "),
        None => String::new(),
    };
    let message = format!("{part}`{}` of `{entry}` is not set; its table needs a value", name.text);
    Finding::new(TableCode::UnsetTableField, entry.place().field(name.text), message)
        .with_note(name.place.clone(), "the table takes the field here")
}

fn unfit(entry: Record<'_>, name: &FieldName<'_>, value: Value<'_>) -> Finding {
    let expected = match value {
        Value::Int(_) => "a width, as in `bits<32>`".to_owned(),
        Value::Record(_) => format!(
            "an instruction, an intrinsic, or a `TypeOf_{}` that names a `GenericEnum`",
            name.text
        ),
        _ => "`bit`, `bits`, `string` or a record".to_owned(),
    };
    wrong_type(entry, name, &expected)
}

pub(super) fn wrong_type(entry: Record<'_>, name: &FieldName<'_>, expected: &str) -> Finding {
    let (field, declared) = (name.text, entry.field_type(name.text).unwrap_or_default());
    let message = format!("the field `{field}` has type `{declared}`; expected {expected}");
    Finding::new(TableCode::InvalidColumnType, name.place.clone(), message)
        .with_note(entry.place().field(field), format!("`{entry}` gets its value here"))
}

fn mixed(entry: Record<'_>, other: Record<'_>, name: &FieldName<'_>) -> Finding {
    let field = name.text;
    let describe = |record: Record<'_>| match record.record(field) {
        Some(value) => value.label(),
        None => record.field_type(field).unwrap_or_default(),
    };
    let message = format!(
        "`{field}` is `{}` in `{entry}`, but `{}` in `{other}`; a table needs one type for both",
        describe(entry),
        describe(other),
    );
    Finding::new(TableCode::InvalidColumnType, entry.place().field(field), message)
        .with_note(other.place().field(field), format!("`{other}` gets its value here"))
        .with_note(name.place.clone(), "the table takes the field here")
}
