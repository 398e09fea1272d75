//! What the generators of `llvm-tblgen`, `mlir-tblgen` and `clang-tblgen` demand of records.
//!
//! A topic's folder holds its model, rules, codes, tests and reference page. [`registry`] lists the
//! topics. Rules see records only through the record API, which tracks each read.

mod assignments;
pub mod clang;
mod config;
mod consequences;
mod context;
pub mod cpp_names;
#[cfg(test)]
mod fixture;
mod generator;
mod implied;
mod inputs;
mod language;
mod lints;
pub mod llvm;
pub mod lookups;
mod macros;
pub mod mlir;
pub mod options;
mod read;
pub mod registry;
pub mod release;
mod repeats;
mod requirements;
mod rule;
pub mod schema;
mod step;
mod suggestions;
mod target_part;
#[cfg(test)]
mod tests;
mod vector_generators;

pub use self::config::{BuildFacts, Config};
pub use self::consequences::{CONSEQUENCES, Consequence};
pub use self::context::{Context, Model, OwnedContext};
pub use self::generator::Generator;
pub use self::language::{ReleaseCode, judge_by_release};
use self::lints::{unexplained_by, unless_any_error};
use self::read::{
    Checked, ReadError, error_free, findings_of, require_values, required, required_records,
    unset_fields,
};
pub use self::release::{Release, Version};
use self::repeats::{distinct, repeats};
use self::rule::{Check, RootRule, Rule, Subject};
pub use self::schema::{ods, td};
pub use self::step::Step;
use self::step::StepOption;
use self::target_part::TargetPart;
