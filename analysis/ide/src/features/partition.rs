//! Disjoint sets.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Each item is alone until it is joined to another.
pub(super) struct Partition<T> {
    parents: FxHashMap<T, T>,
}

impl<T: Copy + Eq + Hash> Partition<T> {
    pub(super) fn new() -> Partition<T> {
        Partition { parents: FxHashMap::default() }
    }

    pub(super) fn join(&mut self, a: T, b: T) {
        let (a, b) = (self.leader(a), self.leader(b));
        if a != b {
            self.parents.insert(b, a);
        }
    }

    /// The same for all items of a set.
    pub(super) fn leader(&mut self, mut item: T) -> T {
        while let Some(&parent) = self.parents.get(&item) {
            let Some(&grandparent) = self.parents.get(&parent) else { return parent };
            self.parents.insert(item, grandparent);
            item = grandparent;
        }
        item
    }
}
