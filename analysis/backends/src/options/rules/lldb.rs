//! LLDB's settings.

use records::{Finding, Record};

use crate::Context;
use crate::options::OptionCode::InvalidPropertyDefault;
use crate::schema::lldb::properties::DefaultEnumValue::HasDefaultEnumValue;
use crate::schema::lldb::properties::DefaultStringValue::HasDefaultStringValue;
use crate::schema::lldb::properties::DefaultTrue::HasDefaultBooleanValue;
use crate::schema::lldb::properties::DefaultUnsignedValue::HasDefaultUnsignedValue;
use crate::schema::lldb::properties::ElementType::HasElementType;
use crate::schema::lldb::properties::Property;

/// These stop only a generator that is built with assertions.
pub(super) fn default_value<'w>(_: &Context<'w>, property: Record<'w>) -> Vec<Finding> {
    let has = |field| property.value(field).is_some();
    let any = [HasDefaultUnsignedValue, HasDefaultEnumValue, HasDefaultStringValue, HasElementType];
    let need = match property.get(Property::Type) {
        Some("Boolean") if !has(HasDefaultBooleanValue) => "`DefaultTrue` or `DefaultFalse`",
        Some("String") if !has(HasDefaultStringValue) => "a `DefaultStringValue`",
        Some("Enum") if !has(HasDefaultEnumValue) => "a `DefaultEnumValue`",
        Some("Array" | "Dictionary") if !has(HasElementType) => "an `ElementType`",
        Some(_) if !any.into_iter().any(has) => "a default value",
        Some(_) if has(HasDefaultUnsignedValue) && has(HasDefaultEnumValue) => {
            "either a number or an enumerator as its default, not both"
        }
        _ => return Vec::new(),
    };
    let message = format!("the setting `{property}` needs {need}");
    vec![Finding::new(InvalidPropertyDefault, property.place(), message)]
}
