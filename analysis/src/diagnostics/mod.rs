//! Problems as the product reports them.

pub(crate) mod codes;
mod finding;
#[cfg(test)]
pub(crate) mod reference;
mod remedy;
pub(crate) mod wording;

use std::path::PathBuf;

use syntax::TextRange;

pub use self::codes::{Code, Family};
pub(crate) use self::finding::{Finding, Place, Step};
pub(crate) use self::remedy::Remedy;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: Code,
    pub location: Location,
    /// Plain text on one line. Backticks quote the user's code.
    pub message: String,
    pub related: Vec<Related>,
    /// Any one of these would mend it. The likeliest comes first.
    pub(crate) remedies: Box<[Remedy]>,
}

impl Diagnostic {
    pub(crate) fn new(code: impl Into<Code>, location: Location, message: String) -> Diagnostic {
        let (related, remedies) = Default::default();
        Diagnostic { code: code.into(), location, message, related, remedies }
    }
}

impl Diagnostic {
    /// A quoted string of the user's may hold a line break, or a terminal's escape.
    pub(crate) fn escape_controls(&mut self) {
        let notes = self.related.iter_mut().map(|note| &mut note.message);
        for message in notes.chain([&mut self.message]).filter(|it| it.contains(char::is_control)) {
            for character in std::mem::take(message).chars() {
                match character.is_control() {
                    true => message.extend(character.escape_default()),
                    false => message.push(character),
                }
            }
        }
    }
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
