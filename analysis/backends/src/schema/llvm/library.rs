//! The library functions that the optimizer knows.

use crate::schema::RequiredFields;
use crate::schema::llvm::library;

schema! {
    class TargetLibCall {
        string String;
        list ArgumentTypes;
    }
}

pub(crate) static FUNCTION: RequiredFields =
    required_fields![library::TargetLibCall: String, ArgumentTypes];
