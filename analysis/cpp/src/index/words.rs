//! Sets of words, kept as sorted hashes.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

const RECENT_WORDS: usize = 1024;

/// The hash of a word. About one in 2,000 words that LLVM lacks has that of a word in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Word(u32);

impl Word {
    pub(super) fn new(text: &str) -> Word {
        Word::of_bytes(text.as_bytes())
    }

    pub(super) fn of_bytes(bytes: &[u8]) -> Word {
        let hash = FxBuildHasher.hash_one(bytes);
        Word((hash ^ hash >> 32) as u32)
    }
}

pub(super) struct WordSet(Box<[Word]>);

impl WordSet {
    pub(super) fn contains(&self, word: Word) -> bool {
        self.0.binary_search(&word).is_ok()
    }

    /// Those of the sorted `words` that are in the set.
    pub(super) fn among<'a>(&'a self, words: &'a [Word]) -> impl Iterator<Item = Word> {
        let (few, many) =
            if words.len() < self.0.len() { (words, &*self.0) } else { (&*self.0, words) };
        few.iter().copied().filter(|word| many.binary_search(word).is_ok())
    }
}

pub(super) struct WordSetBuilder {
    words: Vec<Word>,
    /// Most words repeat one nearby, and are dropped before they must be sorted.
    recent: [Option<Word>; RECENT_WORDS],
}

impl WordSetBuilder {
    pub(super) fn new() -> WordSetBuilder {
        WordSetBuilder { words: Vec::new(), recent: [None; RECENT_WORDS] }
    }

    pub(super) fn insert(&mut self, word: Word) {
        if self.recent[word.0 as usize % RECENT_WORDS].replace(word) != Some(word) {
            self.words.push(word);
        }
    }

    pub(super) fn finish(self) -> WordSet {
        WordSet(sorted_set(self.words))
    }
}

pub(super) fn sorted_set<T: Ord + Copy>(mut items: Vec<T>) -> Box<[T]> {
    items.sort_unstable();
    items.dedup();
    // A copy, since an allocator need not free what a vector gives back.
    items[..].into()
}
