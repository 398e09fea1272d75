//! The generators of tables about opcodes: those of a target's nodes, and X86's.

mod codes;
pub(crate) mod rules;

pub use self::codes::OpcodeCode;
