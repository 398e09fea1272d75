//! Threads with a stack that is deep enough for the analysis.
//!
//! Evaluation recurses, and so does dropping the trees that a change has outdated. A thread of
//! rayon's would not do: while it waits it takes on other jobs, which salsa forbids in a query.

use std::cell::Cell;
use std::panic::resume_unwind;
use std::thread::{self, Scope, ScopedJoinHandle};

/// Evaluation and the rules recurse as deep as the limits allow.
const STACK_SIZE: usize = 256 << 20;

thread_local! {
    static HAS_DEEP_STACK: Cell<bool> = const { Cell::new(false) };
}

/// Gives rayon's threads a deep stack too. Only the first call has an effect.
pub fn start_pool() {
    _ = rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE).build_global();
}

/// Starts a thread that runs the analysis itself. On any other thread, each call starts a new one.
pub fn spawn_worker(work: impl FnOnce() + Send + 'static) {
    builder().spawn(marked(work)).expect("a thread can be started");
}

/// Frees, on another thread, what is so large that it would hold up the next edit.
pub fn drop_elsewhere(garbage: impl Send + 'static) {
    spawn_worker(|| drop(garbage));
}

/// Runs `task` once on each of rayon's threads, and does not wait for it.
pub fn on_each_pool_thread(task: fn()) {
    rayon::spawn_broadcast(move |_| task());
}

pub fn spawn_in<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> ScopedJoinHandle<'scope, T> {
    builder().spawn_scoped(scope, marked(work)).expect("a thread can be started")
}

pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if HAS_DEEP_STACK.get() {
        return work();
    }
    thread::scope(|scope| spawn_in(scope, work).join().unwrap_or_else(|panic| resume_unwind(panic)))
}

fn builder() -> thread::Builder {
    thread::Builder::new().name("analysis".into()).stack_size(STACK_SIZE)
}

fn marked<T>(work: impl FnOnce() -> T + Send) -> impl FnOnce() -> T + Send {
    || {
        HAS_DEEP_STACK.set(true);
        work()
    }
}
