//! The generators of `clang-tblgen`, one folder a topic.

pub mod attributes;
pub(crate) mod checkers;
mod links;
pub(crate) mod nodes;
pub(crate) mod tables;
