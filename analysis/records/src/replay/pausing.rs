//! Asks, before and within each statement that could be left for later, whether to pause.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use parking_lot::Mutex;

use super::edits::Edits;
use crate::eval::WORK_BETWEEN_POLLS;
use crate::hir::StatementKind;

pub(super) type PauseTest<'a> = dyn Fn(Outlook) -> bool + Sync + 'a;

/// Where a walk stands, at a statement that depends on an edit.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    /// The number of statements before this one.
    pub(super) position: usize,
    /// What this one and the dependents before it are likely to cost.
    pub(super) work: u64,
    /// An edited class or multiclass has an error.
    pub(super) has_broken_template: bool,
}

pub(super) struct Pausing<'a> {
    pub(super) edits: &'a Edits,
    /// No pause comes before this many edited statements, which are all.
    pub(super) edited: usize,
    is_due: &'a PauseTest<'a>,
    /// Present while a statement is evaluated that may be abandoned.
    running: Mutex<Option<Outlook>>,
}

/// Unwinds the evaluation of a statement.
struct Abandoned;

impl<'a> Pausing<'a> {
    pub(super) fn new(edits: &'a Edits, is_due: &'a PauseTest<'a>) -> Pausing<'a> {
        Pausing { edits, edited: edits.added_count(), is_due, running: Mutex::default() }
    }

    /// `None` if the walk pauses instead. `estimate` is the work that the statement last took.
    pub(super) fn attempt<T>(
        &self,
        outlook: Outlook,
        estimate: u64,
        evaluate: impl FnOnce() -> T,
    ) -> Option<T> {
        if (self.is_due)(Outlook { work: outlook.work + estimate, ..outlook }) {
            return None;
        }
        *self.running.lock() = Some(outlook);
        let outcome = catch_unwind(AssertUnwindSafe(evaluate));
        *self.running.lock() = None;
        match outcome {
            Ok(outcome) => Some(outcome),
            Err(payload) if payload.is::<Abandoned>() => None,
            Err(payload) => resume_unwind(payload),
        }
    }

    /// The evaluator calls this whenever it polls for cancellation.
    pub(super) fn poll(&self) {
        if let Some(outlook) = &mut *self.running.lock() {
            if (self.is_due)(*outlook) {
                resume_unwind(Box::new(Abandoned));
            }
            outlook.work += WORK_BETWEEN_POLLS;
        }
    }
}

pub(super) fn is_template(statement: &StatementKind) -> bool {
    matches!(statement, StatementKind::Class { .. } | StatementKind::Multiclass { .. })
}
