//! The generators of `clang-tblgen`, one folder a topic.

pub mod attributes;
pub mod builtins;
pub(crate) mod checkers;
pub mod diagnostics;
mod links;
pub(crate) mod nodes;
mod span;
pub(crate) mod tables;
mod unlisted;
pub(crate) mod vectors;
