//! The custom builders of an operation, a type or an attribute.

use records::{Dag, Place, Record, Value};

use super::{elements, text};
use crate::ods;

pub(super) struct Builder<'w> {
    pub(super) record: Record<'w>,
    /// Its entry in the owner's list.
    pub(super) place: Place,
    /// The dag of its parameters.
    pub(super) list: Dag<'w>,
    pub(super) list_place: Place,
    pub(super) parameters: Vec<BuilderParameter<'w>>,
}

pub(super) struct BuilderParameter<'w> {
    pub(super) name: Option<&'w str>,
    pub(super) value: Value<'w>,
    /// `None` if `value` is neither a string nor a `CArg`.
    pub(super) cpp_type: Option<&'w str>,
    pub(super) has_default: bool,
}

pub(super) fn builders(owner: Record<'_>) -> Vec<Builder<'_>> {
    let builders = elements(owner, ods::Op::builders).enumerate().filter_map(|(index, entry)| {
        let record = entry.as_record()?;
        let list = record.get(ods::OpBuilder::dagParams)?;
        let parameters = list.arguments().map(|argument| {
            let c_arg = argument.value.as_record().filter(|record| record.is_a(ods::CArg));
            BuilderParameter {
                name: argument.name,
                value: argument.value,
                cpp_type: argument.value.as_str().or_else(|| c_arg?.get(ods::CArg::r#type)),
                has_default: c_arg.is_some_and(|it| text(it, ods::CArg::defaultValue).is_some()),
            }
        });
        let place = owner.place().field(ods::Op::builders).element(index);
        let list_place = record.place().field(ods::OpBuilder::dagParams);
        Some(Builder { record, place, list, list_place, parameters: parameters.collect() })
    });
    builders.collect()
}
