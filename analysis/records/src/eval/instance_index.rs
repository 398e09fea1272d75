//! The records of a class so far, for `!instances`. No cell of the environment tracks them.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{Evaluator, SideEffects};
use crate::store::{ClassId, RecordId};

/// One class's members among the records that earlier statements have defined.
#[derive(Default)]
pub(super) struct InstanceIndex {
    /// How many of those records have been scanned.
    seen: usize,
    members: Vec<RecordId>,
    /// A hash of the members' names.
    digest: u64,
}

impl Evaluator<'_> {
    pub(super) fn members(&mut self, class: ClassId) -> Vec<RecordId> {
        let mut members = match self.input {
            Some(_) => self.outcome.records.iter().map(|&(record, _)| record).collect::<Vec<_>>(),
            None => self.store.records.ids().collect(),
        };
        self.spend(members.len());
        members.retain(|&record| self.store.is_member(record, class));
        if members.iter().any(|&record| self.store.records[record].name.is_none()) {
            self.store.environment.mark_volatile();
        }
        let index = self.instance_index(class);
        let seen = (class, index.digest);
        members.extend_from_slice(&index.members);
        if !self.outcome.side_effects.listed_classes.contains(&seen) {
            self.outcome.side_effects.listed_classes.push(seen);
        }
        self.spend(members.len());
        members
    }

    /// Whether `!instances` would choose among the same records again.
    pub(crate) fn has_same_members(&mut self, side_effects: &SideEffects) -> bool {
        let mut listed = side_effects.listed_classes.iter();
        listed.all(|&(class, digest)| self.instance_index(class).digest == digest)
    }

    fn instance_index(&mut self, class: ClassId) -> &InstanceIndex {
        let (store, index) = (&*self.store, self.instance_indices.entry(class).or_default());
        let new = &self.defined[std::mem::replace(&mut index.seen, self.defined.len())..];
        // Neighbours mostly have the same parents.
        let runs = new.chunk_by(|a, b| store.bodies[a.1].parents == store.bodies[b.1].parents);
        for &(record, _) in runs.filter(|run| store.is_member(run[0].0, class)).flatten() {
            let spelt = store.records[record].name.is_none().then(|| store.record_name(record));
            index.digest = FxBuildHasher.hash_one((index.digest, record, spelt));
            index.members.push(record);
        }
        index
    }
}
