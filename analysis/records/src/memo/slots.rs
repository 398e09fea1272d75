//! A sparse array that many threads fill, and whose items stay in place.

use std::sync::OnceLock;

const PAGE: usize = 64;

type Page<T> = Box<[OnceLock<T>]>;

pub(super) struct Slots<T> {
    pages: Vec<OnceLock<Page<T>>>,
}

impl<T> Slots<T> {
    pub(super) fn new(len: usize) -> Slots<T> {
        let mut slots = Slots { pages: Vec::new() };
        slots.reserve(len);
        slots
    }

    pub(super) fn reserve(&mut self, len: usize) {
        self.pages.resize_with(len / PAGE + 1, OnceLock::new);
    }

    pub(super) fn get(&self, index: usize) -> Option<&T> {
        self.pages[index / PAGE].get()?[index % PAGE].get()
    }

    /// Waits if another thread is making the item.
    pub(super) fn get_or_make(&self, index: usize, make: impl FnOnce() -> T) -> &T {
        self.get(index).unwrap_or_else(|| self.make(index, make))
    }

    #[cold]
    fn make(&self, index: usize, make: impl FnOnce() -> T) -> &T {
        let empty = || (0..PAGE).map(|_| OnceLock::new()).collect();
        self.pages[index / PAGE].get_or_init(empty)[index % PAGE].get_or_init(make)
    }

    /// Keeps the item that is there already, if any.
    pub(super) fn fill(&self, index: usize, item: T) -> &T {
        self.make(index, || item)
    }

    pub(super) fn take(&mut self, index: usize) -> Option<T> {
        self.pages[index / PAGE].get_mut()?[index % PAGE].take()
    }
}
