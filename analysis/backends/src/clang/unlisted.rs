//! A word that a list in a generator's C++ lacks.

use records::{Code, Severity};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::release::{HAS_NO_OTHER_CLANG_WORDS, Release};

/// A word that so many different texts use is no slip, but newer than our list.
const MIN_ESTABLISHING_TEXTS: usize = 3;

/// An error if we know the release's list, and otherwise a warning.
pub(crate) fn unlisted(release: Release, code: impl Into<Code>) -> Code {
    match release.surely_has(HAS_NO_OTHER_CLANG_WORDS) {
        true => code.into(),
        false => code.into().with_severity(Severity::Warning),
    }
}

/// The words that a tree uses so often that its generator must know them. None if we know its lists.
pub(crate) fn established<'t, Words: IntoIterator<Item = &'t str>>(
    release: Release,
    texts: impl IntoIterator<Item = &'t str>,
    words_of: impl Fn(&'t str) -> Words,
) -> FxHashSet<String> {
    if release.surely_has(HAS_NO_OTHER_CLANG_WORDS) {
        return FxHashSet::default();
    }
    let mut uses = FxHashMap::<&str, usize>::default();
    for text in FxHashSet::from_iter(texts) {
        for word in FxHashSet::from_iter(words_of(text)) {
            *uses.entry(word).or_default() += 1;
        }
    }
    uses.into_iter().filter(|it| it.1 >= MIN_ESTABLISHING_TEXTS).map(|it| it.0.to_owned()).collect()
}
