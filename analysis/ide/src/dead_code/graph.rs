//! Marks declarations as used, and with them all that they use.

use std::collections::BTreeSet;
use std::path::Path;

use records::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use super::declaration::{Declaration, Key};

pub(super) struct Graph<'a> {
    /// Those not marked so far, once for each root or inclusion that has them.
    unused: FxHashMap<&'a Key, Vec<&'a Declaration>>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(declarations: impl IntoIterator<Item = &'a Declaration>) -> Graph<'a> {
        let mut unused = FxHashMap::<_, Vec<_>>::default();
        for declaration in declarations {
            unused.entry(&declaration.key).or_default().push(declaration);
        }
        Graph { unused }
    }

    pub(super) fn unused(&self) -> impl Iterator<Item = &'a Declaration> {
        self.unused.values().flatten().copied()
    }

    pub(super) fn is_unused(&self, key: &Key) -> bool {
        self.unused.contains_key(key)
    }

    /// The files that have an unused declaration.
    pub(super) fn paths(&self) -> BTreeSet<&'a Path> {
        self.unused.keys().map(|key| &*key.path).collect()
    }

    pub(super) fn mark_keys(&mut self, keys: impl IntoIterator<Item = &'a Key>) {
        let mut pending = Vec::from_iter(keys);
        while let Some(key) = pending.pop() {
            pending.extend(self.unused.remove(key).into_iter().flatten().flat_map(|it| &it.uses));
        }
    }

    pub(super) fn mark(&mut self, is_used: impl Fn(&Declaration) -> bool) {
        let used = Vec::from_iter(self.unused().filter(|it| is_used(it)).map(|it| &it.key));
        self.mark_keys(used);
    }

    /// Marks those that one of the words names, as TableGen or C++ would.
    pub(super) fn mark_named<'w>(&mut self, words: impl Iterator<Item = &'w str>) {
        let mut by_name = FxHashMap::<String, Vec<&Key>>::default();
        for it in self.unused() {
            for name in it.cpp_names().into_iter().chain([it.name.clone()]) {
                by_name.entry(name).or_default().push(&it.key);
            }
        }
        if !by_name.is_empty() {
            self.mark_keys(words.filter_map(|word| by_name.remove(word)).flatten());
        }
    }

    /// `caveat` ends each message.
    pub(super) fn diagnostics(&self, caveat: &str) -> Vec<Diagnostic> {
        let others = |user: &'a Declaration| user.uses.iter().filter(move |&it| *it != user.key);
        let named = FxHashSet::from_iter(self.unused().flat_map(others));
        self.unused
            .iter()
            .map(|(key, all)| all[0].diagnostic(named.contains(key), caveat))
            .collect()
    }
}
