//! Problems as the product reports them.

mod code;
mod finding;
mod fix;
pub mod wording;

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use syntax::TextRange;

pub use self::code::{AsCode, Code, Family, Severity};
pub use self::finding::{Finding, PathStep, Place, Proviso};
pub use self::fix::Fix;

/// More errors than this from one template are taken for one mistake in it.
pub const MAX_ERRORS: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: Code,
    pub location: Location,
    /// Plain text on one line. Backticks quote the user's code.
    pub message: String,
    pub related: Vec<Related>,
    /// Any one of these would fix it. The likeliest comes first.
    pub fixes: Box<[Fix]>,
}

impl Diagnostic {
    pub fn new(code: impl Into<Code>, location: Location, message: String) -> Diagnostic {
        let (related, fixes) = Default::default();
        Diagnostic { code: code.into(), location, message, related, fixes }
    }

    /// A quoted string of the user's may hold a line break, or a terminal's escape.
    fn escape_controls(&mut self) {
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

/// In order of position, and one of each code on a token, however often that token is read.
pub fn merged(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut seen = FxHashSet::default();
    diagnostics.retain(|diagnostic| seen.insert((diagnostic.code, diagnostic.location.clone())));
    diagnostics.iter_mut().for_each(Diagnostic::escape_controls);
    diagnostics.sort_by(|a, b| {
        let (a, b) = (&a.location, &b.location);
        (&a.path, a.range.start()).cmp(&(&b.path, b.range.start()))
    });
    diagnostics
}
