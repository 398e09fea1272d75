//! Clang's builtin functions and builtin templates.

mod codes;
mod instances;
pub mod prototype;
pub(crate) mod rules;

pub use self::codes::BuiltinCode;
pub use self::instances::{Instance, instances};
