//! From TableGen text to records, and from a part of a record back to the token that wrote it.
//!
//! It knows nothing of salsa or the disk. What it exports at the top is the *record API*, which is
//! all that a rule sees of an evaluation.

mod api;
pub mod audit;
mod bytes;
mod diagnostics;
pub mod dump;
pub mod eval;
#[cfg(any(test, feature = "fixture"))]
pub mod fixture;
mod grouping;
pub mod hir;
mod lines;
pub mod memo;
mod names;
pub mod posix_regex;
pub mod program;
pub mod provenance;
pub mod replay;
pub mod store;
mod subsequence;
pub mod threads;
mod tracker;
mod writes;

pub use self::api::{
    Bit, Bits, Class, Dag, DagArgument, FieldKind, List, Record, RecordId, Records, Value, ValueId,
};
pub use self::diagnostics::{
    AsCode, Code, Diagnostic, Family, Finding, Fix, Location, MAX_ERRORS, PathStep, Place, Proviso,
    Related, Severity, merged, wording,
};
pub use self::grouping::grouped;
pub use self::lines::index_lines;
pub use self::memo::{Lazy, LazyMap, in_parallel};
pub use self::names::{AnyField, ClassName, Field, FieldName, kind};
pub use self::subsequence::out_of_order;
