//! What GlobalISel knows of a target: its register banks, and the equivalents through which it
//! reads SelectionDAG's patterns. `patterns::import` applies those to each pattern.

mod banks;
mod codes;
mod equivalents;
pub(crate) mod rules;
mod subregisters;
#[cfg(test)]
mod tests;

pub(super) use self::codes::GiselCode;
pub(super) use self::equivalents::{Equivalents, GenericOpcode, OpcodeKind};
pub(super) use self::subregisters::IndexSupport;
