//! Which queries have read what.

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use super::shard::Shard;
use super::{Changes, Dependency, Query};

/// Each thread borrows a shard to write to, so that a read takes no lock.
#[derive(Default)]
pub(crate) struct Dependents {
    shards: Mutex<Vec<Shard>>,
    /// How many links the shards had when they last held no garbage.
    live_links: usize,
}

impl Dependents {
    pub(super) fn lend(&self) -> Shard {
        self.shards.lock().pop().unwrap_or_default()
    }

    pub(super) fn give_back(&self, shard: Shard) {
        self.shards.lock().push(shard);
    }

    /// Calls `outdate` for each query that must run again, with repeats. It says whether the
    /// readers of that query must too.
    pub(crate) fn outdate(&mut self, changes: &Changes, mut outdate: impl FnMut(Query) -> bool) {
        self.collect_garbage();
        let (shards, mut outdated) = (self.shards.get_mut(), Vec::new());
        for (fields, records) in &changes.edited {
            let readers = shards.iter().flat_map(|shard| shard.kinds_that_read(fields));
            let kinds = FxHashSet::from_iter(readers);
            for shard in shards.iter_mut().filter(|_| !kinds.is_empty()) {
                for &record in records {
                    let is_affected = |query: Query| kinds.contains(&query.kind);
                    shard.take(Dependency::Record(record), is_affected, &mut outdated);
                }
            }
        }
        let mut take = |dependency, outdated: &mut Vec<Query>| {
            shards.iter_mut().for_each(|shard| shard.take(dependency, |_| true, outdated));
        };
        changes.dependencies.iter().for_each(|&it| take(it, &mut outdated));
        while let Some(query) = outdated.pop() {
            if outdate(query) {
                take(Dependency::Query(query), &mut outdated);
                take(Dependency::AnyQueryOf(query.kind), &mut outdated);
            }
        }
    }

    /// A query that reruns registers its reads again, and the links of outdated ones stay behind.
    fn collect_garbage(&mut self) {
        let shards = self.shards.get_mut();
        let links = |shards: &[Shard]| shards.iter().map(Shard::link_count).sum::<usize>();
        if self.live_links == 0 {
            self.live_links = links(shards);
        } else if links(shards) > 2 * self.live_links {
            shards.iter_mut().for_each(Shard::compact);
            self.live_links = links(shards);
        }
    }
}
