//! Clang's `PropertiesBase.td`, which says how to write AST nodes to a file and read them back.

use crate::schema::RequiredFields;
use crate::schema::clang::properties;

schema! {
    class PropertyTypeCase { record Type; string Name; }
    class PropertyTypeKind { record Type; record KindType; string KindPropertyName; }
    class PropertyType { string CXXName; string PackOptional; string UnpackOptional; }
    class Array { record Element; }
    class Optional { record Element; }
    class Property { record Class; string Name; record Type; string Read; string Conditional; }
    class Creator { record Class; string Create; }
    class ReadHelper { record Class; }
    class Override { record Class; list IgnoredProperties; }
}

pub(crate) static PROPERTY: RequiredFields =
    required_fields![properties::Property: Class, Name, Type];
pub(crate) static OWNER: RequiredFields = required_fields![properties::Creator: Class];
pub(crate) static CASED_TYPE: RequiredFields = required_fields![properties::PropertyTypeCase: Type];
pub(crate) static READ_PROPERTY: RequiredFields =
    required_fields![properties::Property: Conditional];
pub(crate) static WRITTEN_PROPERTY: RequiredFields =
    required_fields![properties::Property: Read, Conditional];
pub(crate) static CREATOR: RequiredFields = required_fields![properties::Creator: Create];
pub(crate) static OVERRIDE: RequiredFields =
    required_fields![properties::Override: IgnoredProperties];
pub(crate) static CASE: RequiredFields = required_fields![properties::PropertyTypeCase: Name];
pub(crate) static KIND: RequiredFields =
    required_fields![properties::PropertyTypeKind: KindType, KindPropertyName];
