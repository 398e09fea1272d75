//! Finds the records of a class without visiting all the others.

use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::difference::{RecordDiff, RunState};
use crate::grouping::grouped;
use crate::store::{BodyId, ClassId, Id, ParentsId, RecordId, Store};
use crate::tracker::{Changes, Dependency};

/// Past this many added or removed records, sorting anew is quicker than patching the lists.
const MAX_PATCHED: usize = 2_000;

#[derive(Default)]
pub(crate) struct RecordIndex {
    run: RunState,
    pub(super) is_complete: bool,
    by_parents: OnceLock<Vec<(ParentsId, Vec<RecordId>)>>,
    ranks: OnceLock<Vec<u32>>,
    sorted: DashMap<ClassId, Arc<[RecordId]>, FxBuildHasher>,
}

impl RecordIndex {
    /// Takes in a new run, and says what has changed since the last. `None` if anything may have.
    pub(crate) fn update(
        &mut self,
        store: &Store,
        defined: Vec<(RecordId, BodyId)>,
        is_complete: bool,
    ) -> Option<Changes> {
        let run = RunState::new(store, defined);
        let old = std::mem::replace(self, RecordIndex { run, is_complete, ..Default::default() });
        let mut diff = RecordDiff::between(store, &old.run, &self.run)?;
        if old.is_complete != is_complete {
            diff.changes.dependencies.push(Dependency::Completeness);
        }
        if diff.removed.len() + diff.added.len() <= MAX_PATCHED {
            self.sorted = old.sorted;
            for &class in &diff.classes {
                self.sorted.alter(&class, |_, members| patched(store, class, &members, &diff));
            }
        }
        Some(diff.changes)
    }

    /// For a provisional evaluation, in which all of these records are still defined.
    pub(crate) fn extended(&self, added: Vec<(RecordId, BodyId)>) -> RecordIndex {
        let mut index = RecordIndex::default();
        if added.is_empty() {
            (index.by_parents, index.sorted) = (self.by_parents.clone(), self.sorted.clone());
        }
        index.run.defined = [&self.run.defined[..], &added].concat();
        index
    }

    /// In the order of their definitions. The read is not tracked.
    pub(crate) fn defined(&self) -> impl ExactSizeIterator<Item = RecordId> {
        self.run.defined.iter().map(|&(id, _)| id)
    }

    pub(super) fn members(&self, store: &Store, class: ClassId) -> impl Iterator<Item = RecordId> {
        let groups = self.by_parents.get_or_init(|| self.group_by_parents(store)).iter();
        let groups = groups.filter(move |&&(parents, _)| store.derives(parents, class));
        groups.flat_map(|(_, records)| records.iter().copied())
    }

    pub(super) fn sorted_members(&self, store: &Store, class: ClassId) -> Arc<[RecordId]> {
        if let Some(known) = self.sorted.get(&class) {
            return known.clone();
        }
        let members: Arc<[RecordId]> = store.sort_by_name(self.members(store, class)).into();
        self.sorted.insert(class, members.clone());
        members
    }

    pub(super) fn rank(&self, record: RecordId) -> usize {
        let ranks = self.ranks.get_or_init(|| {
            let records = || self.run.defined.iter().map(|(record, _)| record.index());
            let mut ranks = vec![0; records().max().map_or(0, |last| last + 1)];
            records().zip(0..).for_each(|(record, rank)| ranks[record] = rank);
            ranks
        });
        ranks[record.index()] as usize
    }

    /// In the order of each group's first record, which does not depend on earlier runs.
    fn group_by_parents(&self, store: &Store) -> Vec<(ParentsId, Vec<RecordId>)> {
        let parents = |&&(_, body): &&(RecordId, BodyId)| store.bodies[body].parents;
        let groups = grouped(&self.run.defined, parents).into_iter();
        groups.map(|(parents, all)| (parents, all.iter().map(|it| it.0).collect())).collect()
    }
}

/// A class's members by name, after the changes.
fn patched(store: &Store, class: ClassId, old: &[RecordId], diff: &RecordDiff) -> Arc<[RecordId]> {
    let removed: FxHashSet<RecordId> = diff.removed.iter().copied().collect();
    let kept: Vec<RecordId> = old.iter().copied().filter(|it| !removed.contains(it)).collect();
    let added = diff.added.iter().copied().filter(|&record| store.is_member(record, class));
    let (mut members, mut rest) = (Vec::with_capacity(old.len() + diff.added.len()), &kept[..]);
    for record in store.sort_by_name(added) {
        let before = rest.partition_point(|&other| store.compare_names(other, record).is_lt());
        members.extend_from_slice(&rest[..before]);
        members.push(record);
        rest = &rest[before..];
    }
    members.extend_from_slice(rest);
    members.into()
}
