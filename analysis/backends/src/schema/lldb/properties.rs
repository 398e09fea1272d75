//! The classes of LLDB's `PropertiesBase.td`.

use crate::schema::RequiredFields;
use crate::schema::lldb::properties;

schema! {
    class DefaultEnumValue {
        bit HasDefaultEnumValue;
    }
    class DefaultUnsignedValue {
        bit HasDefaultUnsignedValue;
    }
    class DefaultTrue {
        bit HasDefaultBooleanValue;
    }
    class DefaultStringValue {
        bit HasDefaultStringValue;
    }
    class ElementType {
        bit HasElementType;
    }
    class Property {
        string Name;
        string Type;
        string Definition;
        string Path [24..];
        string EnumValues by_target;
    }
}

pub(crate) static PROPERTY: RequiredFields =
    required_fields![properties::Property: Name, Type, Path, EnumValues];
pub(crate) static ENUMERATOR: RequiredFields = required_fields![properties::Property: Definition];
