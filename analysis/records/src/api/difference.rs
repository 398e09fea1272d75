//! How the records of one run differ from those of the run before.

use rustc_hash::FxHashSet;

use super::{RecordIndex, Value};
use crate::store::{AnonymousNumber, Body, BodyId, Cell, ClassId, Id, ParentsId, RecordId, Store};
use crate::tracker::{Changes, Dependency, NameHash};

#[derive(Default)]
pub(super) struct Difference {
    pub(super) changes: Changes,
    /// A record that has moved, or has other classes, has both gone and come.
    pub(super) gone: Vec<RecordId>,
    pub(super) come: Vec<RecordId>,
    /// The classes of all those.
    pub(super) classes: FxHashSet<ClassId>,
}

impl Difference {
    /// `None` for a first run, if a class that has records derives from other classes now, and if
    /// names with numbers in them may sort in another way.
    pub(super) fn between(
        store: &Store,
        old: &RecordIndex,
        new: &RecordIndex,
    ) -> Option<Difference> {
        if old.defined.is_empty() {
            return None;
        }
        let mut comparison =
            Comparison { store, difference: Difference::default(), parents: FxHashSet::default() };
        comparison.records(&old.defined, &new.defined);
        if old.numbering != new.numbering {
            comparison.numbers(&old.numbering)?;
        }
        comparison.classes(old, new)?;
        let mut difference = comparison.difference;
        difference
            .changes
            .dependencies
            .extend((old.is_complete != new.is_complete).then_some(Dependency::Completeness));
        Some(difference)
    }
}

struct Comparison<'s> {
    store: &'s Store,
    difference: Difference,
    /// Of the records that have gone or come.
    parents: FxHashSet<ParentsId>,
}

impl Comparison<'_> {
    /// One pass, which may take more records for moved than a shortest diff would.
    fn records(&mut self, mut old: &[(RecordId, BodyId)], mut new: &[(RecordId, BodyId)]) {
        let mut arrived = FxHashSet::default();
        loop {
            let same = old.iter().zip(new).take_while(|(old, new)| old == new).count();
            (old, new) = (&old[same..], &new[same..]);
            match (old.first(), new.first()) {
                (Some(&(record, before)), Some(&(other, after))) if record == other => {
                    self.bodies(record, before, after);
                    (old, new) = (&old[1..], &new[1..]);
                }
                (Some(&(record, body)), _)
                    if self.store.body_id(record) != Some(body) || arrived.contains(&record) =>
                {
                    self.difference.gone.push(record);
                    self.membership(record, body);
                    old = &old[1..];
                }
                (_, Some(&(record, body))) => {
                    arrived.insert(record);
                    self.difference.come.push(record);
                    self.membership(record, body);
                    new = &new[1..];
                }
                _ => return,
            }
        }
    }

    fn bodies(&mut self, record: RecordId, before: BodyId, after: BodyId) {
        let store = self.store;
        let (old, new) = (&store.bodies[before], &store.bodies[after]);
        let shape = |body: &Body| (body.layout, body.health, body.is_anonymous);
        if old.parents != new.parents {
            self.difference.gone.push(record);
            self.difference.come.push(record);
            self.membership(record, before);
            self.membership(record, after);
        } else if shape(old) != shape(new) {
            self.difference.changes.dependencies.push(Dependency::Record(record));
        } else if old.values != new.values {
            let mut fields = vec![Dependency::AllFields];
            let values = old.values.iter().zip(&new.values);
            for (field, (&old, &new)) in store.layouts.fields(new.layout).iter().zip(values) {
                if old != new {
                    fields.push(Dependency::Field(field.name));
                    let is_lacking = Value::is_lacking(store, old) || Value::is_lacking(store, new);
                    fields.extend(is_lacking.then_some(Dependency::UnsetFields));
                }
            }
            self.difference.changes.edited.push((record, fields));
        }
    }

    /// A nameless record whose number has passed another's has moved in the order of names.
    fn numbers(&mut self, old: &[Cell]) -> Option<()> {
        let store = self.store;
        self.difference.changes.dependencies.push(Dependency::AnonymousNumbers);
        let numbers =
            old.iter().filter_map(|&cell| store.environment.peek::<AnonymousNumber>(cell));
        if numbers.clone().is_sorted() {
            return Some(());
        }
        let come: FxHashSet<RecordId> = self.difference.come.iter().copied().collect();
        for number in out_of_order(&numbers.collect::<Vec<_>>()) {
            let record = store.record_with_number_in(store.environment.numbering()[number.index()]);
            let body = store.body_id(record)?;
            if !come.contains(&record) {
                self.difference.gone.push(record);
                self.difference.come.push(record);
                self.membership(record, body);
            }
        }
        Some(())
    }

    fn membership(&mut self, record: RecordId, body: BodyId) {
        let name = self.store.records[record].name.map(|name| &self.store.symbols[name]);
        self.difference.changes.dependencies.push(Dependency::Record(record));
        self.difference
            .changes
            .dependencies
            .extend(name.map(|name| Dependency::Name(NameHash::of(name))));
        self.parents.insert(self.store.bodies[body].parents);
    }

    fn classes(&mut self, old: &RecordIndex, new: &RecordIndex) -> Option<()> {
        let store = self.store;
        let mut regrafted = FxHashSet::default();
        for (index, &after) in new.classes.iter().enumerate() {
            let (class, before) = (ClassId::from_raw(index as u32), old.classes.get(index));
            let before = before.copied().flatten();
            if before != after {
                self.difference
                    .changes
                    .dependencies
                    .push(Dependency::Name(NameHash::of(store.class_name(class))));
                if before.is_some_and(|(parents, _)| Some(parents) != after.map(|it| it.0)) {
                    regrafted.insert(class);
                }
            }
        }
        if !regrafted.is_empty() {
            let all = old.defined.iter().chain(&new.defined);
            let in_use = ancestors(store, all.map(|&(_, body)| store.bodies[body].parents));
            in_use.is_disjoint(&regrafted).then_some(())?;
        }
        self.difference.classes = ancestors(store, self.parents.iter().copied());
        self.difference
            .changes
            .dependencies
            .extend(self.difference.classes.iter().copied().map(Dependency::Members));
        Some(())
    }
}

/// The fewest items without which the rest are in ascending order.
fn out_of_order<T: Copy + Ord>(items: &[T]) -> Vec<T> {
    // For each length, the last item of the ascending run of that length that ends lowest.
    let mut ends: Vec<T> = Vec::new();
    let length_at = |&item: &T| {
        let length = ends.partition_point(|&end| end < item);
        ends.splice(length..ends.len().min(length + 1), [item]);
        length + 1
    };
    let lengths: Vec<usize> = items.iter().map(length_at).collect();
    let mut wanted = ends.len();
    let mut is_in_run = |length| {
        let is_next = length == wanted;
        wanted -= usize::from(is_next);
        is_next
    };
    items
        .iter()
        .zip(lengths)
        .rev()
        .filter(|&(_, length)| !is_in_run(length))
        .map(|it| *it.0)
        .collect()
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
