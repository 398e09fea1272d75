//! The threads that answer requests.

use std::collections::VecDeque;
use std::iter;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use parking_lot::Mutex;

/// Each thread reserves a large stack, so one per request could exhaust the address space.
const MAX_THREADS: usize = 12;

type Request = Box<dyn FnOnce() + Send>;

/// Each has a pool of its own, so that the requests that wait for a check hold up no other.
#[derive(Clone, Copy)]
pub(super) enum Lane {
    Waiting,
    Prompt,
}

/// Starts requests in order. A thread ends when none is waiting, which frees its stack.
#[derive(Clone, Default)]
pub(super) struct Pool(Arc<Mutex<Queue>>);

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Request>,
    threads: usize,
}

impl Pool {
    pub(super) fn run(&self, request: impl FnOnce() + Send + 'static) {
        let mut queue = self.0.lock();
        if queue.threads == MAX_THREADS {
            return queue.waiting.push_back(Box::new(request));
        }
        let pool = self.clone();
        ide::spawn_worker(move || {
            let first: Request = Box::new(request);
            for request in iter::once(first).chain(iter::from_fn(|| pool.next())) {
                // A panic is logged, and the next request still runs.
                _ = catch_unwind(AssertUnwindSafe(request));
            }
        });
        queue.threads += 1;
    }

    /// Decrements `threads` under the same lock, so that nothing is queued for an exiting thread.
    fn next(&self) -> Option<Request> {
        let mut queue = self.0.lock();
        let request = queue.waiting.pop_front();
        queue.threads -= usize::from(request.is_none());
        request
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::{RwLock, mpsc};
    use std::thread;

    use super::*;

    #[test]
    fn threads_are_capped_and_survive_panics() {
        let (pool, gate) = (Pool::default(), Arc::new(RwLock::new(())));
        let (sender, receiver) = mpsc::channel();
        let closed = gate.write().unwrap();
        for number in 0..100 {
            let (gate, sender) = (gate.clone(), sender.clone());
            pool.run(move || {
                drop(gate.read());
                sender.send(thread::current().id()).unwrap();
                if number % 2 == 0 {
                    std::panic::resume_unwind(Box::new(()));
                }
            });
        }
        drop((closed, sender));
        let threads: Vec<_> = receiver.iter().collect();
        assert_eq!(threads.len(), 100);
        assert_eq!(threads.iter().collect::<HashSet<_>>().len(), MAX_THREADS);
    }
}
