//! Finds what occurs twice.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use records::Finding;
use rustc_hash::{FxHashMap, FxHashSet};

/// Each item whose key an earlier one has, after the first with that key.
pub(crate) fn repeats<T: Copy, K: Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(T) -> Option<K>,
) -> impl Iterator<Item = (T, T)> {
    let mut firsts = FxHashMap::default();
    items.into_iter().filter_map(move |item| match firsts.entry(key(item)?) {
        Entry::Occupied(first) => Some((*first.get(), item)),
        Entry::Vacant(vacant) => {
            vacant.insert(item);
            None
        }
    })
}

/// Keeps the first finding of each code at a place.
pub(crate) fn distinct(mut findings: Vec<Finding>) -> Vec<Finding> {
    let mut seen = FxHashSet::default();
    findings.retain(|finding| seen.insert((finding.code, finding.place.clone())));
    findings
}

/// Drops the lints on records that one of these errors is about, as one mistake may cause both.
pub(crate) fn unexplained_by<'a>(
    errors: impl IntoIterator<Item = &'a Finding>,
    mut lints: Vec<Finding>,
) -> Vec<Finding> {
    let places =
        errors.into_iter().flat_map(|it| it.notes.iter().map(|note| &note.0).chain([&it.place]));
    let records: FxHashSet<_> = places.map(|place| place.record).collect();
    lints.retain(|lint| !records.contains(&lint.place.record));
    lints
}
