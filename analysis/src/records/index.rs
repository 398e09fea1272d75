//! Finds the records of a class without visiting all the others.

use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::store::{ClassId, Id, ParentsId, RecordId, Store};

/// What one run has defined.
#[derive(Default)]
pub(crate) struct RecordIndex {
    pub(super) defined: Vec<RecordId>,
    pub(super) is_complete: bool,
    by_parents: OnceLock<Vec<(ParentsId, Vec<RecordId>)>>,
    ranks: OnceLock<Vec<u32>>,
    sorted: DashMap<ClassId, Arc<[RecordId]>, FxBuildHasher>,
}

impl RecordIndex {
    pub(crate) fn new(defined: Vec<RecordId>, is_complete: bool) -> RecordIndex {
        RecordIndex { defined, is_complete, ..RecordIndex::default() }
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
            let mut ranks = vec![0; self.defined.iter().max().map_or(0, |last| last.index() + 1)];
            self.defined.iter().zip(0..).for_each(|(record, rank)| ranks[record.index()] = rank);
            ranks
        });
        ranks[record.index()] as usize
    }

    /// In the order of each group's first record, which does not depend on earlier runs.
    fn group_by_parents(&self, store: &Store) -> Vec<(ParentsId, Vec<RecordId>)> {
        let mut groups: Vec<(ParentsId, Vec<RecordId>)> = Vec::new();
        let mut positions = FxHashMap::default();
        for &record in &self.defined {
            let Some(body) = store.body(record) else { continue };
            let position = *positions.entry(body.parents).or_insert_with(|| {
                groups.push((body.parents, Vec::new()));
                groups.len() - 1
            });
            groups[position].1.push(record);
        }
        groups
    }
}
