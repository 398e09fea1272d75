//! The custom builders of an operation, a type or an attribute.

use crate::diagnostics::Place;
use crate::records::{Dag, Record, Value};

pub(crate) struct Builder<'w> {
    pub(crate) record: Record<'w>,
    /// Its entry in the owner's list.
    pub(crate) place: Place,
    pub(crate) list: Dag<'w>,
    pub(crate) parameters: Vec<BuilderParameter<'w>>,
}

pub(crate) struct BuilderParameter<'w> {
    pub(crate) name: Option<&'w str>,
    pub(crate) value: Value<'w>,
    /// `None` if `value` is neither a string nor a `CArg`.
    pub(crate) cpp_type: Option<&'w str>,
    pub(crate) has_default: bool,
}

impl Builder<'_> {
    pub(crate) fn list_place(&self) -> Place {
        self.record.place().field("dagParams")
    }
}

pub(crate) fn builders(owner: Record<'_>) -> Vec<Builder<'_>> {
    let entries = owner.list("builders").into_iter().flat_map(|list| list.iter()).enumerate();
    let builders = entries.filter_map(|(index, entry)| {
        let record = entry.as_record()?;
        let list = record.dag("dagParams")?;
        let parameters = list.arguments().map(|argument| {
            let detail = argument.value.as_record().filter(|record| record.is_a("CArg"));
            BuilderParameter {
                name: argument.name,
                value: argument.value,
                cpp_type: argument.value.as_str().or_else(|| detail?.str("type")),
                has_default: detail.is_some_and(|it| super::text(it, "defaultValue").is_some()),
            }
        });
        let place = owner.place().field("builders").element(index);
        Some(Builder { record, place, list, parameters: parameters.collect() })
    });
    builders.collect()
}
