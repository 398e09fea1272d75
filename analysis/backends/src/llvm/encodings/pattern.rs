//! The fixed bits by which an instruction is recognised.

use std::fmt;
use std::ops::Range;

use smallvec::SmallVec;

const WORD: usize = u64::BITS as usize;

/// A set of bit positions. Its last word is never zero, so equal sets compare equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Mask(SmallVec<[u64; 2]>);

impl Mask {
    pub(super) fn span(positions: Range<usize>) -> Mask {
        let below = |end: usize, word: usize| match end.saturating_sub(word * WORD) {
            count @ ..WORD => (1 << count) - 1,
            _ => u64::MAX,
        };
        let words = 0..positions.end.div_ceil(WORD);
        Mask::new(words.map(|word| below(positions.end, word) & !below(positions.start, word)))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn and(&self, other: &Mask) -> Mask {
        self.combine(other, |own, other| own & other)
    }

    pub(super) fn or(&self, other: &Mask) -> Mask {
        self.combine(other, |own, other| own | other)
    }

    pub(super) fn without(&self, other: &Mask) -> Mask {
        self.combine(other, |own, other| own & !other)
    }

    /// Each stretch of neighbouring positions, the lowest first.
    pub(super) fn runs(&self) -> impl Iterator<Item = Mask> {
        let (mut next, limit) = (0, self.0.len() * WORD);
        std::iter::from_fn(move || {
            let start = (next..limit).find(|&position| self.contains(position))?;
            next = (start..limit).find(|&position| !self.contains(position)).unwrap_or(limit);
            Some(Mask::span(start..next))
        })
    }

    fn new(words: impl Iterator<Item = u64>) -> Mask {
        let mut words: SmallVec<[u64; 2]> = words.collect();
        words.truncate(words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1));
        Mask(words)
    }

    fn combine(&self, other: &Mask, operation: impl Fn(u64, u64) -> u64) -> Mask {
        let words = 0..self.0.len().max(other.0.len());
        Mask::new(words.map(|index| operation(self.word(index), other.word(index))))
    }

    fn word(&self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }

    fn contains(&self, position: usize) -> bool {
        self.word(position / WORD) >> (position % WORD) & 1 == 1
    }

    fn insert(&mut self, position: usize) {
        if self.0.len() <= position / WORD {
            self.0.resize(position / WORD + 1, 0);
        }
        self.0[position / WORD] |= 1 << (position % WORD);
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct BitPattern {
    pub(super) width: usize,
    /// The positions that hold a 0 or a 1.
    pub(super) fixed: Mask,
    pub(super) ones: Mask,
}

impl BitPattern {
    /// Whether some word of machine code matches both.
    pub(super) fn overlaps(&self, other: &BitPattern) -> bool {
        self.ones.and(&other.fixed) == other.ones.and(&self.fixed)
    }
}

/// The lowest bit first, and `None` for one that may be anything.
impl Extend<Option<bool>> for BitPattern {
    fn extend<I: IntoIterator<Item = Option<bool>>>(&mut self, bits: I) {
        for bit in bits {
            if bit.is_some() {
                self.fixed.insert(self.width);
            }
            if bit == Some(true) {
                self.ones.insert(self.width);
            }
            self.width += 1;
        }
    }
}

impl FromIterator<Option<bool>> for BitPattern {
    fn from_iter<I: IntoIterator<Item = Option<bool>>>(bits: I) -> BitPattern {
        let mut pattern = BitPattern::default();
        pattern.extend(bits);
        pattern
    }
}

/// The highest bit first, in bytes, with a dot for each bit that is not fixed.
impl fmt::Display for BitPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.width).rev().try_for_each(|position| {
            let digit = match (self.fixed.contains(position), self.ones.contains(position)) {
                (false, _) => '.',
                (true, false) => '0',
                (true, true) => '1',
            };
            write!(f, "{digit}{}", if position % 8 == 0 && position > 0 { " " } else { "" })
        })
    }
}
