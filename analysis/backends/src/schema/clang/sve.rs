//! `arm_sve_sme_incl.td`.

use crate::schema::RequiredFields;
use crate::schema::clang::{immediates, sve};

schema! {
    class MergeType { int Value; }
    class EltType {}
    class MemEltType {}
    class FlagType { int Value; }
    class Inst {
        string Name;
        string Prototype;
        string Types;
        string TargetGuard [16..=18];
        string SVETargetGuard [19..];
        string SMETargetGuard [19..];
        int Merge;
        string MergeSuffix;
        string LLVMIntrinsic;
        list Flags;
        list ImmChecks;
        int MemEltType;
    }
}

/// Of a flag, and of each kind of merge and of element.
pub(crate) static ENUMERATOR: RequiredFields = required_fields![sve::FlagType: Value];
pub(crate) static INST: RequiredFields = required_fields![sve::Inst:
    Name, Prototype, Types, TargetGuard, SVETargetGuard, SMETargetGuard, Merge, MergeSuffix,
    LLVMIntrinsic, Flags, MemEltType, ImmChecks => immediates::CHECK,
];
