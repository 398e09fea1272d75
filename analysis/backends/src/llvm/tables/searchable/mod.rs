//! Searchable tables, with their enumerations and indices.

mod columns;

use records::{Class, Finding, Record, Records, Value, in_parallel, wording};
use rustc_hash::FxHashSet;

use self::columns::{Column, ColumnType};
use super::entries::{Entries, FieldName};
use super::{distinct, faults, require_values};
use crate::llvm::tables::TableCode;
use crate::{Checked, Context, Generator, ReadError, Version};

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let records = cx.records;
    let Some(class) = records.class("GenericTable").filter(|class| class.has_field("PrimaryKey"))
    else {
        return Vec::new();
    };
    if !cx.runs(Generator::SearchableTables) {
        return Vec::new();
    }
    let reader = Reader {
        records,
        version: Version::of(records),
        has_bit_keys: class.has_field("FilterClassField"),
    };
    let enumerations = records.error_free_members("GenericEnum").into_iter();
    let mut findings = faults(enumerations.map(|record| {
        let entries = Entries::filtered_by(records, record)?;
        let field = |name| FieldName::single(record, name);
        reader.check_enumeration(&entries, field("NameField"), field("ValueField"))
    }));

    let indices = records.error_free_members("SearchIndex");
    findings.extend(faults(indices.iter().map(|&index| require_values(index, &["Table", "Key"]))));
    let tables = records.error_free_members("GenericTable");
    let found = in_parallel(&tables, |&table| {
        cx.check_cancelled();
        reader.check_table(table, &indices)
    });
    findings.extend(found.concat());
    let classes = table_classes(records).into_iter();
    findings.extend(faults(classes.map(|class| reader.check_table_class(class))));

    // Several tables often share their entries.
    distinct(findings)
}

/// In the older style, each class that derives from `SearchableTable` alone is a table.
fn table_classes(records: Records<'_>) -> Vec<Class<'_>> {
    let mut seen = FxHashSet::default();
    let entries = records.error_free_members("SearchableTable").into_iter();
    let classes = entries.flat_map(Record::superclasses).filter(|class| seen.insert(class.name()));
    classes.filter(|class| class.parents().map(Class::name).eq(["SearchableTable"])).collect()
}

struct Reader<'w> {
    records: Records<'w>,
    version: Version,
    has_bit_keys: bool,
}

struct Key<'w> {
    fields: Vec<FieldName<'w>>,
    is_primary: bool,
    has_early_out: bool,
}

impl<'w> Reader<'w> {
    fn check_enumeration(
        &self,
        entries: &Entries<'w>,
        name: Option<FieldName<'w>>,
        value: Option<FieldName<'w>>,
    ) -> Checked<()> {
        for &entry in &entries.records {
            if let Some(name) = &name
                && entries.value(entry, name)?.as_str().is_none()
            {
                require_values(entry, &[name.text])?;
                return Err(columns::wrong_type(entry, name, "a string").into());
            }
            // From LLVM 21 on, a release build makes up a number where there is none.
            if let Some(value) = &value
                && matches!(entries.value(entry, value)?, Value::Str(_) | Value::Record(_))
                && self.version < Version::Llvm21
            {
                return Err(columns::wrong_type(entry, value, "a number").into());
            }
        }
        Ok(())
    }

    fn check_table(&self, table: Record<'w>, indices: &[Record<'w>]) -> Vec<Finding> {
        let columns = match self.columns(table) {
            Ok(columns) => columns,
            Err(fault) => return Vec::from_iter(fault.into_finding()),
        };
        let key = |owner: Record<'w>, field, early_out| {
            let has_early_out = owner.flag(early_out) == Some(true);
            let fields = FieldName::list(owner, field);
            if has_early_out && owner.list(field).is_some_and(|key| key.is_empty()) {
                let message = format!("`{owner}` sets `{early_out}`, so its key needs a field");
                let place = owner.place().field(field);
                return Err(Finding::new(TableCode::InvalidTableKey, place, message).into());
            }
            self.check_key(&Key { fields, is_primary: owner == table, has_early_out }, &columns)
        };
        let primary = table.list("PrimaryKey").map(|_| {
            require_values(table, &["PrimaryKey", "PrimaryKeyName"])?;
            key(table, "PrimaryKey", "PrimaryKeyEarlyOut")
        });
        let indices = indices.iter().filter(|index| index.record("Table") == Some(table));
        faults(primary.into_iter().chain(indices.map(|&index| key(index, "Key", "EarlyOut"))))
    }

    fn columns(&self, table: Record<'w>) -> Checked<Vec<Column<'w>>> {
        require_values(table, &["Fields"])?;
        let mut entries = Entries::filtered_by(self.records, table)?;
        let filter = FieldName::single(table, "FilterClassField");
        if let Some(filter) = &filter {
            entries.records = chosen(&entries, filter)?;
        }
        if entries.records.is_empty() {
            if !self.records.is_complete() {
                return Err(ReadError::Inherited);
            }
            let lack = filter.map_or_else(|| "is defined".into(), |f| format!("sets `{}`", f.text));
            let class = entries.class;
            let message = format!("`{table}` has no entries, as no record of `{class}` {lack}");
            return Err(Finding::new(TableCode::EmptyTable, table.place(), message).into());
        }
        let columns = FieldName::list(table, "Fields").into_iter().map(|name| {
            let enumeration = columns::enumeration(self.records, table, name.text)?;
            Column::read(&entries, name, enumeration, self.version)
        });
        columns.collect()
    }

    fn check_table_class(&self, class: Class<'w>) -> Checked<()> {
        let entries = Entries::of_class(self.records, class.name());
        // The settings are the class's, and any entry leads to where they are written.
        let &sample = entries.records.first().ok_or(ReadError::Inherited)?;
        require_values(sample, &["SearchableFields"])?;
        if let Some(name) = FieldName::single(sample, "EnumNameField") {
            let value = FieldName::single(sample, "EnumValueField");
            self.check_enumeration(&entries, Some(name), value)?;
        }
        let base = self.records.class("SearchableTable").ok_or(ReadError::Inherited)?;
        let fields = sample.fields().map(|(name, _)| name);
        let columns = fields.filter(|name| class.has_field(name) && !base.has_field(name));
        let columns = columns.map(|text| {
            let name = FieldName { text, place: sample.place().field(text) };
            Column::read(&entries, name, None, self.version)
        });
        let columns = columns.collect::<Checked<Vec<_>>>()?;
        let fields = FieldName::list(sample, "SearchableFields");
        self.check_key(&Key { fields, is_primary: false, has_early_out: false }, &columns)
    }

    fn check_key(&self, key: &Key<'w>, columns: &[Column<'w>]) -> Checked<()> {
        for (position, name) in key.fields.iter().enumerate() {
            let column = columns.iter().find(|column| column.name == name.text);
            let problem = match column.map(|column| column.ty) {
                None => {
                    let names = columns.iter().map(|column| column.name);
                    format!(
                        "is not in the table, which has {}",
                        wording::counted_list(names, "field")
                    )
                }
                Some(ColumnType::Text) if key.is_primary && self.version <= Version::Llvm22 => {
                    "is a string, which only a `SearchIndex` can look up".to_owned()
                }
                Some(ColumnType::Text) if key.has_early_out && position == 0 => {
                    "is a string, so it cannot come first in a key with an early out".to_owned()
                }
                Some(ColumnType::Bits(width @ 65..)) => {
                    format!("has {width} bits; a key can have at most 64")
                }
                Some(ColumnType::Bit) if !self.has_bit_keys => {
                    "is a `bit`; declare it as `bits<1>`".to_owned()
                }
                Some(_) => continue,
            };
            let message = format!("the key `{}` {problem}", name.text);
            return Err(
                Finding::new(TableCode::InvalidTableKey, name.place.clone(), message).into()
            );
        }
        Ok(())
    }
}

/// The entries whose `filter` is true.
fn chosen<'w>(entries: &Entries<'w>, filter: &FieldName<'w>) -> Checked<Vec<Record<'w>>> {
    let mut chosen = Vec::new();
    for &entry in &entries.records {
        match entries.value(entry, filter)? {
            Value::Bit(is_set) => chosen.extend(is_set.then_some(entry)),
            _ => {
                require_values(entry, &[filter.text])?;
                return Err(columns::wrong_type(entry, filter, "a `bit`").into());
            }
        }
    }
    Ok(chosen)
}
