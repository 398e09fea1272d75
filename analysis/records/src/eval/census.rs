//! The records of a class so far, for `!instances`. No cell could tell when those change.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{Evaluator, SideEffects};
use crate::store::{ClassId, Id, RecordId, Store};

/// Of the records that earlier statements have defined.
#[derive(Default)]
pub(super) struct Census {
    /// How many of them have been looked at.
    seen: usize,
    members: Vec<RecordId>,
    /// Of the members' names.
    summary: u64,
}

impl Evaluator<'_> {
    pub(super) fn members(&mut self, class: ClassId) -> Vec<RecordId> {
        let mut members = match self.input {
            Some(_) => self.outcome.records.iter().map(|&(record, _)| record).collect::<Vec<_>>(),
            None => (0..self.store.records.len() as u32).map(RecordId::from_raw).collect(),
        };
        self.spend(members.len());
        members.retain(|&record| is_member(self.store, record, class));
        if members.iter().any(|&record| self.store.records[record].name.is_none()) {
            self.store.environment.mark_volatile();
        }
        let census = self.census(class);
        let seen = (class, census.summary);
        members.extend_from_slice(&census.members);
        if !self.outcome.side_effects.censuses.contains(&seen) {
            self.outcome.side_effects.censuses.push(seen);
        }
        self.spend(members.len());
        members
    }

    /// Whether `!instances` would choose among the same records again.
    pub fn has_same_members(&mut self, side_effects: &SideEffects) -> bool {
        side_effects.censuses.iter().all(|&(class, summary)| self.census(class).summary == summary)
    }

    fn census(&mut self, class: ClassId) -> &Census {
        let (store, census) = (&*self.store, self.censuses.entry(class).or_default());
        let new = &self.defined[std::mem::replace(&mut census.seen, self.defined.len())..];
        // Neighbours mostly have the same parents.
        let runs = new.chunk_by(|a, b| store.bodies[a.1].parents == store.bodies[b.1].parents);
        for &(record, _) in runs.filter(|run| is_member(store, run[0].0, class)).flatten() {
            let spelt = store.records[record].name.is_none().then(|| store.record_name(record));
            census.summary = FxBuildHasher.hash_one((census.summary, record, spelt));
            census.members.push(record);
        }
        census
    }
}

fn is_member(store: &Store, record: RecordId, class: ClassId) -> bool {
    store.body(record).is_some_and(|body| store.derives(body.parents, class))
}
