//! Picks some of a record's fields. A branch for each field would often be mispredicted.

/// A set of positions among the first [`Positions::COUNT`] of some values.
pub(crate) struct Positions(u64);

impl Positions {
    pub(crate) const COUNT: usize = 64;

    pub(crate) fn of<T: Copy>(values: &[T], is_picked: impl Fn(T) -> bool) -> Positions {
        let first = &values[..values.len().min(Positions::COUNT)];
        Positions(first.iter().rfold(0, |set, &value| set << 1 | u64::from(is_picked(value))))
    }

    pub(super) fn retain(self, keep: impl Fn(usize) -> bool) -> Positions {
        Positions(self.fold(0, |kept, at| kept | u64::from(keep(at)) << at))
    }
}

impl Iterator for Positions {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let lowest = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}
