//! `InstrMapping`, which relates the instructions that agree in some fields and differ in others.

use std::borrow::Cow;

use records::{Finding, List, Place, Record, Value, ValueId, wording};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::entries::{Entries, FieldName};
use super::{faults, repeats, require_values};
use crate::llvm::Target;
use crate::llvm::tables::TableCode;
use crate::{Checked, ReadError};

pub(super) fn check(cx: &Target<'_>) -> Vec<Finding> {
    cx.each_of("InstrMapping", |cx, record| {
        faults([Mapping::read(cx, record).and_then(|mapping| mapping.check_cells())])
    })
}

struct Mapping<'w> {
    record: Record<'w>,
    entries: Entries<'w>,
    row_fields: Vec<FieldName<'w>>,
    column_fields: Vec<FieldName<'w>>,
    key_column: List<'w>,
    value_columns: Vec<List<'w>>,
}

type Values = SmallVec<[ValueId; 4]>;

/// Where the values of an instruction's `ColFields` put it.
#[derive(Clone, Copy)]
struct Column {
    is_key: bool,
    value_column: Option<usize>,
}

impl<'w> Mapping<'w> {
    fn read(cx: &Target<'w>, record: Record<'w>) -> Checked<Mapping<'w>> {
        require_values(record, &["RowFields", "ColFields", "ValueCols"])?;
        let Some(key_column) = record.list("KeyCol") else {
            return require_values(record, &["KeyCol"]).and(Err(ReadError::Inherited));
        };
        let columns = record.list("ValueCols").ok_or(ReadError::Inherited)?;
        let mapping = Mapping {
            record,
            entries: Entries::filtered_by(cx.records, record)?,
            row_fields: FieldName::list(record, "RowFields"),
            column_fields: FieldName::list(record, "ColFields"),
            key_column,
            value_columns: columns.iter().filter_map(Value::as_list).collect(),
        };
        let place = record.place().field("ValueCols");
        if columns.is_empty() {
            let message = format!("`{record}` has no `ValueCols`; expected at least one column");
            return Err(Finding::new(TableCode::MappingColumnCount, place, message).into());
        }
        for (index, &column) in mapping.value_columns.iter().enumerate() {
            if column.len() != mapping.column_fields.len() {
                return Err(mapping.wrong_length(column, place.element(index)).into());
            }
        }
        Ok(mapping)
    }

    /// A cell matters only in a row that has an instruction in the key column.
    fn check_cells(&self) -> Checked<()> {
        let mut columns: FxHashMap<SmallVec<[Option<ValueId>; 4]>, Column> = FxHashMap::default();
        let mut keys: FxHashMap<Values, Record<'w>> = FxHashMap::default();
        let mut cells: Vec<(Values, usize, Record<'w>)> = Vec::new();
        for &entry in &self.entries.records {
            let row = self.row_of(entry)?;
            let values = self.column_fields.iter().map(|name| entry.value_id(name.text)).collect();
            let column = match columns.get(&values) {
                Some(&known) => known,
                None => *columns.entry(values).or_insert(self.column_of(entry)?),
            };
            if column.is_key {
                keys.entry(row.clone()).or_insert(entry);
            }
            cells.extend(column.value_column.map(|index| (row, index, entry)));
        }
        cells.retain(|(row, ..)| keys.contains_key(row));
        let shared: Vec<_> = repeats(&cells, |(row, column, _)| Some((row, column))).collect();
        let Some(&(&(.., first), &(ref row, column, second))) = shared.first() else {
            return Ok(());
        };
        let mut finding = self.ambiguous(keys[row], [first, second], column);
        // If half of the instructions collide, the mapping is more likely at fault than they.
        if shared.len() > 1 && shared.len() * 2 >= cells.len() {
            let rows = self.record.place().field("RowFields");
            finding.notes.push((finding.place, format!("`{second}` is defined here")));
            finding.place = rows;
        }
        Err(finding.into())
    }

    fn row_of(&self, entry: Record<'w>) -> Checked<Values> {
        let values = self.row_fields.iter().map(|name| {
            entry.value_id(name.text).ok_or_else(|| self.entries.missing_field(entry, name).into())
        });
        values.collect()
    }

    fn column_of(&self, entry: Record<'w>) -> Checked<Column> {
        let is_in = |column: &List<'w>| {
            self.column_fields.iter().zip(column.iter()).all(|(name, wanted)| {
                entry.value(name.text).is_some_and(|value| spelling(value) == spelling(wanted))
            })
        };
        let value_column = self.value_columns.iter().position(is_in);
        Ok(Column { is_key: self.is_key(entry)?, value_column })
    }

    /// The backend stops at the first field that differs, and so never misses a later one.
    fn is_key(&self, entry: Record<'w>) -> Checked<bool> {
        for (index, name) in self.column_fields.iter().enumerate() {
            let value = self.entries.value(entry, name)?;
            let Some(wanted) = self.key_column.get(index) else {
                let place = self.record.place().field("KeyCol");
                return Err(self.wrong_length(self.key_column, place).into());
            };
            if spelling(value) != spelling(wanted) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn wrong_length(&self, column: List<'w>, place: Place) -> Finding {
        let message = format!(
            "this column of `{}` has {}, but `ColFields` names {}; expected one value for each",
            self.record,
            wording::count(column.len(), "value"),
            wording::count(self.column_fields.len(), "field"),
        );
        Finding::new(TableCode::MappingColumnCount, place, message)
            .with_note(self.record.place().field("ColFields"), "the fields are named here")
    }

    fn ambiguous(
        &self,
        key: Record<'w>,
        [first, second]: [Record<'w>; 2],
        column: usize,
    ) -> Finding {
        let fields = self.row_fields.iter().chain(&self.column_fields);
        let values =
            fields.filter_map(|name| Some(format!("{} = {}", name.text, second.value(name.text)?)));
        let mut message =
            format!("`{}` would map `{key}` to both `{first}` and `{second}`", self.record);
        match wording::quoted_list(values, "and") {
            values if values.is_empty() => message += "; it names no field to tell them apart",
            values => message += &format!(", as both have {values}; one of them must differ"),
        }
        Finding::new(TableCode::AmbiguousMapping, second.place(), message)
            .with_note(first.place(), format!("`{first}` is defined here"))
            .with_note(self.record.place().field("ValueCols").element(column), "their column")
    }
}

/// A column gives strings, and a value of any type matches the string that prints it.
fn spelling(value: Value<'_>) -> Cow<'_, str> {
    match value {
        Value::Str(text) => text.into(),
        Value::Record(record) => record.name(),
        value => value.to_string().into(),
    }
}
