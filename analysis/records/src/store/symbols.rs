//! Interned text: identifiers and the contents of strings.

use std::hash::BuildHasher;
use std::ops::{Index, Range};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Id, id, spread};

id!(pub Symbol);

#[derive(Clone, Default)]
pub struct Symbols {
    text: String,
    ends: Vec<usize>,
    /// With each symbol's hash, so that growing never touches the text.
    table: HashTable<(Symbol, u32)>,
}

impl Symbols {
    pub(super) fn reserve_for_a_target(&mut self) {
        self.text.reserve(5_000_000);
        let more = 100_000_usize.saturating_sub(self.table.len());
        self.table.reserve(more, |&(_, hash)| spread(hash));
    }

    pub(crate) fn intern(&mut self, text: &str) -> Symbol {
        let hash = FxBuildHasher.hash_one(text) as u32;
        self.find_hashed(text, hash).unwrap_or_else(|| {
            let symbol = Symbol::from_raw(self.ends.len() as u32);
            self.text.push_str(text);
            self.ends.push(self.text.len());
            self.table.insert_unique(spread(hash), (symbol, hash), |&(_, hash)| spread(hash));
            symbol
        })
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.find_hashed(text, FxBuildHasher.hash_one(text) as u32)
    }

    fn find_hashed(&self, text: &str, hash: u32) -> Option<Symbol> {
        let same = |&(symbol, other): &(Symbol, u32)| {
            other == hash && self.text.as_bytes()[self.range(symbol)] == *text.as_bytes()
        };
        self.table.find(spread(hash), same).map(|&(symbol, _)| symbol)
    }

    #[inline]
    fn range(&self, symbol: Symbol) -> Range<usize> {
        let start = symbol.index().checked_sub(1).map_or(0, |previous| self.ends[previous]);
        start..self.ends[symbol.index()]
    }
}

impl Index<Symbol> for Symbols {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        &self.text[self.range(symbol)]
    }
}
