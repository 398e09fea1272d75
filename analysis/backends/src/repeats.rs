//! Finds what occurs twice.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use records::Finding;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// Each item whose key an earlier one has, after the first with that key.
pub(crate) fn repeats<T: Copy, K: Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(T) -> Option<K>,
) -> impl Iterator<Item = (T, T)> {
    let items = items.into_iter();
    let mut firsts = FxHashMap::with_capacity_and_hasher(items.size_hint().0, FxBuildHasher);
    items.filter_map(move |item| match firsts.entry(key(item)?) {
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
