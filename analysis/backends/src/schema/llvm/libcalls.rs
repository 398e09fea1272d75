//! Runtime libcalls, their implementations, and the libraries that have them.

use crate::schema::RequiredFields;
use crate::schema::llvm::libcalls;

schema! {
    class RuntimeLibcallImpl {
        record Provides;
        string LibCallFuncName;
        bit IsDefault;
    }
    class RuntimeLibcall {}
    class RuntimeLibcallPredicate [21..=22] {
        string Cond;
    }
    class RuntimeLibcallAvailability [23..] {
        dag CondDag;
    }
    class LibcallPredicate [23..] {}
    class LibcallImpls {
        record AvailabilityPredicate;
        dag MemberList;
        record CallingConv;
    }
    class SystemRuntimeLibrary {
        record TriplePred;
        record MemberList;
        record DefaultLibcallCallingConv;
    }
}

pub(crate) static IMPLEMENTATION: RequiredFields =
    required_fields![libcalls::RuntimeLibcallImpl: Provides, LibCallFuncName, IsDefault];
pub(crate) static LIBRARY: RequiredFields = required_fields![libcalls::SystemRuntimeLibrary:
    TriplePred => PREDICATE, MemberList, DefaultLibcallCallingConv,
];
pub(crate) static SET: RequiredFields =
    required_fields![libcalls::LibcallImpls: AvailabilityPredicate => PREDICATE, MemberList];
static PREDICATE: RequiredFields = required_fields![libcalls::RuntimeLibcallPredicate: Cond];
