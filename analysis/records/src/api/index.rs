//! Finds the records of a class without visiting all the others.

use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::difference::Difference;
use crate::store::{BodyId, Cell, ClassId, Id, Layout, ParentsId, RecordId, Store};
use crate::tracker::Changes;

/// Past this many records that come or go, sorting anew is quicker than mending.
const MOST_MENDED: usize = 2_000;

/// What one run has defined.
#[derive(Default)]
pub(crate) struct RecordIndex {
    pub(super) defined: Vec<(RecordId, BodyId)>,
    pub(super) is_complete: bool,
    /// What each class has declared. The store itself forgets that with the next run.
    pub(super) classes: Vec<Option<(ParentsId, Layout)>>,
    pub(super) numbering: Vec<Cell>,
    by_parents: OnceLock<Vec<(ParentsId, Vec<RecordId>)>>,
    ranks: OnceLock<Vec<u32>>,
    sorted: DashMap<ClassId, Arc<[RecordId]>, FxBuildHasher>,
}

impl RecordIndex {
    /// Takes in a new run, and says how it differs from the last. `None` if it may in any way.
    pub(crate) fn update(
        &mut self,
        store: &Store,
        defined: Vec<(RecordId, BodyId)>,
        is_complete: bool,
    ) -> Option<Changes> {
        let classes = (0..store.classes.len() as u32).map(|id| store.class(ClassId::from_raw(id)));
        let new = RecordIndex {
            defined,
            is_complete,
            classes: classes.map(|it| it.map(|it| (it.draft.parents, it.draft.layout))).collect(),
            numbering: store.environment.numbering().to_vec(),
            ..RecordIndex::default()
        };
        let old = std::mem::replace(self, new);
        let difference = Difference::between(store, &old, self)?;
        if difference.gone.len() + difference.come.len() <= MOST_MENDED {
            self.sorted = old.sorted;
            for &class in &difference.classes {
                self.sorted.alter(&class, |_, members| mended(store, class, &members, &difference));
            }
        }
        Some(difference.changes)
    }

    /// In the order of their definitions. The read is not tracked.
    pub(crate) fn defined(&self) -> impl ExactSizeIterator<Item = RecordId> {
        self.defined.iter().map(|&(id, _)| id)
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
            let records = || self.defined.iter().map(|(record, _)| record.index());
            let mut ranks = vec![0; records().max().map_or(0, |last| last + 1)];
            records().zip(0..).for_each(|(record, rank)| ranks[record] = rank);
            ranks
        });
        ranks[record.index()] as usize
    }

    /// In the order of each group's first record, which does not depend on earlier runs.
    fn group_by_parents(&self, store: &Store) -> Vec<(ParentsId, Vec<RecordId>)> {
        let parents = |&&(_, body): &&(RecordId, BodyId)| store.bodies[body].parents;
        let groups = crate::grouping::grouped(&self.defined, parents).into_iter();
        groups.map(|(parents, all)| (parents, all.iter().map(|it| it.0).collect())).collect()
    }
}

/// A class's members by name, after the changes.
fn mended(
    store: &Store,
    class: ClassId,
    old: &[RecordId],
    difference: &Difference,
) -> Arc<[RecordId]> {
    let gone: FxHashSet<RecordId> = difference.gone.iter().copied().collect();
    let kept: Vec<RecordId> = old.iter().copied().filter(|it| !gone.contains(it)).collect();
    let is_member =
        |&it: &RecordId| store.body(it).is_some_and(|it| store.derives(it.parents, class));
    let (mut members, mut rest) =
        (Vec::with_capacity(old.len() + difference.come.len()), &kept[..]);
    for record in store.sort_by_name(difference.come.iter().copied().filter(is_member)) {
        let before = rest.partition_point(|&other| store.compare_names(other, record).is_lt());
        members.extend_from_slice(&rest[..before]);
        members.push(record);
        rest = &rest[before..];
    }
    members.extend_from_slice(rest);
    members.into()
}
