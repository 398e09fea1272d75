//! The values that a table's entries give to one of its fields.

use records::{ClassName, FieldName, Finding, Record, Records, Value};

use crate::llvm::tables::TableCode::*;
use crate::llvm::tables::entries::{Entries, EntryField};
use crate::{Checked, ReadError, error_free, td};

pub(super) struct Column<'w> {
    pub(super) name: FieldName<'w>,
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
}

impl ColumnType {
    fn of(value: Value<'_>) -> Option<ColumnType> {
        Some(match value {
            Value::Str(_) => ColumnType::Text,
            Value::Bit(_) => ColumnType::Bit,
            Value::Bits(bits) => ColumnType::Bits(bits.len()),
            Value::Record(record) if record.is_a(td::Instruction) => ColumnType::Instruction,
            Value::Record(record) if record.is_a(td::Intrinsic) => ColumnType::Intrinsic,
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
        field: EntryField<'w>,
        enumerated: Option<ClassName<'_>>,
    ) -> Checked<Column<'w>> {
        let mut first: Option<(Record<'w>, ColumnType)> = None;
        for &entry in &entries.records {
            let value = entries.value(entry, &field)?;
            if !is_complete(value) {
                return Err(unset(entry, &field, value).into());
            }
            let record = value.as_record().map(error_free).transpose()?;
            let ty = match enumerated {
                Some(class) if record.is_some_and(|it| it.is_a_named(class)) => {
                    ColumnType::Enumerator
                }
                Some(class) => return Err(not_enumerated(entry, &field, class).into()),
                None => {
                    ColumnType::of(value).ok_or_else(|| unsupported_type(entry, &field, value))?
                }
            };
            let (other, expected) = *first.get_or_insert((entry, ty));
            if !ty.agrees_with(expected) {
                return Err(mixed_types(entry, other, &field).into());
            }
        }
        Ok(Column { name: field.name, ty: first.ok_or(ReadError::Inherited)?.1 })
    }
}

/// The class that the table's `TypeOf_<field>` enumerates, if it names a `GenericEnum`.
pub(super) fn enumerated_class<'w>(
    records: Records<'w>,
    table: Record<'w>,
    field: FieldName<'_>,
) -> Checked<Option<ClassName<'w>>> {
    let type_field = FieldName(&format!("TypeOf_{field}"));
    let value = match table.value(type_field) {
        None | Some(Value::Str("code")) => return Ok(None),
        Some(value) => value,
    };
    match value.as_str().and_then(|name| records.def(name)).map(error_free).transpose()? {
        Some(named) if named.is_a(td::GenericEnum) => {
            let class = named.get(td::GenericEnum::FilterClass).map(ClassName);
            class.filter(|&it| records.class(it).is_some()).map(Some).ok_or(ReadError::Inherited)
        }
        None if !records.is_complete() => Err(ReadError::Inherited),
        _ => {
            let message = format!(
                "`{type_field}` of `{table}` is `{value}`; expected a string with the name of a \
                 `GenericEnum`, or `\"code\"`"
            );
            let place = table.place().field(type_field);
            Err(Finding::new(InvalidColumnType, place, message).into())
        }
    }
}

fn is_complete(value: Value<'_>) -> bool {
    match value {
        Value::Unset | Value::Open(_) => false,
        Value::Bits(bits) => bits.iter().all(|bit| bit.known().is_some()),
        _ => true,
    }
}

fn not_enumerated(entry: Record<'_>, field: &EntryField<'_>, class: ClassName<'_>) -> Finding {
    let expected = format!("a record of class `{class}`, which its `GenericEnum` lists");
    let Some(record) = entry.value(field.name).and_then(Value::as_record) else {
        return wrong_type(entry, field, &expected);
    };
    let message = format!("`{}` of `{entry}` is `{record}`; expected {expected}", field.name);
    Finding::new(InvalidColumnType, entry.place().field(field.name), message)
}

fn unset(entry: Record<'_>, field: &EntryField<'_>, value: Value<'_>) -> Finding {
    let bits = value.as_bits().filter(|bits| bits.iter().any(|bit| bit.known().is_some()));
    let index = bits.and_then(|bits| bits.iter().position(|bit| bit.known().is_none()));
    let (part, name) = (index.map(|at| format!("bit {at} of ")).unwrap_or_default(), field.name);
    let message = format!("{part}`{name}` of `{entry}` is not set; its table needs a value");
    Finding::new(UnsetTableField, entry.place().field(name), message)
        .with_note(field.place.clone(), "the table takes the field here")
}

fn unsupported_type(entry: Record<'_>, field: &EntryField<'_>, value: Value<'_>) -> Finding {
    let name = field.name;
    let expected = match value {
        Value::Int(_) => "a width, as in `bits<32>`",
        Value::Record(_) => &format!(
            "an instruction, an intrinsic, or a `TypeOf_{name}` that names a `GenericEnum`"
        ),
        _ => "`bit`, `bits`, `string` or a record",
    };
    wrong_type(entry, field, expected)
}

pub(super) fn wrong_type(entry: Record<'_>, field: &EntryField<'_>, expected: &str) -> Finding {
    let (name, declared) = (field.name, entry.field_type(field.name).unwrap_or_default());
    let message = format!("the field `{name}` has type `{declared}`; expected {expected}");
    Finding::new(InvalidColumnType, field.place.clone(), message)
        .with_note(entry.place().field(name), format!("`{entry}` gets its value here"))
}

fn mixed_types(entry: Record<'_>, other: Record<'_>, field: &EntryField<'_>) -> Finding {
    let name = field.name;
    let [own, first] = [entry, other].map(|record| match record.value(name) {
        Some(Value::Record(value)) => value.label(),
        _ => record.field_type(name).unwrap_or_default(),
    });
    let message = format!(
        "`{name}` is `{own}` in `{entry}`, but `{first}` in `{other}`; a table needs one type for both"
    );
    Finding::new(InvalidColumnType, entry.place().field(name), message)
        .with_note(other.place().field(name), format!("`{other}` gets its value here"))
        .with_note(field.place.clone(), "the table takes the field here")
}
