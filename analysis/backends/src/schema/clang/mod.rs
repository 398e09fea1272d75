//! The classes of Clang's tables, one file a topic.

pub mod ast;
pub mod attr;
pub mod checkers;
pub mod properties;
pub mod tables;
