//! The names in the strings of mappings, searchable tables and automata.

use records::{ClassName, FieldName, Place, Record, Records, Value};

use super::{Lookup, count_with_field};
use crate::schema::td;

/// A table has a field of this name for each column whose type it states.
const TYPE_OF: &str = "TypeOf_";

/// A class whose records describe a table.
struct Table {
    class: ClassName<'static>,
    /// The field that names the class of its rows. Without one, the record is a row itself.
    rows: Option<FieldName<'static>>,
    /// The fields that name fields of the rows.
    columns: &'static [FieldName<'static>],
}

const FILTER_CLASS: Option<FieldName<'_>> = Some(td::GenericTable::FilterClass.name());

const TABLES: &[Table] = &[
    Table {
        class: td::InstrMapping,
        rows: FILTER_CLASS,
        columns: crate::fields![td::InstrMapping: RowFields, ColFields],
    },
    Table {
        class: td::GenericEnum,
        rows: FILTER_CLASS,
        columns: crate::fields![td::GenericEnum: NameField, ValueField],
    },
    Table {
        class: td::GenericTable,
        rows: FILTER_CLASS,
        columns: crate::fields![td::GenericTable: Fields, PrimaryKey, FilterClassField],
    },
    Table {
        class: td::SearchIndex,
        rows: FILTER_CLASS,
        columns: crate::fields![td::SearchIndex: Key],
    },
    Table {
        class: td::SearchableTable,
        rows: None,
        columns: crate::fields![td::SearchableTable: SearchableFields, EnumNameField, EnumValueField],
    },
    Table {
        class: ClassName("GenericAutomaton"),
        rows: Some(FieldName("TransitionClass")),
        columns: &[FieldName("SymbolFields")],
    },
];

pub(super) fn lookups(records: Records<'_>, names: &[&str]) -> Vec<Lookup> {
    let mut all = Vec::new();
    for table in TABLES {
        for record in records.error_free_members(table.class) {
            TableReader { records, names, record, all: &mut all }.read(table);
        }
    }
    all
}

struct TableReader<'a, 'w> {
    records: Records<'w>,
    names: &'a [&'a str],
    record: Record<'w>,
    all: &'a mut Vec<Lookup>,
}

impl<'w> TableReader<'_, 'w> {
    fn read(&mut self, table: &Table) {
        let (records, record) = (self.records, self.record);
        let owner = record.get(td::SearchIndex::Table).filter(|_| table.class == td::SearchIndex);
        let owner = owner.unwrap_or(record);
        let rows = table.rows.and_then(|field| owner.value(field)?.as_str());
        if let Some(field) = table.rows {
            self.strings(field, |name| records.class(ClassName(name)).is_some().into());
        }
        for &field in table.columns {
            self.strings(field, |name| match rows {
                Some(class) => count_with_field(records, class, name),
                None => record.value_id(FieldName(name)).is_some().into(),
            });
        }
        self.column_types(table);
        if let Some(class) = rows.filter(|_| table.class == td::InstrMapping) {
            self.column_values(ClassName(class));
        }
    }

    /// Looks up each string in a field that is one of the names.
    fn strings(&mut self, field: FieldName<'_>, find: impl Fn(&str) -> usize) {
        for (name, place) in strings_in(self.record, field) {
            if self.names.contains(&name) {
                let reader = format!("`{}` of `{}`", field.0, self.record.label());
                self.all
                    .push(Lookup { string: Some(place), ..Lookup::new(name, reader, find(name)) });
            }
        }
    }

    fn column_types(&mut self, table: &Table) {
        let (records, record) = (self.records, self.record);
        for (column, _) in table.columns.iter().flat_map(|&field| strings_in(record, field)) {
            let field = format!("{TYPE_OF}{column}");
            if self.names.contains(&column) || self.names.contains(&&*field) {
                let is_stated = record.value_id(FieldName(&field)).is_some();
                self.all.push(Lookup::new(&field, format!("`{}`", record.label()), is_stated));
            }
        }
        let stated = record.fields().map(|(field, _)| field).filter(|it| it.starts_with(TYPE_OF));
        for field in stated {
            self.strings(FieldName(field), |name| {
                records.def(name).is_some_and(|def| def.is_a(td::GenericEnum)).into()
            });
        }
    }

    /// A column of a mapping may hold records or their names.
    fn column_values(&mut self, rows: ClassName<'_>) {
        let (records, columns) =
            (self.records, strings_in(self.record, td::InstrMapping::ColFields.name()));
        let find = |name: &str| {
            let holds = |row: &Record<'_>| {
                columns.iter().any(|&(column, _)| match row.value(FieldName(column)) {
                    Some(Value::Record(value)) => value.name() == name,
                    value => value.and_then(Value::as_str) == Some(name),
                })
            };
            records.derived_unordered(rows).into_iter().filter(holds).count()
        };
        self.strings(td::InstrMapping::KeyCol.name(), find);
        self.strings(td::InstrMapping::ValueCols.name(), find);
    }
}

/// The string in a field, or those in its lists.
fn strings_in<'w>(record: Record<'w>, field: FieldName<'_>) -> Vec<(&'w str, Place)> {
    let mut pending =
        Vec::from_iter(record.value(field).map(|it| (it, record.place().field(field))));
    let mut found = Vec::new();
    while let Some((value, place)) = pending.pop() {
        match value {
            Value::Str(text) => found.push((text, place)),
            Value::List(list) => {
                pending.extend(list.iter().enumerate().map(|(at, it)| (it, place.element(at))));
            }
            _ => {}
        }
    }
    found
}
