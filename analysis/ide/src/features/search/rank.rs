//! How well a name matches a query.

use std::cmp::Reverse;

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};

/// The very name comes first, then the closer match, then the shorter name.
pub(super) type Rank = (Reverse<bool>, Reverse<u32>, usize);

pub(super) struct Ranker<'a> {
    query: &'a str,
    pattern: Pattern,
    matcher: Matcher,
    buffer: Vec<char>,
}

impl Ranker<'_> {
    pub(super) fn new(query: &str) -> Ranker<'_> {
        let pattern =
            Pattern::new(query, CaseMatching::Ignore, Normalization::Never, AtomKind::Fuzzy);
        Ranker { query, pattern, matcher: Matcher::new(Config::DEFAULT), buffer: Vec::new() }
    }

    pub(super) fn rank(&mut self, name: &str) -> Option<Rank> {
        let score = self.pattern.score(Utf32Str::new(name, &mut self.buffer), &mut self.matcher)?;
        Some((Reverse(name == self.query), Reverse(score), name.len()))
    }
}
