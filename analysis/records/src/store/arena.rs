//! Append-only tables with typed indices.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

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

    pub(crate) fn len(&self) -> usize {
        self.items.len()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        (0..self.items.len() as u32).map(I::from_raw)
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

const CHUNK: usize = 256;

/// An arena that grows without moving its items. Its clones share each full chunk until they write
/// to it.
#[derive(Clone)]
pub struct ChunkedArena<I, T> {
    full: Vec<Arc<[T; CHUNK]>>,
    last: Vec<T>,
    id: PhantomData<I>,
}

impl<I, T> Default for ChunkedArena<I, T> {
    fn default() -> Self {
        ChunkedArena { full: Vec::new(), last: Vec::new(), id: PhantomData }
    }
}

impl<I: Id, T> ChunkedArena<I, T> {
    #[inline]
    pub(crate) fn push(&mut self, item: T) -> I {
        if self.last.len() == CHUNK {
            self.end_chunk();
        }
        self.last.push(item);
        I::from_raw(self.len() as u32 - 1)
    }

    #[cold]
    fn end_chunk(&mut self) {
        let chunk: Arc<[T]> = self.last.drain(..).collect();
        self.full.push(chunk.try_into().ok().expect("the last chunk is full"));
    }

    pub(crate) fn len(&self) -> usize {
        self.full.len() * CHUNK + self.last.len()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        (0..self.len() as u32).map(I::from_raw)
    }
}

impl<I: Id, T> Index<I> for ChunkedArena<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        match self.full.get(id.index() / CHUNK) {
            Some(chunk) => &chunk[id.index() % CHUNK],
            None => &self.last[id.index() - self.full.len() * CHUNK],
        }
    }
}

impl<I: Id, T: Clone> IndexMut<I> for ChunkedArena<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        match id.index().checked_sub(self.full.len() * CHUNK) {
            Some(index) => &mut self.last[index],
            None => &mut unshared(&mut self.full[id.index() / CHUNK])[id.index() % CHUNK],
        }
    }
}

/// Out of line, as a copy takes much of the stack.
#[inline(never)]
fn unshared<T: Clone>(chunk: &mut Arc<[T; CHUNK]>) -> &mut [T; CHUNK] {
    Arc::make_mut(chunk)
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

#[cfg(test)]
mod tests {
    use super::{CHUNK, ChunkedArena, Id};
    use crate::store::RecordId;

    #[test]
    fn clones_do_not_see_each_others_writes() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut all = vec![(ChunkedArena::<RecordId, u32>::default(), Vec::new())];
        for step in 0..20 * CHUNK as u32 {
            let which = random.usize(..all.len());
            if step % 1000 == 999 {
                all.push(all[which].clone());
            }
            let (arena, model) = &mut all[which];
            assert_eq!(arena.push(step).index(), model.len());
            model.push(step);
            let id = RecordId::from_raw(random.u32(..model.len() as u32));
            (arena[id], model[id.index()]) = (step, step);
        }
        for (arena, model) in all {
            assert_eq!(Vec::from_iter(arena.ids().map(|id| arena[id])), model);
        }
    }
}
