//! Everything that tablegen-analyzer knows about TableGen, and nothing about LSP.

mod diagnostics;
mod eval;
mod hir;
mod project;

pub use crate::diagnostics::{Code, Diagnostic, Family, Location, Related, Severity};
