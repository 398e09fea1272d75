//! Bounds the work on one record, whose dags are walked once for each variant.

use records::{Finding, Place, Record, RecordId};

use super::codes::VectorCode::VectorWorkLimit;
use crate::Checked;

const MAX_STEPS: usize = 1_000_000;
const MAX_DEPTH: usize = 200;

pub(super) struct Budget {
    record: RecordId,
    steps: usize,
    depth: usize,
}

impl Budget {
    pub(super) fn new(record: Record<'_>) -> Budget {
        Budget { record: record.id(), steps: 0, depth: 0 }
    }

    pub(super) fn spend(&mut self, steps: usize) -> Checked<()> {
        self.steps = self.steps.saturating_add(steps);
        let message = match (self.steps > MAX_STEPS, self.depth > MAX_DEPTH) {
            (false, false) => return Ok(()),
            (true, _) => format!("expanding this intrinsic takes over {MAX_STEPS} steps"),
            (_, true) => format!("this intrinsic nests types or operations over {MAX_DEPTH} deep"),
        };
        Err(Finding::new(VectorWorkLimit, Place::new(self.record), message).into())
    }
}

/// Something that walks dags on a [`Budget`].
pub(super) trait Walker: Sized {
    fn budget(&mut self) -> &mut Budget;

    /// Visits a node with this many children, one level further down.
    fn descend<T>(
        &mut self,
        children: usize,
        visit: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        self.budget().depth += 1;
        let result = self.budget().spend(children + 1).and_then(|()| visit(self));
        self.budget().depth -= 1;
        result
    }
}
