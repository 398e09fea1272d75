//! `arm_immcheck_incl.td`: the range checks that NEON, SVE and SME share.

use crate::schema::RequiredFields;
use crate::schema::clang::immediates;

schema! {
    class ImmCheckType { int Value; }
    class ImmCheck {
        int ImmArgIdx [20..];
        int TypeContextArgIdx [20..];
        record Kind;
    }
}

pub(crate) static KIND: RequiredFields = required_fields![immediates::ImmCheckType: Value];
pub(crate) static CHECK: RequiredFields =
    required_fields![immediates::ImmCheck: ImmArgIdx, TypeContextArgIdx, Kind => KIND];
