//! The classes of Clang's tables, one file a topic.

pub mod ast;
pub mod attr;
pub mod builtin_templates;
pub mod builtins;
pub mod checkers;
pub mod diagnostics;
pub mod immediates;
pub mod mve;
pub mod neon;
pub mod properties;
pub mod rvv;
pub mod sve;
pub mod tables;
