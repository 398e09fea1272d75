//! The classes of Clang's tables, one file a topic.

pub mod ast;
pub mod attr;
pub mod builtin_templates;
pub mod builtins;
pub mod checkers;
pub mod diagnostics;
pub mod properties;
pub mod tables;
