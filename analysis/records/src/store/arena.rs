//! Append-only tables with typed indices.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

pub trait Id: Copy {
    fn from_raw(raw: u32) -> Self;
    fn raw(self) -> u32;

    fn index(self) -> usize {
        self.raw() as usize
    }
}

/// Declares types of indices.
macro_rules! id {
    ($($(#[$doc:meta])* $vis:vis $name:ident),+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $vis struct $name(u32);

        impl $crate::store::Id for $name {
            fn from_raw(raw: u32) -> Self {
                $name(raw)
            }

            fn raw(self) -> u32 {
                self.0
            }
        }
    )+};
}
pub(super) use id;

#[derive(Clone)]
pub struct Arena<I, T> {
    items: Vec<T>,
    id: PhantomData<I>,
}

impl<I, T> Default for Arena<I, T> {
    fn default() -> Self {
        Arena { items: Vec::new(), id: PhantomData }
    }
}

impl<I: Id, T> Arena<I, T> {
    pub(crate) fn push(&mut self, item: T) -> I {
        self.items.push(item);
        I::from_raw(self.items.len() as u32 - 1)
    }

    pub(crate) fn reserve(&mut self, more: usize) {
        self.items.reserve(more);
    }

    pub(crate) fn len(&self) -> usize {
        self.items.len()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        (0..self.items.len() as u32).map(I::from_raw)
    }

    pub(crate) fn partition_point(&self, is_before: impl FnMut(&T) -> bool) -> I {
        I::from_raw(self.items.partition_point(is_before) as u32)
    }
}

impl<I: Id, T> Index<I> for Arena<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.items[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Arena<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.items[id.index()]
    }
}

/// An arena in which equal items share an id.
#[derive(Clone)]
pub struct Interner<I, T> {
    items: Arena<I, T>,
    table: HashTable<I>,
}

impl<I, T> Default for Interner<I, T> {
    fn default() -> Self {
        Interner { items: Arena::default(), table: HashTable::new() }
    }
}

impl<I: Id, T: Hash + Eq> Interner<I, T> {
    pub(crate) fn intern(&mut self, item: T) -> I {
        let Interner { items, table } = self;
        let hash = FxBuildHasher.hash_one(&item);
        let entry =
            table.entry(hash, |&id| items[id] == item, |&id| FxBuildHasher.hash_one(&items[id]));
        *entry.or_insert_with(|| items.push(item)).get()
    }
}

impl<I: Id, T> Index<I> for Interner<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.items[id]
    }
}
