//! Tracks what each query reads, so that an edit invalidates only the queries that it affects.

mod dependents;

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

pub(crate) use self::dependents::{Changes, Dependency, Dependents, NameHash, Query, QueryKind};

const RECENT_READS: usize = 1 << 12;
/// Parallel work is cut into many chunks for each thread, as its items differ much in cost.
const CHUNKS_PER_THREAD: usize = 32;

#[derive(Clone)]
struct Running {
    query: Query,
    dependents: Arc<Dependents>,
}

struct Tracker {
    running: Option<Running>,
    /// Most reads repeat one of these, which the [`Dependents`] of `epoch` already have.
    recent: Vec<Option<(Dependency, Query)>>,
    epoch: u64,
}

thread_local! {
    static TRACKER: RefCell<Tracker> =
        const { RefCell::new(Tracker { running: None, recent: Vec::new(), epoch: 0 }) };
}

/// Adds a dependency to the running query, if there is one.
#[inline]
pub(crate) fn track(dependency: Dependency) {
    TRACKER.with_borrow_mut(|tracker| {
        let Some(Running { query, dependents }) = &tracker.running else { return };
        let query = if dependency.is_field() { Query { subject: 0, ..*query } } else { *query };
        let read = Some((dependency, query));
        let recent = &mut tracker.recent[FxBuildHasher.hash_one(read) as usize % RECENT_READS];
        if *recent != read {
            *recent = read;
            dependents.add(dependency, query);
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
    let running = TRACKER.with_borrow(|tracker| tracker.running.clone());
    let size = items.len().div_ceil(CHUNKS_PER_THREAD * rayon::current_num_threads());
    let chunks = items.par_chunks(size).with_max_len(1).flat_map_iter(|chunk| {
        with_running(running.clone(), || chunk.iter().map(&map).collect::<Vec<_>>())
    });
    chunks.collect()
}

/// Runs a query whose reads go to `dependents`. With none, they are not tracked.
pub(crate) fn run<T>(
    dependents: Option<&Arc<Dependents>>,
    query: Query,
    work: impl FnOnce() -> T,
) -> T {
    let current = TRACKER.with_borrow(|it| Some(Arc::as_ptr(&it.running.as_ref()?.dependents)));
    if current == dependents.map(Arc::as_ptr) {
        return run_nested(query, work);
    }
    with_running(dependents.map(|it| Running { query, dependents: it.clone() }), work)
}

/// Runs a query that is tracked if the running one is.
pub(crate) fn run_nested<T>(query: Query, work: impl FnOnce() -> T) -> T {
    let switch = |query| {
        TRACKER
            .with_borrow_mut(|it| Some(std::mem::replace(&mut it.running.as_mut()?.query, query)))
    };
    // Cancellation unwinds, hence the guard.
    let _outer = scopeguard::guard(switch(query), |outer| _ = outer.map(switch));
    work()
}

fn with_running<T>(running: Option<Running>, work: impl FnOnce() -> T) -> T {
    let switch = |running: Option<Running>| {
        TRACKER.with_borrow_mut(|tracker| {
            let epoch = running.as_ref().map_or(tracker.epoch, |it| it.dependents.epoch);
            if std::mem::replace(&mut tracker.epoch, epoch) != epoch {
                tracker.recent.clear();
                tracker.recent.resize(RECENT_READS, None);
            }
            std::mem::replace(&mut tracker.running, running)
        })
    };
    let _outer = scopeguard::guard(switch(running), |outer| _ = switch(outer));
    work()
}
