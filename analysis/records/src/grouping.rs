//! Groups items by a key, in an order that does not depend on hashing.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// In the order of each group's first item.
pub fn grouped<T, K: Clone + Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<(K, Vec<T>)> {
    let (mut groups, mut positions) = (Vec::<(K, Vec<T>)>::new(), FxHashMap::default());
    for item in items {
        let position = *positions.entry(key(&item)).or_insert_with_key(|key| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push(item);
    }
    groups
}
