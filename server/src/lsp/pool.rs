//! The threads that answer requests.

use std::collections::VecDeque;
use std::iter;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use parking_lot::Mutex;

/// Each reserves a deep stack, so one for every request of a burst can exhaust the address space.
const MOST_THREADS: usize = 12;

type Job = Box<dyn FnOnce() + Send>;

/// Starts jobs in order. A thread ends when none is waiting, which frees its stack.
#[derive(Clone, Default)]
pub(super) struct Pool(Arc<Mutex<Queue>>);

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Job>,
    threads: usize,
}

impl Pool {
    pub(super) fn run(&self, job: impl FnOnce() + Send + 'static) {
        let mut queue = self.0.lock();
        if queue.threads == MOST_THREADS {
            return queue.waiting.push_back(Box::new(job));
        }
        let pool = self.clone();
        analysis::spawn_worker(move || {
            for job in iter::once(Box::new(job) as Job).chain(iter::from_fn(|| pool.next())) {
                // A panic is logged, and the next job still runs.
                _ = catch_unwind(AssertUnwindSafe(job));
            }
        });
        queue.threads += 1;
    }

    /// With no job left, the thread is counted out under the same lock, so that none is stranded.
    fn next(&self) -> Option<Job> {
        let mut queue = self.0.lock();
        let job = queue.waiting.pop_front();
        queue.threads -= usize::from(job.is_none());
        job
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::{RwLock, mpsc};
    use std::thread;

    use super::*;

    #[test]
    fn a_burst_shares_a_few_threads_even_if_jobs_panic() {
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
        assert_eq!(threads.iter().collect::<HashSet<_>>().len(), MOST_THREADS);
    }
}
