//! `arm_neon_incl.td`.

use crate::schema::RequiredFields;
use crate::schema::clang::{immediates, neon};

schema! {
    class MaskExpand {}
    class Operation {
        list Ops;
        bit Unavailable;
    }
    class Inst {
        string Name;
        string Prototype;
        string Types;
        string CartesianProductWith;
        string ArchGuard;
        string TargetGuard;
        record Operation;
        bit BigEndianSafe;
        bit isLaneQ [16..=18];
        list ImmChecks [20..];
    }
    class VInst [20..] {}
}

static OPERATION: RequiredFields = required_fields![neon::Operation: Ops, Unavailable];
pub(crate) static INST: RequiredFields = required_fields![neon::Inst:
    Name, Prototype, Types, CartesianProductWith, ArchGuard, TargetGuard, BigEndianSafe,
    Operation => OPERATION, ImmChecks => immediates::CHECK,
];
