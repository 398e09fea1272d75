//! A predicate: a tree of records whose pieces of C++ the generator joins.

use std::ops::Range;
use std::sync::LazyLock;

use records::{Field, Place, Record, kind};
use regex::Regex;
use rustc_hash::FxHashSet;

use crate::ods::{CPred, CombinedPred, Concat, SubstLeaves};

#[derive(Clone, Copy)]
pub(super) struct Predicate<'w>(pub(super) Record<'w>);

/// A `$name` in one piece of a predicate.
pub(super) struct Placeholder<'w> {
    pub(super) name: &'w str,
    piece: Record<'w>,
    field: Field<kind::string>,
    range: Range<usize>,
}

impl<'w> Predicate<'w> {
    /// Those that are left for the generator to fill, as no `SubstLeaves` replaces them.
    pub(super) fn placeholders(self) -> Vec<Placeholder<'w>> {
        let code = [Concat::prefix, CPred::predExpr, SubstLeaves::replacement, Concat::suffix];
        let (mut seen, mut replaced) = (FxHashSet::default(), FxHashSet::default());
        let (mut pending, mut found) = (vec![self.0], Vec::new());
        while let Some(piece) = pending.pop() {
            if seen.insert(piece) {
                found.extend(code.into_iter().flat_map(|field| Placeholder::all_in(piece, field)));
                replaced.extend(Placeholder::all_in(piece, SubstLeaves::pattern).map(|it| it.name));
                pending.extend(piece.records(CombinedPred::children));
            }
        }
        found.retain(|it| !replaced.contains(it.name));
        found
    }
}

impl<'w> Placeholder<'w> {
    fn all_in(piece: Record<'w>, field: Field<kind::string>) -> impl Iterator<Item = Self> {
        let found = piece.get(field).into_iter().flat_map(located_placeholders);
        found.map(move |(name, range)| Placeholder { name, piece, field, range })
    }

    pub(super) fn place(&self) -> Place {
        self.piece.place().field(self.field).text(self.range.clone())
    }
}

/// What follows each `$` in a piece of C++. A doubled `$` stands for itself.
pub(super) fn placeholders(code: &str) -> impl Iterator<Item = &str> {
    located_placeholders(code).map(|(name, _)| name)
}

fn located_placeholders(code: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    static PLACEHOLDER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)\$(?:\$|\d+|\w+)").expect("a valid regex"));
    let found = PLACEHOLDER.find_iter(code).map(|it| (&it.as_str()[1..], it.range()));
    found.filter(|&(name, _)| name != "$")
}
