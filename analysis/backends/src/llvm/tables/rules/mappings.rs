//! `InstrMapping`, which relates the instructions that agree in some fields and differ in others.

use std::borrow::Cow;

use records::{Finding, List, Place, Record, Value, ValueId, wording};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::llvm::Target;
use crate::llvm::tables::TableCode::*;
use crate::llvm::tables::entries::{Entries, EntryField};
use crate::td::InstrMapping::{ColFields, KeyCol, RowFields, ValueCols};
use crate::{Checked, ReadError, fields, findings_of, repeats, require_values, required, td};

pub(super) fn check<'w>(target: &Target<'w>, record: Record<'w>) -> Vec<Finding> {
    findings_of([InstrMapping::read(target, record).and_then(|mapping| mapping.check_cells())])
}

struct InstrMapping<'w> {
    record: Record<'w>,
    entries: Entries<'w>,
    row_fields: Vec<EntryField<'w>>,
    column_fields: Vec<EntryField<'w>>,
    key_column: List<'w>,
    value_columns: Vec<List<'w>>,
}

type RowKey = SmallVec<[ValueId; 4]>;

/// The columns that an instruction's values of `ColFields` match.
#[derive(Clone, Copy)]
struct ColumnMatch {
    is_key: bool,
    value_column: Option<usize>,
}

impl<'w> InstrMapping<'w> {
    fn read(target: &Target<'w>, record: Record<'w>) -> Checked<InstrMapping<'w>> {
        let lists = fields![td::InstrMapping: RowFields, ColFields, ValueCols];
        require_values(record, lists, UnsetTableField)?;
        let key_column = required(record, KeyCol, UnsetTableField)?;
        let columns = record.get(ValueCols).ok_or(ReadError::Inherited)?;
        let mapping = InstrMapping {
            record,
            entries: Entries::filtered_by(target.records, record)?,
            row_fields: EntryField::listed_in(record, RowFields),
            column_fields: EntryField::listed_in(record, ColFields),
            key_column,
            value_columns: columns.iter().filter_map(Value::as_list).collect(),
        };
        let place = record.place().field(ValueCols);
        if columns.is_empty() {
            let message = format!("`{record}` has no `ValueCols`; expected at least one column");
            return Err(Finding::new(MappingColumnCount, place, message).into());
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
        let mut columns = FxHashMap::<SmallVec<[_; 4]>, ColumnMatch>::default();
        let mut keys: FxHashMap<RowKey, Record<'w>> = FxHashMap::default();
        let mut cells: Vec<(RowKey, usize, Record<'w>)> = Vec::new();
        for &entry in &self.entries.records {
            let row = self.row_of(entry)?;
            let values = self.column_fields.iter().map(|it| entry.value_id(it.name)).collect();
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
        // If half of the instructions collide, the mistake is more likely in the mapping.
        if shared.len() > 1 && shared.len() * 2 >= cells.len() {
            finding.notes.push((finding.place, format!("`{second}` is defined here")));
            finding.place = self.record.place().field(RowFields);
        }
        Err(finding.into())
    }

    fn row_of(&self, entry: Record<'w>) -> Checked<RowKey> {
        let missing = |field| self.entries.missing_field(entry, field).into();
        self.row_fields
            .iter()
            .map(|it| entry.value_id(it.name).ok_or_else(|| missing(it)))
            .collect()
    }

    fn column_of(&self, entry: Record<'w>) -> Checked<ColumnMatch> {
        let is_in = |column: &List<'w>| {
            self.column_fields.iter().zip(column.iter()).all(|(field, expected)| {
                entry.value(field.name).is_some_and(|value| spelling(value) == spelling(expected))
            })
        };
        let value_column = self.value_columns.iter().position(is_in);
        Ok(ColumnMatch { is_key: self.is_key(entry)?, value_column })
    }

    /// The backend stops at the first field that differs, so a later one may be missing.
    fn is_key(&self, entry: Record<'w>) -> Checked<bool> {
        for (index, field) in self.column_fields.iter().enumerate() {
            let value = self.entries.value(entry, field)?;
            let Some(expected) = self.key_column.get(index) else {
                let place = self.record.place().field(KeyCol);
                return Err(self.wrong_length(self.key_column, place).into());
            };
            if spelling(value) != spelling(expected) {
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
        Finding::new(MappingColumnCount, place, message)
            .with_note(self.record.place().field(ColFields), "the fields are named here")
    }

    fn ambiguous(&self, key: Record<'w>, pair: [Record<'w>; 2], column: usize) -> Finding {
        let [first, second] = pair;
        let names = self.row_fields.iter().chain(&self.column_fields).map(|field| field.name);
        let values = names.filter_map(|name| Some(format!("{name} = {}", second.value(name)?)));
        let mut message =
            format!("`{}` would map `{key}` to both `{first}` and `{second}`", self.record);
        match wording::quoted_list(values, "and") {
            values if values.is_empty() => message += "; it names no field to tell them apart",
            values => message += &format!(", as both have {values}; one of them must differ"),
        }
        Finding::new(AmbiguousMapping, second.place(), message)
            .with_note(first.place(), format!("`{first}` is defined here"))
            .with_note(self.record.place().field(ValueCols).element(column), "their column")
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
