//! Frees the garbage of edits without making a request wait.

use project::{Db, RootId};

use crate::other_roots::in_scratch;
use crate::{Analysis, Cancellable, queries};

impl Analysis {
    /// Evaluates from scratch the roots that edits have filled with garbage. Requests go on using
    /// the old evaluations, until [`keep_roots`](crate::AnalysisHost::keep_roots).
    pub fn renew_evaluations(&self) -> Cancellable<()> {
        self.run(|db| {
            for root in db.as_database().evaluated_roots() {
                let evaluate = |scratch: &dyn Db| {
                    queries::records(scratch, RootId::new(scratch, root.clone()));
                    scratch.evaluation(&root)
                };
                db.evaluation(&root).prepare_successor(|| in_scratch(db, evaluate));
            }
        })
    }
}
