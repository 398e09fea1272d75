//! GlobalISel's combine rules, which match machine instructions and rewrite them.
//!
//! A rule's patterns do not nest. A name links the result of one pattern to the input of another,
//! and matching walks these links from the root.

mod code;
mod codes;
mod fragment;
mod names;
mod operand;
mod pattern;
mod reader;
mod report;
mod rule;
pub(crate) mod rules;
mod scope;

pub use self::codes::CombinerCode;
pub use self::names::{NameMeaning, NameRole, meaning_of};
