//! Runs queries on all cores, so that a later walk on one thread finds their results.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use records::threads::spawn_in;

use crate::db::Db;

/// Fewer are not worth a thread.
const ITEMS_PER_THREAD: usize = 64;

/// Calls `query` for each item.
pub(crate) fn warm_up<T: Sync>(db: &dyn Db, items: &[T], query: impl Fn(&dyn Db, &T) + Sync) {
    let (next, check_cancelled) = (AtomicUsize::new(0), db.cancellation_check());
    let work = |db: &dyn Db| {
        while let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed)) {
            check_cancelled();
            query(db, item);
        }
    };
    let count = (rayon::current_num_threads() - 1).min(items.len() / ITEMS_PER_THREAD);
    thread::scope(|scope| {
        let handles = (0..count).map(|_| db.handle());
        let others = Vec::from_iter(handles.map(|db| spawn_in(scope, move || work(&db))));
        work(db);
        others.into_iter().for_each(|it| it.join().unwrap_or_else(|panic| resume_unwind(panic)));
    });
}

pub(crate) fn side_by_side(
    db: &dyn Db,
    first: impl FnOnce(&dyn Db),
    second: impl FnOnce(&dyn Db) + Send,
) {
    let handle = db.handle();
    thread::scope(|scope| {
        let other = spawn_in(scope, move || second(&handle));
        first(db);
        other.join().unwrap_or_else(|panic| resume_unwind(panic));
    });
}
