//! Which fragments contain which, and whether they recurse.

use records::{Finding, LazyMap, Record, Records};
use rustc_hash::FxHashMap;

use super::FragmentCode;
use crate::llvm::patterns::PatternCode;
use crate::llvm::patterns::arena::MAX_DEPTH;
use crate::llvm::patterns::scan::records_in;
use crate::td;

pub(super) struct NestingGraph<'w> {
    records: Records<'w>,
    uses: LazyMap<Vec<Record<'w>>>,
    /// `None` if a cycle can be reached, or if the limit is exceeded by more than one level.
    heights: LazyMap<Option<usize>>,
}

impl<'w> NestingGraph<'w> {
    pub(super) fn new(records: Records<'w>) -> NestingGraph<'w> {
        NestingGraph { records, uses: LazyMap::new(records), heights: LazyMap::new(records) }
    }

    pub(super) fn uses(&self, fragment: Record<'w>) -> &[Record<'w>] {
        self.uses.get(fragment.id(), || {
            let named = fragment.value(td::PatFrags::Fragments).into_iter().flat_map(records_in);
            named.filter(|record| record.is_a(td::PatFrags)).collect()
        })
    }

    /// The order in which `llvm-tblgen` reads fragments.
    pub(super) fn precedes(&self, left: Record<'w>, right: Record<'w>) -> bool {
        let by_side = left.is_a(td::OutPatFrag).cmp(&right.is_a(td::OutPatFrag));
        by_side.then_with(|| self.records.compare_names(left, right)).is_lt()
    }

    /// Whether it is safe to recurse into the fragments that this one uses.
    pub(super) fn is_bounded(&self, fragment: Record<'w>) -> bool {
        self.height(fragment).is_some_and(|height| height <= MAX_DEPTH)
    }

    /// Of a cycle or an overlong chain, just one member gets the error.
    pub(super) fn error(&self, fragment: Record<'w>) -> Option<Finding> {
        let Some(height) = self.height(fragment) else {
            return self.cycle_from(fragment).map(|cycle| recursion(&cycle));
        };
        (height == MAX_DEPTH + 1).then(|| {
            let message = format!(
                "`{fragment}` nests more than {MAX_DEPTH} fragments, which is past \
                 tablegen-analyzer's limit, so it is not checked"
            );
            Finding::new(PatternCode::PatternSizeLimit, fragment.place(), message)
        })
    }

    fn height(&self, fragment: Record<'w>) -> Option<usize> {
        *self.heights.get(fragment.id(), || {
            // `None` for those on the path.
            let mut heights = FxHashMap::from_iter([(fragment, None)]);
            let mut path = vec![(fragment, self.uses(fragment).iter())];
            while path.len() <= MAX_DEPTH + 2 {
                let Some((last, remaining)) = path.last_mut() else { return heights[&fragment] };
                match remaining.next() {
                    Some(&used) if !heights.contains_key(&used) => {
                        heights.insert(used, None);
                        path.push((used, self.uses(used).iter()));
                    }
                    Some(used) => _ = heights[used]?,
                    None => {
                        let below = self.uses(*last).iter().filter_map(|used| heights[used]);
                        heights.insert(*last, Some(below.max().map_or(0, |most| most + 1)));
                        path.pop();
                    }
                }
            }
            None
        })
    }

    /// A shortest cycle of which this fragment is the first to be read.
    fn cycle_from(&self, first: Record<'w>) -> Option<Vec<Record<'w>>> {
        let mut users = FxHashMap::default();
        let mut queue = std::collections::VecDeque::from([first]);
        while let Some(user) = queue.pop_front() {
            for &used in self.uses(user) {
                if used == first {
                    let back = std::iter::successors(Some(user), |it| users.get(it).copied());
                    return Some(back.collect::<Vec<_>>().into_iter().rev().collect());
                }
                if !users.contains_key(&used) && self.precedes(first, used) {
                    users.insert(used, user);
                    queue.push_back(used);
                }
            }
        }
        None
    }
}

/// Each fragment of `cycle` uses the next, and the last uses the first.
fn recursion(cycle: &[Record<'_>]) -> Finding {
    let body = |fragment: Record<'_>| fragment.place().field(td::PatFrags::Fragments).element(0);
    let message = match cycle {
        [first, second, ..] => format!("`{first}` contains itself, by way of `{second}`"),
        _ => format!("`{}` contains itself", cycle[0]),
    };
    let steps = cycle.iter().zip(cycle.iter().cycle().skip(1)).skip(1).take(8);
    let notes = steps.map(|(&from, to)| (body(from), format!("`{from}` uses `{to}`"))).collect();
    Finding { notes, ..Finding::new(FragmentCode::RecursiveFragment, body(cycle[0]), message) }
}
