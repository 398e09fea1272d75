//! The generators whose root is no target: directives, libcalls, attributes, value types and so on.

mod codes;
pub(crate) mod rules;

pub use self::codes::StandaloneCode;
