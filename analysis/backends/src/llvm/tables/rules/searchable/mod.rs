//! Searchable tables, with their enumerations and indices.

mod columns;
mod sparse;

use records::{Class, ClassName, FieldName, Finding, Record, Value, in_parallel, wording};
use rustc_hash::FxHashSet;

use self::columns::{Column, ColumnType};
use crate::llvm::Target;
use crate::llvm::tables::TableCode::*;
use crate::llvm::tables::entries::{Entries, EntryField};
use crate::td::GenericTable::{FilterClassField, PrimaryKey, PrimaryKeyEarlyOut};
use crate::td::SearchableTable::{EnumNameField, EnumValueField, SearchableFields};
use crate::td::{GenericEnum, GenericTable, SearchIndex};
use crate::{
    Checked, Context, ReadError, distinct, fields, findings_of, release, require_values, td,
};

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let records = cx.records;
    if !records.class(GenericTable).is_some_and(|class| class.has_field(PrimaryKey)) {
        return Vec::new();
    }
    let enumerations = records.error_free_members(GenericEnum).into_iter();
    let mut findings = findings_of(enumerations.map(|record| {
        let entries = Entries::filtered_by(records, record)?;
        let name = EntryField::named_by(record, GenericEnum::NameField);
        check_enumeration(cx, &entries, name, EntryField::named_by(record, GenericEnum::ValueField))
    }));

    let indices = records.error_free_members(SearchIndex);
    let required = fields![td::SearchIndex: Table, Key];
    let complete = indices.iter().map(|&index| require_values(index, required, UnsetTableField));
    findings.extend(findings_of(complete));
    let tables = records.error_free_members(GenericTable);
    findings.extend(in_parallel(&tables, |&table| check_table(cx, table, &indices)).concat());
    let classes = table_classes(cx).into_iter();
    findings.extend(findings_of(classes.map(|class| check_table_class(cx, class))));

    // Several tables often share their entries.
    distinct(findings)
}

fn check_enumeration<'w>(
    cx: &Context<'w>,
    entries: &Entries<'w>,
    name: Option<EntryField<'w>>,
    value: Option<EntryField<'w>>,
) -> Checked<()> {
    for &entry in &entries.records {
        if let Some(name) = &name
            && entries.value(entry, name)?.as_str().is_none()
        {
            require_values(entry, &[name.name], UnsetTableField)?;
            return Err(columns::wrong_type(entry, name, "a string").into());
        }
        if let Some(value) = &value
            && matches!(entries.value(entry, value)?, Value::Str(_) | Value::Record(_))
            && cx.release().has(release::ENUM_VALUES_MUST_BE_NUMBERS)
        {
            return Err(columns::wrong_type(entry, value, "a number").into());
        }
    }
    Ok(())
}

fn check_table<'w>(cx: &Context<'w>, table: Record<'w>, indices: &[Record<'w>]) -> Vec<Finding> {
    cx.check_cancelled();
    let (entries, columns) = match read_table(cx, table) {
        Ok(read) => read,
        Err(error) => return Vec::from_iter(error.into_finding()),
    };
    let key = |owner: Record<'w>, field, early_out| {
        let has_early_out = owner.get(early_out) == Some(true);
        let fields = EntryField::listed_in(owner, field);
        if has_early_out && owner.get(field).is_some_and(|key| key.is_empty()) {
            let message = format!("`{owner}` sets `{early_out}`, so its key needs a field");
            return Err(Finding::new(InvalidTableKey, owner.place().field(field), message).into());
        }
        check_key(cx, &TableKey { fields, is_primary: owner == table, has_early_out }, &columns)
    };
    let primary = table.get(PrimaryKey).map(|_| {
        let required = fields![td::GenericTable: PrimaryKey, PrimaryKeyName, DisallowSparseTable];
        require_values(table, required, UnsetTableField)?;
        key(table, PrimaryKey, PrimaryKeyEarlyOut)?;
        sparse::check(cx.records, table, &entries, &columns)
    });
    let indices = indices.iter().filter(|index| index.get(SearchIndex::Table) == Some(table));
    let secondary = indices.map(|&index| key(index, SearchIndex::Key, SearchIndex::EarlyOut));
    findings_of(primary.into_iter().chain(secondary))
}

fn read_table<'w>(cx: &Context<'w>, table: Record<'w>) -> Checked<(Entries<'w>, Vec<Column<'w>>)> {
    require_values(table, fields![td::GenericTable: Fields], UnsetTableField)?;
    let mut entries = Entries::filtered_by(cx.records, table)?;
    let filter = EntryField::named_by(table, FilterClassField);
    if let Some(filter) = &filter {
        entries.records = selected(&entries, filter)?;
    }
    if entries.records.is_empty() {
        if !cx.records.is_complete() {
            return Err(ReadError::Inherited);
        }
        let lack = filter.map_or_else(|| "is defined".into(), |it| format!("sets `{}`", it.name));
        let class = entries.class;
        let message = format!("`{table}` has no entries, as no record of `{class}` {lack}");
        return Err(Finding::new(EmptyTable, table.place(), message).into());
    }
    let columns = EntryField::listed_in(table, GenericTable::Fields).into_iter().map(|field| {
        let enumerated = columns::enumerated_class(cx.records, table, field.name)?;
        Column::read(&entries, field, enumerated)
    });
    let columns = columns.collect::<Checked<_>>()?;
    Ok((entries, columns))
}

/// The entries whose `filter` is true.
fn selected<'w>(entries: &Entries<'w>, filter: &EntryField<'w>) -> Checked<Vec<Record<'w>>> {
    let mut selected = Vec::new();
    for &entry in &entries.records {
        let Value::Bit(is_set) = entries.value(entry, filter)? else {
            require_values(entry, &[filter.name], UnsetTableField)?;
            return Err(columns::wrong_type(entry, filter, "a `bit`").into());
        };
        selected.extend(is_set.then_some(entry));
    }
    Ok(selected)
}

pub(super) fn empty_classes(target: &Target<'_>) -> Vec<Finding> {
    let records = target.records;
    let classes = records.subclasses(td::SearchableTable).into_iter();
    let names = classes.filter(|&it| is_table(target, it)).map(|it| ClassName(it.name()));
    let empty = names.filter(|&it| records.member_ids(it).is_empty() && records.is_complete());
    let findings = empty.map(|class| {
        let message = format!(
            "`{class}` is a `SearchableTable` with no entries; define a record of it, or remove it"
        );
        Finding::new(EmptyTable, target.record().place(), message).on_class(class)
    });
    findings.collect()
}

/// Those that have entries.
fn table_classes<'w>(cx: &Context<'w>) -> Vec<Class<'w>> {
    let mut seen = FxHashSet::default();
    let entries = cx.records.error_free_members(td::SearchableTable).into_iter();
    let classes = entries.flat_map(Record::superclasses).filter(|class| seen.insert(class.name()));
    classes.filter(|&class| is_table(cx, class)).collect()
}

/// In the older style, each class that derives from `SearchableTable` alone is a table.
fn is_table(cx: &Context<'_>, class: Class<'_>) -> bool {
    let [parent] = Vec::from_iter(class.parents())[..] else { return false };
    parent.name() == td::SearchableTable.0
        || cx.release().has(release::SUBCLASSES_OF_TABLES_ARE_TABLES)
            && parent.has_field(SearchableFields)
}

fn check_table_class<'w>(cx: &Context<'w>, class: Class<'w>) -> Checked<()> {
    let entries = Entries::of_class(cx.records, ClassName(class.name()));
    // The class sets the table's options, and any entry leads to where they are written.
    let &sample = entries.records.first().ok_or(ReadError::Inherited)?;
    require_values(sample, &[SearchableFields.name()], UnsetTableField)?;
    if let Some(name) = EntryField::named_by(sample, EnumNameField) {
        check_enumeration(cx, &entries, Some(name), EntryField::named_by(sample, EnumValueField))?;
    }
    let base = cx.records.class(td::SearchableTable).ok_or(ReadError::Inherited)?;
    let names = sample.fields().map(|(name, _)| FieldName(name));
    let names = names.filter(|&name| class.has_field(name) && !base.has_field(name));
    let fields = names.map(|name| EntryField { name, place: sample.place().field(name) });
    let columns = fields.map(|field| Column::read(&entries, field, None));
    let columns = columns.collect::<Checked<Vec<_>>>()?;
    let fields = EntryField::listed_in(sample, SearchableFields);
    check_key(cx, &TableKey { fields, is_primary: false, has_early_out: false }, &columns)
}

struct TableKey<'w> {
    fields: Vec<EntryField<'w>>,
    is_primary: bool,
    has_early_out: bool,
}

fn check_key<'w>(cx: &Context<'w>, key: &TableKey<'w>, columns: &[Column<'w>]) -> Checked<()> {
    let has = |difference| cx.release().has(difference);
    for (position, EntryField { name, place }) in key.fields.iter().enumerate() {
        let problem = match columns.iter().find(|it| it.name == *name).map(|it| it.ty) {
            None => {
                let names = wording::counted_list(columns.iter().map(|it| it.name), "field");
                format!("is not in the table, which has {names}")
            }
            Some(ColumnType::Text) if key.is_primary => {
                "is a string, which only a `SearchIndex` can look up".to_owned()
            }
            Some(ColumnType::Text) if key.has_early_out && position == 0 => {
                "is a string, so it cannot come first in a key with an early out".to_owned()
            }
            Some(ColumnType::Bits(width @ 65..)) => {
                format!("has {width} bits; a key can have at most 64")
            }
            Some(ColumnType::Bit) if !has(release::TABLE_KEYS_MAY_BE_SINGLE_BITS) => {
                "is a `bit`; declare it as `bits<1>`".to_owned()
            }
            Some(_) => continue,
        };
        let message = format!("the key `{name}` {problem}");
        return Err(Finding::new(InvalidTableKey, place.clone(), message).into());
    }
    Ok(())
}
