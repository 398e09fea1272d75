//! Finds the names that rules spell as constants by their addresses, without hashing their text.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use rustc_hash::FxBuildHasher;

use super::{ClassId, Store, Symbol};

const SLOTS: usize = 1024;
const PROBES: usize = 4;

/// The id of a name never changes, so nothing here is ever outdated.
#[derive(Clone, Default)]
pub(super) struct ConstantNames {
    symbols: ByAddress<Symbol>,
    classes: ByAddress<ClassId>,
}

impl Store {
    pub(crate) fn constant_symbol(&self, name: &'static str) -> Option<Symbol> {
        self.constant_names.symbols.get(name, || self.symbols.find(name))
    }

    /// The class need not be defined any more.
    pub(crate) fn constant_class(&self, name: &'static str) -> Option<ClassId> {
        self.constant_names.classes.get(name, || self.find_class(name))
    }
}

#[derive(Clone)]
struct ByAddress<T>(Box<[OnceLock<(&'static str, T)>]>);

impl<T> Default for ByAddress<T> {
    fn default() -> ByAddress<T> {
        ByAddress((0..SLOTS + PROBES).map(|_| OnceLock::new()).collect())
    }
}

impl<T: Copy> ByAddress<T> {
    fn get(&self, name: &'static str, find: impl FnOnce() -> Option<T>) -> Option<T> {
        let first = FxBuildHasher.hash_one(name.as_ptr()) as usize % SLOTS;
        for slot in &self.0[first..first + PROBES] {
            match slot.get() {
                Some(&(known, id)) if std::ptr::eq(known, name) => return Some(id),
                Some(_) => {}
                None => return find().inspect(|&id| _ = slot.set((name, id))),
            }
        }
        find()
    }
}
