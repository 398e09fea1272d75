//! Problems as the product reports them.

pub(crate) mod codes;
mod finding;
#[cfg(test)]
mod reference;
pub(crate) mod wording;

use std::path::PathBuf;

use syntax::TextRange;

pub use self::codes::{Code, Family};
pub(crate) use self::finding::{Finding, Place, Step};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: Code,
    pub location: Location,
    /// Plain text on one line. Backticks quote the user's code.
    pub message: String,
    pub related: Vec<Related>,
}

/// Another place that explains a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    pub location: Location,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub path: PathBuf,
    /// In bytes of the file's text.
    pub range: TextRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    /// The project's build would fail.
    Error,
    Warning,
    Note,
}
