//! The custom builders of an operation, a type or an attribute.

use records::{Dag, Place, Record, Value};

pub struct Builder<'w> {
    pub record: Record<'w>,
    /// Its entry in the owner's list.
    pub place: Place,
    pub list: Dag<'w>,
    pub parameters: Vec<BuilderParameter<'w>>,
}

pub struct BuilderParameter<'w> {
    pub name: Option<&'w str>,
    pub value: Value<'w>,
    /// `None` if `value` is neither a string nor a `CArg`.
    pub cpp_type: Option<&'w str>,
    pub has_default: bool,
}

impl Builder<'_> {
    pub fn list_place(&self) -> Place {
        self.record.place().field("dagParams")
    }
}

pub fn builders(owner: Record<'_>) -> Vec<Builder<'_>> {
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
