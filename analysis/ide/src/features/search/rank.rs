//! How well a name matches a query.

use std::cmp::Reverse;

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};

/// The very name comes first, then the closer match, then the shorter name.
pub(super) type Rank = (Reverse<bool>, Reverse<u32>, usize);

pub(super) struct Ranker<'a> {
    /// The innermost of a query such as `llvm::SP::FMOVS`.
    namespace: Option<&'a str>,
    query: &'a str,
    pattern: Pattern,
    matcher: Matcher,
    buffer: Vec<char>,
}

impl Ranker<'_> {
    pub(super) fn new(query: &str) -> Ranker<'_> {
        let (namespace, query) = split(query);
        let pattern =
            Pattern::new(query, CaseMatching::Ignore, Normalization::Never, AtomKind::Fuzzy);
        let matcher = Matcher::new(Config::DEFAULT);
        Ranker { namespace, query, pattern, matcher, buffer: Vec::new() }
    }

    /// A name with `::` is one of C++.
    pub(super) fn rank(&mut self, name: &str) -> Option<Rank> {
        match split(name) {
            (Some(scope), identifier) => self.rank_cpp(scope, identifier),
            (None, _) => self.namespace.is_none().then(|| self.score(name))?,
        }
    }

    /// Only the right namespace makes the match fuzzy, or each record would be found many times.
    pub(super) fn rank_cpp(&mut self, scope: &str, identifier: &str) -> Option<Rank> {
        let scope = split(scope).1;
        let is_found = match self.namespace {
            Some(namespace) if !scope.is_empty() => namespace.eq_ignore_ascii_case(scope),
            _ => identifier == self.query,
        };
        let (is_exact, score, length) = is_found.then(|| self.score(identifier))??;
        // After a record of the same name.
        Some((is_exact, score, length + 1))
    }

    fn score(&mut self, name: &str) -> Option<Rank> {
        let score = self.pattern.score(Utf32Str::new(name, &mut self.buffer), &mut self.matcher)?;
        Some((Reverse(name == self.query), Reverse(score), name.len()))
    }
}

/// The innermost namespace, and the name in it.
pub(super) fn split(name: &str) -> (Option<&str>, &str) {
    let mut parts = name.rsplit(':');
    let last = parts.next().unwrap_or_default();
    parts.nth(1).map_or((None, name), |namespace| (Some(namespace), last))
}
