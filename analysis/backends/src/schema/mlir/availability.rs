//! The versions, extensions or profiles that an op needs. SPIR-V and TOSA each declare this class.

use crate::schema::RequiredFields;

schema! {
    class Availability {
        string cppNamespace;
        string interfaceName;
        string queryFnRetType;
        string queryFnName;
        string mergeAction;
        string initializer;
        string instanceType;
        string instance;
    }
}

pub(crate) static INTERFACE: RequiredFields =
    required_fields![self::Availability: cppNamespace, interfaceName, queryFnRetType, queryFnName];
pub(crate) static OF_OP: RequiredFields =
    required_fields![self::Availability: queryFnRetType, queryFnName, initializer, mergeAction];
pub(crate) static OF_CASE: RequiredFields =
    required_fields![self::Availability: queryFnName, instanceType];
