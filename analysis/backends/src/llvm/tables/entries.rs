//! The records that a mapping, a table or an enumeration collects by the name of their class.

use records::{
    ClassName, Field, FieldName, Finding, Fix, List, Place, Record, Records, Value, kind, wording,
};

use crate::llvm::tables::TableCode::*;
use crate::{Checked, ReadError, required, td};

/// A field of the entries, with the place of the string that names it.
pub(super) struct EntryField<'w> {
    pub(super) name: FieldName<'w>,
    pub(super) place: Place,
}

impl<'w> EntryField<'w> {
    /// `None` if the string is unset or empty.
    pub(super) fn named_by(owner: Record<'w>, field: Field<kind::string>) -> Option<Self> {
        let name = FieldName(owner.get(field).filter(|text| !text.is_empty())?);
        Some(EntryField { name, place: owner.place().field(field) })
    }

    pub(super) fn listed_in(owner: Record<'w>, field: Field<kind::list>) -> Vec<Self> {
        let place = |index| owner.place().field(field).element(index);
        let names = owner.get(field).into_iter().flat_map(List::iter).enumerate();
        let fields = names.filter_map(|(index, name)| {
            Some(EntryField { name: FieldName(name.as_str()?), place: place(index) })
        });
        fields.collect()
    }
}

pub(super) struct Entries<'w> {
    pub(super) class: ClassName<'w>,
    /// The error-free ones, in the order of their definitions.
    pub(super) records: Vec<Record<'w>>,
}

impl<'w> Entries<'w> {
    pub(super) fn of_class(records: Records<'w>, class: ClassName<'w>) -> Entries<'w> {
        Entries { class, records: records.error_free_members(class) }
    }

    /// The members of `owner`'s `FilterClass`.
    pub(super) fn filtered_by(records: Records<'w>, owner: Record<'w>) -> Checked<Entries<'w>> {
        let class = ClassName(required(owner, td::GenericTable::FilterClass, UnsetTableField)?);
        if records.class(class).is_some() {
            return Ok(Entries::of_class(records, class));
        }
        if !records.is_complete() {
            return Err(ReadError::Inherited);
        }
        let message =
            format!("`{owner}` collects the records of `{class}`, but no class has that name");
        let place = owner.place().field(td::GenericTable::FilterClass);
        Err(Finding::new(UnknownFilterClass, place, message).into())
    }

    pub(super) fn value(&self, entry: Record<'w>, field: &EntryField<'_>) -> Checked<Value<'w>> {
        entry.value(field.name).ok_or_else(|| self.missing_field(entry, field).into())
    }

    /// Reported on the name if no entry has such a field, and otherwise on the entry that lacks it.
    pub(super) fn missing_field(&self, entry: Record<'w>, field: &EntryField<'_>) -> Finding {
        let (class, name, place) = (self.class, field.name, field.place.clone());
        if self.records.iter().any(|other| other.value(name).is_some()) {
            let message = format!("`{entry}` has no field `{name}`, which every `{class}` needs");
            return Finding::new(UnknownEntryField, entry.place(), message)
                .with_note(place, "the field is asked for here");
        }
        let mut message = format!("no record of class `{class}` has a field `{name}`");
        let near = wording::nearest(name.0, entry.fields().map(|(name, _)| name));
        if let Some(similar) = near.first() {
            message += &format!("; did you mean `{similar}`?");
        }
        Finding::new(UnknownEntryField, place, message).with_fixes(Fix::renames(name.0, near))
    }
}
