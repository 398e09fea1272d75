//! Frees the garbage of edits without making a request wait.

use project::{Db, RootId};

use crate::other_roots::in_scratch;
use crate::{Analysis, Cancellable, queries};

/// About as many as a large target has. A successor is in memory beside its predecessor.
const MAX_RECORDS_AT_ONCE: usize = 100_000;

impl Analysis {
    /// Evaluates from scratch some of the roots that edits have filled with garbage. Requests go on
    /// using the old evaluations, until [`keep_roots`](crate::AnalysisHost::keep_roots).
    pub fn renew_evaluations(&self) -> Cancellable<()> {
        self.run(|db| {
            let mut records = 0;
            for root in db.as_database().evaluated_roots() {
                let evaluate = |scratch: &dyn Db| {
                    queries::records(scratch, RootId::new(scratch, root.clone()));
                    scratch.evaluation(&root)
                };
                let evaluation = db.evaluation(&root);
                evaluation.prepare_successor(|| in_scratch(db, evaluate));
                records += evaluation.successor().map_or(0, |it| it.read().all_records().len());
                if records > MAX_RECORDS_AT_ONCE {
                    return;
                }
            }
        })
    }
}
