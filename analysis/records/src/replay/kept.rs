//! The outcome of each statement when it was last evaluated.
//!
//! Every update goes through all of these, so they are small and lie in order.

use std::ops::Range;

use crate::eval::{Outcome, SideEffects};
use crate::store::{BodyId, Id, ItemKey, Log, RecordId};

#[derive(Default)]
pub(super) struct Kept {
    statements: Vec<Option<Evaluated>>,
    records: Vec<RecordId>,
    /// One for each of `records`.
    bodies: Vec<BodyId>,
    pub(super) evaluations: u64,
    /// Of all evaluations so far.
    pub(super) work: u64,
}

pub(super) struct Evaluated {
    pub(super) log: Log,
    pub(super) context: Context,
    /// Tells this evaluation from every other.
    pub(super) serial: u64,
    pub(super) work: u64,
    records: Range<u32>,
    /// Most statements have none.
    pub(super) side_effects: Option<Box<SideEffects>>,
}

/// The surroundings of a statement, as the evaluations that made them. A statement that is
/// evaluated again thereby outdates all that it encloses.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Context {
    /// The innermost `let` or `defset`.
    pub(super) enclosure: u64,
    /// The latest local `defvar` in scope.
    pub(super) variables: u64,
}

impl Kept {
    pub(super) fn get(&self, item: ItemKey) -> Option<&Evaluated> {
        self.statements.get(item.index())?.as_ref()
    }

    pub(super) fn records(&self, statement: &Evaluated) -> (&[RecordId], &[BodyId]) {
        let range = statement.records.start as usize..statement.records.end as usize;
        (&self.records[range.clone()], &self.bodies[range])
    }

    pub(super) fn reserve(&mut self, statements: usize) {
        self.statements.reserve(statements);
    }

    pub(super) fn forget(&mut self, item: ItemKey) {
        self.statements.resize_with(self.statements.len().max(item.index() + 1), || None);
        self.statements[item.index()] = None;
    }

    /// The unit must have been forgotten.
    pub(super) fn keep(&mut self, item: ItemKey, context: Context, outcome: Outcome) {
        let Outcome { log, records, side_effects, work } = outcome;
        let first = self.records.len() as u32;
        self.records.extend(records.iter().map(|&(record, _)| record));
        self.bodies.extend(records.iter().map(|&(_, body)| body));
        self.evaluations += 1;
        self.work += work;
        self.statements[item.index()] = Some(Evaluated {
            log,
            context,
            serial: self.evaluations,
            work,
            records: first..self.records.len() as u32,
            side_effects: (!side_effects.is_empty()).then(|| Box::new(side_effects)),
        });
    }
}
