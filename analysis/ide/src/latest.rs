//! Lets a request answer from a provisional evaluation, instead of waiting for the exact one.
//!
//! Features read [`Latest`]. That is the exact evaluation, unless they run within [`promptly`].

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use backends::Config;
use project::{Db, RootId};
use records::replay::{Lease, ReadGuard, SharedEvaluation, Stage, Term};

use crate::queries;

thread_local! {
    /// Present within [`promptly`]. They keep the evaluations that it has read as they are.
    static LEASES: RefCell<Option<Vec<Lease>>> = const { RefCell::new(None) };
}

/// Unwinds a request that a provisional evaluation cannot answer.
struct NeedsExact;

/// An answer, and whether a later one for the same text may differ.
pub struct Prompt<T> {
    pub answer: T,
    pub is_provisional: bool,
}

/// If a provisional evaluation does not do, `request` runs a second time.
pub(crate) fn promptly<T>(request: impl Fn() -> T) -> Prompt<T> {
    LEASES.set(Some(Vec::new()));
    let outcome = catch_unwind(AssertUnwindSafe(&request));
    let is_provisional = LEASES.take().is_some_and(|leases| !leases.is_empty());
    match outcome {
        Ok(answer) => Prompt { answer, is_provisional },
        Err(payload) if payload.is::<NeedsExact>() => {
            Prompt { answer: request(), is_provisional: false }
        }
        Err(payload) => resume_unwind(payload),
    }
}

/// Call it before a query on the exact evaluation, which would wait for this request's own leases.
pub(crate) fn require_exact() {
    if is_provisional() {
        resume_unwind(Box::new(NeedsExact));
    }
}

/// Whether this request has read a provisional evaluation.
pub(crate) fn is_provisional() -> bool {
    LEASES.with_borrow(|leases| leases.as_ref().is_some_and(|it| !it.is_empty()))
}

#[derive(Clone, Copy)]
pub(crate) struct Latest<'db> {
    shared: &'db SharedEvaluation,
    /// `None` for the exact evaluation.
    term: Option<Term>,
}

impl<'db> Latest<'db> {
    pub(crate) fn of(db: &'db dyn Db, root: RootId<'db>) -> Latest<'db> {
        // Salsa would keep what a query has read.
        let is_in_query = salsa::with_attached_database(|_| ()).is_some();
        let is_prompt = LEASES.with_borrow(Option::is_some) && !is_in_query;
        let provisional = is_prompt.then(|| Latest::provisional(db, root)).flatten();
        provisional.unwrap_or_else(|| Latest { shared: queries::records(db, root), term: None })
    }

    /// `None` if the evaluation is exact by now, or cannot be anything less.
    fn provisional(db: &'db dyn Db, root: RootId<'db>) -> Option<Latest<'db>> {
        let shared = shared(db, root);
        let lease = shared.lease();
        let (stage, term) = (catch_up(db, root), Some(lease.term));
        // An earlier part of this request may have read what has changed since.
        let is_revoked = |lease: &Lease| !lease.is_valid();
        if LEASES.with_borrow(|leases| leases.iter().flatten().any(is_revoked)) {
            resume_unwind(Box::new(NeedsExact));
        }
        stage.is_provisional().then(|| {
            LEASES.with_borrow_mut(|leases| leases.get_or_insert_default().push(lease));
            Latest { shared, term }
        })
    }

    pub(crate) fn read(self) -> ReadGuard<'db> {
        let evaluation = self.shared.read();
        if self.term.is_some_and(|term| !self.shared.is_in(term)) {
            resume_unwind(Box::new(NeedsExact));
        }
        evaluation
    }

    /// A query, so call it before [`Latest::read`].
    pub(crate) fn config(self, db: &'db dyn Db, root: RootId<'db>) -> &'db Config {
        match self.term {
            Some(term) => provisional_config(db, root, term),
            None => queries::config(db, root),
        }
    }
}

/// Evaluates the edited statements, and their dependents if that is quick.
pub(crate) fn catch_up(db: &dyn Db, root: RootId<'_>) -> Stage {
    let shared = shared(db, root);
    // It pauses an update that another thread has begun.
    let _lease = shared.lease();
    // A first evaluation starts before the root is loaded.
    if !shared.read().can_pause() {
        return Stage::Outdated;
    }
    queries::choose_language(db, root, shared);
    shared.catch_up(queries::program(db, root), &db.cancellation_check())
}

#[salsa::tracked(no_eq)]
fn shared<'db>(db: &'db dyn Db, root: RootId<'db>) -> Arc<SharedEvaluation> {
    db.evaluation(root.root(db))
}

#[salsa::tracked]
fn provisional_config<'db>(db: &'db dyn Db, root: RootId<'db>, term: Term) -> Config {
    // Salsa does not see the evaluation change with it.
    queries::program(db, root);
    let latest = Latest { shared: shared(db, root), term: Some(term) };
    queries::config_of(db, root, || latest.read())
}
