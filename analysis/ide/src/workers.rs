//! Works on several roots side by side.

use std::num::NonZero;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use project::{Database, Db};
use records::threads;

/// Each worker keeps a whole root in memory, and spreads its checks over all cores.
const MAX_WORKERS: usize = 4;

/// Gets the numbers of finished and of all roots.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// Gives each job a database of its own, whose memory goes when the job ends.
pub(crate) fn on_workers<J: Sync, T: Send>(
    db: &dyn Db,
    jobs: &[J],
    run: impl Fn(&dyn Db, &J) -> T + Sync,
) -> Vec<T> {
    let (next, check_cancelled) = (AtomicUsize::new(0), db.cancellation_check());
    let work = |db: Database| {
        let mut results = Vec::new();
        while let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
            check_cancelled();
            results.push(run(&db.scratch(), job));
        }
        results
    };
    let count = thread::available_parallelism().map_or(1, NonZero::get).min(MAX_WORKERS);
    thread::scope(|scope| {
        let handles = (0..count.min(jobs.len())).map(|_| db.scratch());
        let workers: Vec<_> = handles.map(|db| threads::spawn_in(scope, || work(db))).collect();
        let joined = workers.into_iter().map(|worker| worker.join());
        joined.flat_map(|results| results.unwrap_or_else(|panic| resume_unwind(panic))).collect()
    })
}

/// Reports that nothing is done yet, and then one more at each call.
pub(crate) fn counter(progress: Progress<'_>, total: usize) -> impl Fn() + Sync {
    let done = AtomicUsize::new(0);
    progress(0, total);
    move || progress(done.fetch_add(1, Ordering::Relaxed) + 1, total)
}
