//! A part of a text, as ranges that can be searched quickly.

use syntax::TextRange;

/// In order, and disjoint.
pub(crate) struct RangeSet(Vec<TextRange>);

impl RangeSet {
    /// Whether it shares a byte with `range`. An empty range stands for the byte after it.
    pub(crate) fn overlaps(&self, range: TextRange) -> bool {
        let next = self.0.get(self.0.partition_point(|it| it.end() <= range.start()));
        next.is_some_and(|it| it.start() < range.end() || it.start() <= range.start())
    }
}

impl FromIterator<TextRange> for RangeSet {
    fn from_iter<I: IntoIterator<Item = TextRange>>(ranges: I) -> RangeSet {
        let mut ranges = Vec::from_iter(ranges);
        ranges.sort_by_key(|range| range.start());
        ranges.dedup_by(|next, last| {
            let touches = next.start() <= last.end();
            if touches {
                *last = last.cover(*next);
            }
            touches
        });
        RangeSet(ranges)
    }
}
