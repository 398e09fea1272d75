//! The ops and enums of the SPIR-V dialect.

use super::availability::OF_CASE;
use crate::schema::{RequiredFields, ods};

schema! {
    class SPIRV_Op {
        list availability;
        bit autogenAvailability;
        bit autogenSerialization;
        bit hasOpcode;
    }
    class SPIRV_BitEnumAttr {}
    class SPIRV_I32EnumAttr {}
    class I32EnumAttrCase {
        list availability by_target;
        list implies by_target;
    }
}

/// The record whose enum lists the capabilities.
pub(crate) const CAPABILITIES: &str = "SPIRV_CapabilityAttr";

pub(crate) static SERIALIZATION: RequiredFields =
    required_fields![self::SPIRV_Op: autogenSerialization, hasOpcode];

pub(crate) static ENUM: RequiredFields = required_fields![ods::EnumInfo: [enumerants] => CASE];
static CASE: RequiredFields = required_fields![self::I32EnumAttrCase: availability => OF_CASE];

pub(crate) static CAPABILITY_ATTR: RequiredFields =
    required_fields![ods::EnumAttr: r#enum => CAPABILITY_ENUM];
static CAPABILITY_ENUM: RequiredFields =
    required_fields![ods::EnumInfo: [enumerants] => CAPABILITY];
static CAPABILITY: RequiredFields = required_fields![self::I32EnumAttrCase: implies];
