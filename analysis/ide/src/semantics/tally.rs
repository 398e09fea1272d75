//! Counts what the records of a template have in one place.

use std::cmp::Reverse;
use std::hash::Hash;

use records::grouped;
use records::store::{RecordId, Store};
use rustc_hash::FxHashSet;

pub(crate) struct Tally<T> {
    /// The commonest first.
    pub(crate) shares: Vec<Share<T>>,
    /// How many records have any item.
    pub(crate) holders: usize,
    /// Less than `total` if only a sample was examined.
    pub(crate) examined: usize,
    pub(crate) total: usize,
}

pub(crate) struct Share<T> {
    pub(crate) item: T,
    /// The first record that has it, with a name if any does.
    pub(crate) example: RecordId,
    pub(crate) count: usize,
}

impl<T: Clone + Eq + Hash> Tally<T> {
    /// Each item of `found` comes with an index into `records`.
    pub(crate) fn new(
        store: &Store,
        records: &[RecordId],
        examined: usize,
        mut found: Vec<(usize, T)>,
    ) -> Tally<T> {
        found.sort_by_key(|&(index, _)| index);
        let holders = found.iter().map(|&(index, _)| index).collect::<FxHashSet<_>>().len();
        let share = |(item, group): (T, Vec<(usize, T)>)| {
            let mut holders: Vec<_> = group.iter().map(|&(index, _)| records[index]).collect();
            holders.dedup();
            let named = holders.iter().find(|&&it| store.records[it].name.is_some());
            Share { item, example: *named.unwrap_or(&holders[0]), count: holders.len() }
        };
        let mut shares: Vec<_> = grouped(found, |it| it.1.clone()).into_iter().map(share).collect();
        shares.sort_by_key(|share| Reverse(share.count));
        Tally { shares, holders, examined, total: records.len() }
    }
}

impl<T> Tally<T> {
    pub(crate) fn map<U>(self, f: impl Fn(T) -> U) -> Tally<U> {
        let Tally { shares, holders, examined, total } = self;
        let map = |Share { item, example, count }| Share { item: f(item), example, count };
        Tally { shares: shares.into_iter().map(map).collect(), holders, examined, total }
    }
}

/// Each index below `count` once, in an order of which any start is spread evenly.
///
/// Every nth record would not do, as a multiclass makes its records in a cycle.
pub(crate) fn spread(count: usize) -> impl Iterator<Item = usize> {
    let golden_section = count * 618 / 1000;
    let stride = (golden_section..count).find(|&it| gcd(it, count) == 1).unwrap_or(1);
    (0..count).map(move |step| step * stride % count)
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::spread;

    #[test]
    fn spread_visits_each_index_once() {
        for count in 0..200 {
            let mut indices: Vec<_> = spread(count).collect();
            indices.sort_unstable();
            assert!(indices.into_iter().eq(0..count));
        }
    }
}
