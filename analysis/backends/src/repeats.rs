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
