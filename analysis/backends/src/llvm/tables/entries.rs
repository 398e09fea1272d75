//! The records that a mapping, a table or an enumeration collects by the name of their class.

use records::{Finding, Fix, List, Place, Record, Records, Value, wording};

use crate::llvm::tables::TableCode;
use crate::{Checked, ReadError};

/// The name of a field of the entries, and where it is written.
#[derive(Clone)]
pub(super) struct FieldName<'w> {
    pub(super) text: &'w str,
    pub(super) place: Place,
}

impl<'w> FieldName<'w> {
    /// `None` if the string `field` is unset or empty.
    pub(super) fn single(owner: Record<'w>, field: &str) -> Option<FieldName<'w>> {
        let text = owner.str(field).filter(|text| !text.is_empty())?;
        Some(FieldName { text, place: owner.place().field(field) })
    }

    pub(super) fn list(owner: Record<'w>, field: &str) -> Vec<FieldName<'w>> {
        let names = owner.list(field).into_iter().flat_map(List::iter).enumerate();
        let names = names.filter_map(|(index, name)| {
            Some(FieldName {
                text: name.as_str()?,
                place: owner.place().field(field).element(index),
            })
        });
        names.collect()
    }
}

pub(super) struct Entries<'w> {
    pub(super) class: &'w str,
    /// The sound ones, in the order of their definitions.
    pub(super) records: Vec<Record<'w>>,
}

impl<'w> Entries<'w> {
    pub(super) fn of_class(records: Records<'w>, class: &'w str) -> Entries<'w> {
        Entries { class, records: records.error_free_members(class) }
    }

    /// The members of `owner`'s `FilterClass`.
    pub(super) fn filtered_by(records: Records<'w>, owner: Record<'w>) -> Checked<Entries<'w>> {
        super::require_values(owner, &["FilterClass"])?;
        let class = owner.str("FilterClass").ok_or(ReadError::Inherited)?;
        if records.class(class).is_some() {
            return Ok(Entries::of_class(records, class));
        }
        if !records.is_complete() {
            return Err(ReadError::Inherited);
        }
        let message =
            format!("`{owner}` collects the records of `{class}`, but no class has that name");
        let place = owner.place().field("FilterClass");
        Err(Finding::new(TableCode::UnknownFilterClass, place, message).into())
    }

    pub(super) fn value(&self, entry: Record<'w>, name: &FieldName<'_>) -> Checked<Value<'w>> {
        entry.value(name.text).ok_or_else(|| self.missing_field(entry, name).into())
    }

    /// The name is at fault if no entry has such a field, and otherwise the entry that lacks it.
    pub(super) fn missing_field(&self, entry: Record<'w>, name: &FieldName<'_>) -> Finding {
        let (class, text, code) = (self.class, name.text, TableCode::UnknownEntryField);
        if self.records.iter().any(|other| other.value(text).is_some()) {
            let message = format!("`{entry}` has no field `{text}`, which every `{class}` needs");
            return Finding::new(code, entry.place(), message)
                .with_note(name.place.clone(), "the field is asked for here");
        }
        let mut message = format!("no record of class `{class}` has a field `{text}`");
        let near = wording::nearest(text, entry.fields().map(|(name, _)| name));
        if let Some(similar) = near.first() {
            message += &format!("; did you mean `{similar}`?");
        }
        Finding::new(code, name.place.clone(), message).with_fixes(Fix::respellings(text, near))
    }
}
