//! A set of value types, as bits.

use std::ops::{BitAnd, BitOr, Sub};

const WORDS: usize = 8;

/// Holds the indices of types, in the order in which `llvm-tblgen` numbers them.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub(super) struct TypeSet([u64; WORDS]);

/// What one value can still be in one hardware mode. `None` until something constrains it.
pub(super) type Candidates = Option<TypeSet>;

/// Whether a value's candidates, one entry for each mode, differ between modes.
pub(super) fn varies(types: &[Candidates]) -> bool {
    types.iter().any(|&set| set != types[0])
}

impl TypeSet {
    pub(super) const CAPACITY: usize = WORDS * 64;
    pub(super) const EMPTY: TypeSet = TypeSet([0; WORDS]);

    pub(super) fn single(index: usize) -> TypeSet {
        TypeSet::from_iter([index])
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub(super) fn len(self) -> usize {
        self.0.iter().filter(|&&word| word != 0).map(|word| word.count_ones() as usize).sum()
    }

    pub(super) fn contains(self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 != 0
    }

    #[inline]
    pub(super) fn overlaps(self, other: TypeSet) -> bool {
        !(self & other).is_empty()
    }

    pub(super) fn iter(self) -> impl Iterator<Item = usize> + Clone {
        let (mut words, mut at) = (self.0, 0);
        std::iter::from_fn(move || {
            while *words.get(at)? == 0 {
                at += 1;
            }
            let bit = words[at].trailing_zeros() as usize;
            words[at] &= words[at] - 1;
            Some(at * 64 + bit)
        })
    }

    /// The member of a set that has exactly one.
    pub(super) fn only(self) -> Option<usize> {
        let at = self.0.iter().position(|&word| word != 0)?;
        (!self.has_several()).then(|| at * 64 + self.0[at].trailing_zeros() as usize)
    }

    pub(super) fn has_several(self) -> bool {
        let in_one_word = self.0.iter().fold(0, |any, word| any | word & word.wrapping_sub(1));
        in_one_word != 0 || self.0.iter().filter(|&&word| word != 0).count() > 1
    }

    pub(super) fn filter(self, keep: impl Fn(usize) -> bool) -> TypeSet {
        self.iter().filter(|&index| keep(index)).collect()
    }

    #[inline]
    fn zip(self, other: TypeSet, combine: impl Fn(u64, u64) -> u64) -> TypeSet {
        let mut words = self.0;
        for (word, other) in words.iter_mut().zip(&other.0) {
            *word = combine(*word, *other);
        }
        TypeSet(words)
    }
}

/// The derived one would call `memcmp`.
impl PartialEq for TypeSet {
    #[inline]
    fn eq(&self, other: &TypeSet) -> bool {
        self.zip(*other, |a, b| a ^ b).is_empty()
    }
}

impl FromIterator<usize> for TypeSet {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> TypeSet {
        let mut set = TypeSet::EMPTY;
        for index in indices {
            set.0[index / 64] |= 1 << (index % 64);
        }
        set
    }
}

impl BitAnd for TypeSet {
    type Output = TypeSet;

    #[inline]
    fn bitand(self, other: TypeSet) -> TypeSet {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for TypeSet {
    type Output = TypeSet;

    #[inline]
    fn bitor(self, other: TypeSet) -> TypeSet {
        self.zip(other, |a, b| a | b)
    }
}

impl Sub for TypeSet {
    type Output = TypeSet;

    #[inline]
    fn sub(self, other: TypeSet) -> TypeSet {
        self.zip(other, |a, b| a & !b)
    }
}
