//! How the records of one run differ from those of the run before.

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout_change::LayoutChange;
use crate::store::{
    AnonymousNumber, BodyId, Cell, ClassId, Id, Layout, ParentsId, RecordId, Store,
};
use crate::subsequence::out_of_order;
use crate::tracker::{Changes, Dependency, NameHash};

/// What one run has defined. The store itself forgets that with the next run.
#[derive(Default)]
pub(super) struct RunState {
    pub(super) defined: Vec<(RecordId, BodyId)>,
    /// What each class has declared.
    classes: Vec<Option<(ParentsId, Layout)>>,
    numbering: Vec<Cell>,
}

impl RunState {
    pub(super) fn new(store: &Store, defined: Vec<(RecordId, BodyId)>) -> RunState {
        let classes = store.classes.ids().map(|id| store.class(id));
        let classes = classes.map(|it| it.map(|it| (it.draft.parents, it.draft.layout))).collect();
        RunState { defined, classes, numbering: store.environment.numbering().to_vec() }
    }
}

#[derive(Default)]
pub(super) struct RecordDiff {
    pub(super) changes: Changes,
    /// A record that has moved, or has other classes, is both removed and added.
    pub(super) removed: Vec<RecordId>,
    pub(super) added: Vec<RecordId>,
    /// The parents of the removed and added records.
    parents: FxHashSet<ParentsId>,
    /// Every class that those records derive from.
    pub(super) classes: FxHashSet<ClassId>,
    layouts: FxHashMap<[Layout; 2], LayoutChange>,
}

impl RecordDiff {
    /// `None` for a first run, if a class that has records derives from other classes now, and if
    /// names with numbers in them may sort in another way.
    pub(super) fn between(store: &Store, old: &RunState, new: &RunState) -> Option<Self> {
        if old.defined.is_empty() {
            return None;
        }
        let mut diff = RecordDiff::default();
        diff.compare_records(store, &old.defined, &new.defined);
        if old.numbering != new.numbering {
            diff.compare_numbers(store, &old.numbering)?;
        }
        diff.compare_classes(store, old, new)?;
        Some(diff)
    }

    /// One pass, which may count more records as moved than a shortest diff would.
    fn compare_records(
        &mut self,
        store: &Store,
        mut old: &[(RecordId, BodyId)],
        mut new: &[(RecordId, BodyId)],
    ) {
        let mut added = FxHashSet::default();
        loop {
            let same = old.iter().zip(new).take_while(|(old, new)| old == new).count();
            (old, new) = (&old[same..], &new[same..]);
            match (old.first(), new.first()) {
                (Some(&(record, before)), Some(&(other, after))) if record == other => {
                    self.compare_bodies(store, record, before, after);
                    (old, new) = (&old[1..], &new[1..]);
                }
                (Some(&(record, body)), _)
                    if store.body_id(record) != Some(body) || added.contains(&record) =>
                {
                    self.remove(store, record, body);
                    old = &old[1..];
                }
                (_, Some(&(record, body))) => {
                    added.insert(record);
                    self.add(store, record, body);
                    new = &new[1..];
                }
                _ => return,
            }
        }
    }

    fn compare_bodies(&mut self, store: &Store, record: RecordId, before: BodyId, after: BodyId) {
        let (old, new) = (&store.bodies[before], &store.bodies[after]);
        if old.parents != new.parents {
            self.remove(store, record, before);
            self.add(store, record, after);
        } else if (old.health, old.is_anonymous) != (new.health, new.is_anonymous) {
            self.changes.dependencies.push(Dependency::Record(record));
        } else if (old.layout, &old.values) != (new.layout, &new.values) {
            let layouts = [old.layout, new.layout];
            let change =
                self.layouts.entry(layouts).or_insert_with(|| LayoutChange::new(store, layouts));
            self.changes.edited.entry(change.fields(store, old, new)).or_default().push(record);
        }
    }

    /// An anonymous record whose number has passed another's has moved in the order of names.
    fn compare_numbers(&mut self, store: &Store, old: &[Cell]) -> Option<()> {
        self.changes.dependencies.push(Dependency::AnonymousNumbers);
        let numbers =
            old.iter().filter_map(|&cell| store.environment.peek::<AnonymousNumber>(cell));
        if numbers.clone().is_sorted() {
            return Some(());
        }
        let added: FxHashSet<RecordId> = self.added.iter().copied().collect();
        for number in out_of_order(&numbers.collect::<Vec<_>>()) {
            let record = store.environment.numbering()[number.index()].record();
            let body = store.body_id(record)?;
            if !added.contains(&record) {
                self.removed.push(record);
                self.add(store, record, body);
            }
        }
        Some(())
    }

    fn compare_classes(&mut self, store: &Store, old: &RunState, new: &RunState) -> Option<()> {
        let mut reparented = FxHashSet::default();
        for (class, &after) in store.classes.ids().zip(&new.classes) {
            let before = old.classes.get(class.index()).copied().flatten();
            if before != after {
                let name = NameHash::of(store.class_name(class));
                self.changes.dependencies.push(Dependency::Name(name));
                if before.map(|it| it.0) != after.map(|it| it.0) {
                    self.changes.dependencies.push(Dependency::Hierarchy);
                }
                if before.is_some_and(|(parents, _)| Some(parents) != after.map(|it| it.0)) {
                    reparented.insert(class);
                }
            }
        }
        if !reparented.is_empty() {
            let all = old.defined.iter().chain(&new.defined);
            let in_use = ancestors(store, all.map(|&(_, body)| store.bodies[body].parents));
            in_use.is_disjoint(&reparented).then_some(())?;
        }
        self.classes = ancestors(store, self.parents.iter().copied());
        self.changes.dependencies.extend(self.classes.iter().copied().map(Dependency::Members));
        Some(())
    }

    fn add(&mut self, store: &Store, record: RecordId, body: BodyId) {
        self.added.push(record);
        self.invalidate(store, record, body);
    }

    fn remove(&mut self, store: &Store, record: RecordId, body: BodyId) {
        self.removed.push(record);
        self.invalidate(store, record, body);
    }

    fn invalidate(&mut self, store: &Store, record: RecordId, body: BodyId) {
        let name = store.records[record].name.map(|name| NameHash::of(&store.symbols[name]));
        self.changes.dependencies.push(Dependency::Record(record));
        self.changes.dependencies.extend(name.map(Dependency::Name));
        self.parents.insert(store.bodies[body].parents);
    }
}

fn ancestors(store: &Store, parents: impl Iterator<Item = ParentsId>) -> FxHashSet<ClassId> {
    let mut rest: Vec<ParentsId> = parents.collect::<FxHashSet<_>>().into_iter().collect();
    let mut found = FxHashSet::default();
    while let Some(parents) = rest.pop() {
        let new = store.parents[parents].classes.iter().filter(|&&class| found.insert(class));
        rest.extend(new.filter_map(|&class| Some(store.class(class)?.draft.parents)));
    }
    found
}
