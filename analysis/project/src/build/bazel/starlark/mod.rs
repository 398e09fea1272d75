//! As much of Starlark as the macros of a `BUILD` file need. What is beyond it is unknown.

mod ast;
mod builtins;
mod calls;
mod eval;
mod heap;
mod host;
mod operators;
mod parser;

pub(super) use self::ast::Module;
pub(super) use self::eval::evaluate;
pub(super) use self::heap::Data;
pub(super) use self::host::{Host, RuleCall};
pub(super) use self::parser::parse;
