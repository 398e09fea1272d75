//! Tracks what each query reads, so that an edit invalidates only the queries that it affects.

mod dependency;
mod dependents;
mod shard;
#[cfg(test)]
mod tests;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use rayon::prelude::*;

pub(crate) use self::dependency::{Changes, Dependency, NameHash, Query, QueryKind};
pub(crate) use self::dependents::Dependents;
use self::shard::Shard;

/// Parallel work is cut into many chunks for each thread, as its items differ much in cost.
const CHUNKS_PER_THREAD: usize = 32;

struct Running {
    query: Query,
    /// Most reads repeat the one before, as a rule reads several fields of one record.
    last_read: Option<Dependency>,
    dependents: Arc<Dependents>,
    /// Borrowed from `dependents`.
    shard: Shard,
}

thread_local! {
    static RUNNING: RefCell<Option<Running>> = const { RefCell::new(None) };
    /// Whether there is a [`RUNNING`] query. This is all that an untracked read looks at.
    static IS_TRACKING: Cell<bool> = const { Cell::new(false) };
}

/// Adds a dependency to the running query, if there is one.
#[inline]
pub(crate) fn track(dependency: Dependency) {
    if IS_TRACKING.get() {
        add_to_running(dependency);
    }
}

fn add_to_running(dependency: Dependency) {
    RUNNING.with_borrow_mut(|running| {
        let Some(Running { query, last_read, shard, .. }) = running else { return };
        if dependency.is_field() {
            shard.add_field(dependency, query.kind);
        } else if last_read.replace(dependency) != Some(dependency) {
            shard.add(dependency, *query);
        }
    });
}

/// Maps on all cores. Unlike with plain rayon, the reads count for the caller's query.
pub fn in_parallel<'i, I: Sync, T: Send>(
    items: &'i [I],
    map: impl Fn(&'i I) -> T + Sync,
) -> Vec<T> {
    if items.len() < 2 {
        return items.iter().map(map).collect();
    }
    let caller = RUNNING.with_borrow(|it| it.as_ref().map(|it| (it.dependents.clone(), it.query)));
    let caller = caller.as_ref().map(|(dependents, query)| (dependents, *query));
    let size = items.len().div_ceil(CHUNKS_PER_THREAD * rayon::current_num_threads());
    let chunks = items.par_chunks(size).with_max_len(1);
    chunks.flat_map_iter(|chunk| run(caller, || Vec::from_iter(chunk.iter().map(&map)))).collect()
}

/// Runs a query whose reads go to these dependents. With `None`, they are not tracked.
pub(crate) fn run<T>(tracked: Option<(&Arc<Dependents>, Query)>, work: impl FnOnce() -> T) -> T {
    // Cancellation unwinds, hence the guard.
    let _outer = scopeguard::guard(enter(tracked), leave);
    work()
}

/// Runs a query that is tracked if the running one is.
pub(crate) fn run_nested<T>(query: Query, work: impl FnOnce() -> T) -> T {
    let _outer = scopeguard::guard(Outer::SameRoot(switch_query(query)), leave);
    work()
}

/// What was running on this thread before.
enum Outer {
    SameRoot(Option<Query>),
    OtherRoot(Option<Box<Running>>),
}

fn enter(tracked: Option<(&Arc<Dependents>, Query)>) -> Outer {
    let current = RUNNING.with_borrow(|it| it.as_ref().map(|it| Arc::as_ptr(&it.dependents)));
    if current == tracked.map(|(dependents, _)| Arc::as_ptr(dependents)) {
        return Outer::SameRoot(tracked.and_then(|(_, query)| switch_query(query)));
    }
    let running = tracked.map(|(dependents, query)| Running {
        query,
        last_read: None,
        shard: dependents.lend(),
        dependents: dependents.clone(),
    });
    Outer::OtherRoot(switch_root(running).map(Box::new))
}

fn leave(outer: Outer) {
    match outer {
        Outer::SameRoot(query) => _ = query.map(switch_query),
        Outer::OtherRoot(running) => {
            if let Some(Running { dependents, shard, .. }) = switch_root(running.map(|it| *it)) {
                dependents.give_back(shard);
            }
        }
    }
}

fn switch_query(query: Query) -> Option<Query> {
    RUNNING.with_borrow_mut(|running| {
        let running = running.as_mut()?;
        running.last_read = None;
        Some(std::mem::replace(&mut running.query, query))
    })
}

fn switch_root(running: Option<Running>) -> Option<Running> {
    IS_TRACKING.set(running.is_some());
    RUNNING.replace(running)
}
