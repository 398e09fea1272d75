//! Disjoint sets.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Each item is alone until it is joined to another.
pub(super) struct UnionFind<T> {
    parents: FxHashMap<T, T>,
}

impl<T: Copy + Eq + Hash> UnionFind<T> {
    pub(super) fn new() -> Self {
        UnionFind { parents: FxHashMap::default() }
    }

    pub(super) fn union(&mut self, a: T, b: T) {
        let (a, b) = (self.find(a), self.find(b));
        if a != b {
            self.parents.insert(b, a);
        }
    }

    /// The representative of an item's set.
    pub(super) fn find(&mut self, mut item: T) -> T {
        while let Some(&parent) = self.parents.get(&item) {
            let Some(&grandparent) = self.parents.get(&parent) else { return parent };
            self.parents.insert(item, grandparent);
            item = grandparent;
        }
        item
    }
}
