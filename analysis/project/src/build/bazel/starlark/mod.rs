//! As much of Starlark as the macros of a `BUILD` file need. What is beyond it is unknown.

mod ast;
mod builtins;
mod eval;
mod heap;
mod operators;
mod parser;

pub(super) use self::ast::Module;
pub(super) use self::eval::{Host, RuleCall, evaluate};
pub(super) use self::heap::Data;
pub(super) use self::parser::parse;
