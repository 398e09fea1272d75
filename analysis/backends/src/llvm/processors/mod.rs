//! The generators that read a target's processors: their features, units and counters.

mod codes;
pub(crate) mod rules;

pub use self::codes::ProcessorCode;
