//! The job that a thread is doing, to which its reads are credited.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::Memos;
use super::readers::{Input, Job, Rule};

const RECENT_READS: usize = 1 << 12;
/// Into how many pieces parallel work is cut for each thread, as its items differ much in cost.
const PIECES_A_THREAD: usize = 32;

#[derive(Clone)]
struct Scope {
    memos: Arc<Memos>,
    job: Job,
}

struct Tracer {
    scope: Option<Scope>,
    /// Most reads repeat one of these, which the readers of `epoch` already have.
    recent: Vec<Option<(Input, Job)>>,
    epoch: u64,
}

thread_local! {
    static TRACER: RefCell<Tracer> =
        const { RefCell::new(Tracer { scope: None, recent: Vec::new(), epoch: 0 }) };
}

/// Makes the running job, if there is one, depend on an input.
#[inline]
pub(crate) fn note(input: Input) {
    TRACER.with_borrow_mut(|tracer| {
        let Some(scope) = tracer.scope.as_ref().filter(|it| it.memos.is_kept) else { return };
        let reader = if input.is_field() { Job { subject: 0, ..scope.job } } else { scope.job };
        let read = Some((input, reader));
        let recent = &mut tracer.recent[FxBuildHasher.hash_one(read) as usize % RECENT_READS];
        if *recent != read {
            *recent = read;
            scope.memos.readers.add(input, reader);
        }
    });
}

/// Maps on all cores. Unlike rayon itself, this credits the reads to the caller's job.
pub(crate) fn in_parallel<'i, I: Sync, T: Send>(
    items: &'i [I],
    work: impl Fn(&'i I) -> T + Sync,
) -> Vec<T> {
    if items.len() < 2 {
        return items.iter().map(work).collect();
    }
    let scope = TRACER.with_borrow(|tracer| tracer.scope.clone());
    let size = items.len().div_ceil(PIECES_A_THREAD * rayon::current_num_threads());
    let pieces = items.par_chunks(size).with_max_len(1).flat_map_iter(|piece| {
        in_scope(scope.clone(), || piece.iter().map(&work).collect::<Vec<_>>())
    });
    pieces.collect()
}

pub(super) fn with_memos<T>(memos: &Arc<Memos>, work: impl FnOnce() -> T) -> T {
    let job = Job { rule: Rule::of_view::<Memos>(), subject: 0 };
    in_scope(Some(Scope { memos: memos.clone(), job }), work)
}

pub(super) fn memos() -> Option<Arc<Memos>> {
    TRACER.with_borrow(|tracer| Some(tracer.scope.as_ref()?.memos.clone()))
}

pub(super) fn as_job<T>(job: Job, work: impl FnOnce() -> T) -> T {
    let switch = |job| {
        TRACER
            .with_borrow_mut(|tracer| Some(std::mem::replace(&mut tracer.scope.as_mut()?.job, job)))
    };
    // Cancellation unwinds, hence the guard.
    let _outer = scopeguard::guard(switch(job), |outer| _ = outer.map(switch));
    work()
}

fn in_scope<T>(scope: Option<Scope>, work: impl FnOnce() -> T) -> T {
    let switch = |scope: Option<Scope>| {
        TRACER.with_borrow_mut(|tracer| {
            let epoch = scope.as_ref().map_or(tracer.epoch, |scope| scope.memos.readers.epoch);
            if std::mem::replace(&mut tracer.epoch, epoch) != epoch {
                tracer.recent.clear();
                tracer.recent.resize(RECENT_READS, None);
            }
            std::mem::replace(&mut tracer.scope, scope)
        })
    };
    let _outer = scopeguard::guard(switch(scope), |outer| _ = switch(outer));
    work()
}
