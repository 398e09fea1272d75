//! An evaluation that many threads read while one brings it up to date.
//!
//! A reader that makes do with a provisional evaluation takes a [`Lease`]. The update pauses at
//! once, and stays paused until all leases are dropped.

use std::sync::{Arc, OnceLock};
use std::thread::sleep;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, RecursiveRwLock, RecursiveRwLockReadGuard, RecursiveRwLockWriteGuard};

use super::pausing::Outlook;
use super::provisional::QUICK_WORK;
use super::{Evaluation, Stage};
use crate::program::Program;

/// Then the update goes on. So a reader cannot starve it, nor deadlock by waiting for its result.
const MAX_PAUSE: Duration = Duration::from_millis(500);
const POLL_INTERVAL: Duration = Duration::from_millis(1);

pub type ReadGuard<'a> = RecursiveRwLockReadGuard<'a, Evaluation>;
pub type WriteGuard<'a> = RecursiveRwLockWriteGuard<'a, Evaluation>;

#[derive(Default)]
pub struct SharedEvaluation {
    /// This kind lets readers pass a writer that waits, which it may do for all of a check.
    lock: RecursiveRwLock<Evaluation>,
    leases: Mutex<Leases>,
    /// The same root without the garbage of edits, evaluated on the side.
    successor: OnceLock<Arc<SharedEvaluation>>,
}

#[derive(Default)]
struct Leases {
    term: Term,
    count: usize,
}

/// Lasts until an update revokes the leases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Term(u64);

pub struct Lease {
    shared: Arc<SharedEvaluation>,
    pub term: Term,
}

impl SharedEvaluation {
    pub fn read(&self) -> ReadGuard<'_> {
        self.lock.read()
    }

    pub fn try_read(&self) -> Option<ReadGuard<'_>> {
        self.lock.try_read()
    }

    pub fn write(&self) -> WriteGuard<'_> {
        self.lock.write()
    }

    pub fn successor(&self) -> Option<&Arc<SharedEvaluation>> {
        self.successor.get()
    }

    /// Calls `evaluate` if there is much garbage, and no successor yet.
    pub fn prepare_successor(&self, evaluate: impl FnOnce() -> Arc<SharedEvaluation>) {
        if self.successor.get().is_none() && self.try_read().is_some_and(|it| it.should_rebuild()) {
            _ = self.successor.set(evaluate());
        }
    }

    /// Take it before the first read.
    pub fn lease(self: &Arc<Self>) -> Lease {
        let mut leases = self.leases.lock();
        leases.count += 1;
        Lease { shared: self.clone(), term: leases.term }
    }

    /// Whether the evaluation is still what a lease has seen. Hold a guard while asking.
    pub fn is_in(&self, term: Term) -> bool {
        self.leases.lock().term == term
    }

    /// Makes an outdated evaluation readable, if it [can pause](Evaluation::can_pause). This
    /// evaluates the edited statements, and their dependents as far as that is quick.
    pub fn catch_up(&self, program: &Arc<Program>, check_cancelled: &(dyn Fn() + Sync)) -> Stage {
        let stage = self.read().stage();
        if stage != Stage::Outdated {
            return stage;
        }
        let mut evaluation = self.write();
        if evaluation.stage() == Stage::Outdated && evaluation.can_pause() {
            let is_large = evaluation.live_work > QUICK_WORK;
            // Sparing the dependents of a broken class also makes it free to undo the mistake.
            let is_slow = |it: Outlook| it.work > QUICK_WORK || is_large && it.has_broken_template;
            evaluation.advance(program, &is_slow, check_cancelled);
        }
        evaluation.stage()
    }

    /// Makes the evaluation exact. Only one thread at a time may call this.
    pub fn complete(&self, program: &Arc<Program>, check_cancelled: &(dyn Fn() + Sync)) {
        let mut is_first = true;
        loop {
            let mut evaluation = self.write_unleased(check_cancelled);
            if std::mem::take(&mut is_first) {
                evaluation.restart_if_bloated();
            }
            if evaluation.progress.completed.as_ptr() != Arc::as_ptr(program) {
                let earliest = evaluation.progress.earliest_pause();
                let is_wanted = |it: Outlook| it.position >= earliest && self.is_leased();
                evaluation.progress.has_resumed = true;
                evaluation.advance(program, &is_wanted, check_cancelled);
            }
            if evaluation.stage() == Stage::Exact {
                return;
            }
        }
    }

    /// Works out what became of the assignments, and lets readers in meanwhile.
    pub fn update_writes(&self, check_cancelled: &(dyn Fn() + Sync)) {
        let surveys = self.read().survey_writes(check_cancelled);
        let mut evaluation = self.write();
        for survey in surveys {
            check_cancelled();
            let Evaluation { cache, store, .. } = &mut *evaluation;
            cache.settle(store, survey);
            WriteGuard::bump(&mut evaluation);
        }
    }

    fn is_leased(&self) -> bool {
        self.leases.lock().count > 0
    }

    fn write_unleased(&self, check_cancelled: &(dyn Fn() + Sync)) -> WriteGuard<'_> {
        let deadline = Instant::now() + MAX_PAUSE;
        loop {
            let evaluation = self.write();
            // Nobody has read one of the other stages under a lease.
            if !evaluation.stage().is_provisional() || !self.is_leased() {
                return evaluation;
            }
            if Instant::now() > deadline {
                let mut leases = self.leases.lock();
                *leases = Leases { term: Term(leases.term.0 + 1), count: 0 };
                return evaluation;
            }
            drop(evaluation);
            while self.is_leased() && Instant::now() <= deadline {
                check_cancelled();
                sleep(POLL_INTERVAL);
            }
        }
    }
}

impl Lease {
    pub fn is_valid(&self) -> bool {
        self.shared.is_in(self.term)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let mut leases = self.shared.leases.lock();
        leases.count -= usize::from(leases.term == self.term);
    }
}
