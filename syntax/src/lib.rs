//! A lossless syntax tree for TableGen.

mod operator;

pub use rowan::{TextRange, TextSize};

pub use crate::operator::Operator;
