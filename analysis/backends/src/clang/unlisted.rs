//! A word that a list in a generator's C++ lacks.

use records::wording::nearest;
use records::{Code, Finding, Fix, Place, Severity};

use crate::release::{HAS_NO_OTHER_CLANG_WORDS, Release};

/// An error if we know the release's list, and otherwise a warning.
pub(crate) fn unlisted(release: Release, code: impl Into<Code>) -> Code {
    match release.surely_has(HAS_NO_OTHER_CLANG_WORDS) {
        true => code.into(),
        false => code.into().with_severity(Severity::Warning),
    }
}

/// Offers those of `known` that `word` may be a misspelling of.
pub(crate) fn misspelt<'a>(
    code: impl Into<Code>,
    place: Place,
    message: String,
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Finding {
    let near = nearest(word, known);
    let hint = near.first().map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
    Finding::new(code, place, message + &hint).with_fixes(Fix::renames(word, near))
}
