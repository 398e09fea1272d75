//! Memoizes queries over records from one edit to the next.
//!
//! A *query* is a function of one record, or of the whole root. What it reads of the records and of
//! other queries is tracked. An edit invalidates the queries that read what it changed, and those
//! that used their results.
//!
//! A query captures nothing, as the reads behind a captured value would not count as its own. What
//! queries share, they take from a [`Lazy`]. They start threads with [`in_parallel`].
//!
//! A *stable* query reads much, and yet its result rarely changes. When it is outdated it runs again
//! before any other, and its readers are outdated only if the result differs.

mod lazy;
mod slots;
mod table;

use std::any::{Any, TypeId, type_name, type_name_of_val};
use std::sync::Arc;
use std::time::{Duration, Instant};

use dashmap::DashMap;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

pub use self::lazy::{Lazy, LazyMap};
use self::slots::Slots;
pub use self::table::Rerun;
use self::table::{AnyTable, Table};
use crate::api::{Record, Records};
use crate::store::{Id, RecordId};
pub use crate::tracker::in_parallel;
use crate::tracker::{self, Changes, Dependency, Dependents, Query, QueryKind, track};

const WORTH_LOGGING: Duration = Duration::from_millis(1);

/// The [`Memos`] of one root, with their cache key.
#[derive(Default)]
pub struct MemoCache(Mutex<Option<(CacheKey, Arc<Memos>)>>);

type CacheKey = Box<dyn Any + Send>;

impl MemoCache {
    /// `key` is all that queries know besides what they read: with another key they start afresh.
    /// Only tracked memos outlast an edit, and tracking costs time and memory.
    ///
    /// `rerun` must ask for each of the stable queries that an edit has outdated.
    pub fn get<'w, K: Any + Send + Clone + Eq>(
        &self,
        records: Records<'w>,
        key: &K,
        is_tracked: bool,
        rerun: impl Fn(&Memos, &[(&Rerun, Record<'w>)]),
    ) -> Arc<Memos> {
        let mut cached = self.0.lock();
        cached.take_if(|(former, memos)| {
            former.downcast_ref() != Some(key) || is_tracked && memos.dependents.is_none()
        });
        let (_, memos) = cached.get_or_insert_with(|| {
            let dependents = is_tracked.then(Arc::default);
            (Box::new(key.clone()), Arc::new(Memos { dependents, ..Memos::untracked(records) }))
        });
        // Nobody has shared them since the last edit, or else this has been done.
        if let Some(memos) = Arc::get_mut(memos) {
            memos.revalidate(records, rerun);
        }
        memos.clone()
    }

    /// `None` invalidates everything.
    pub(crate) fn invalidate(&mut self, records: Records<'_>, changes: Option<Changes>) {
        let cached = self.0.get_mut();
        let memos = cached.as_mut().and_then(|(_, memos)| Arc::get_mut(memos));
        let kept = memos.zip(changes).and_then(|(it, changes)| it.invalidate(records, &changes));
        if kept.is_none() {
            *cached = None;
        }
    }
}

pub struct Memos {
    /// `None` if reads are not tracked.
    dependents: Option<Arc<Dependents>>,
    /// One for each [`QueryKind`].
    tables: boxcar::Vec<Box<dyn AnyTable>>,
    /// By the type of a query's closure, and the address of its argument.
    indices: DashMap<(TypeId, usize), usize, FxBuildHasher>,
    /// Above every [`RecordId`].
    record_ids: usize,
}

impl Memos {
    /// For these records as they are now.
    pub fn untracked(records: Records<'_>) -> Memos {
        let (tables, indices) = Default::default();
        Memos { dependents: None, tables, indices, record_ids: records.id_count() }
    }

    /// Whether they outlast an edit.
    pub fn are_tracked(&self) -> bool {
        self.dependents.is_some()
    }

    /// The result of a query for one record, or with `None` for the whole root.
    ///
    /// `cx` must lead only to tracked reads and to what is in the cache key.
    pub fn get<C, A, T: Send + Sync + 'static>(
        &self,
        (cx, argument): (&C, &'static A),
        record: Option<RecordId>,
        work: impl Fn(&C, &'static A, Option<RecordId>) -> T + 'static,
    ) -> &T {
        let table = self.table(&work, argument, Table::new);
        self.get_in(table, record, type_name_of_val(&work), || work(cx, argument, record))
    }

    /// As [`Memos::get`], for a stable query.
    pub fn get_stable<C, T: PartialEq + Send + Sync + 'static>(
        &self,
        cx: &C,
        record: RecordId,
        rerun: impl Fn() -> Box<Rerun>,
        work: impl Fn(&C, RecordId) -> T + 'static,
    ) -> &T {
        let table = self.table(&work, &(), |subjects| Table::stable(subjects, rerun()));
        self.get_in(table, Some(record), type_name_of_val(&work), || work(cx, record))
    }

    fn get_in<'m, T>(
        &self,
        (kind, slots): (QueryKind, &'m Slots<T>),
        record: Option<RecordId>,
        name: &str,
        work: impl FnOnce() -> T,
    ) -> &'m T {
        let query = Query { kind, subject: record.map_or(0, Id::raw) };
        track(Dependency::Query(query));
        // Two threads may both do the work. Waiting could deadlock, as a waiting thread takes on others.
        slots.get(query.subject as usize).unwrap_or_else(|| {
            let start = Instant::now();
            let result = self.run(query, work);
            if start.elapsed() > WORTH_LOGGING {
                tracing::debug!(time = ?start.elapsed(), name, "ran a query");
            }
            slots.fill(query.subject as usize, result)
        })
    }

    /// As [`Memos::get`], for each of these records. The missing results are computed in parallel.
    pub fn get_all<C: Sync, A: Sync, T: Send + Sync + 'static>(
        &self,
        (cx, argument): (&C, &'static A),
        records: &[RecordId],
        work: impl Fn(&C, &'static A, RecordId) -> T + Sync + 'static,
    ) -> Vec<&T> {
        let (kind, slots) = self.table(&work, argument, Table::new);
        track(Dependency::AnyQueryOf(kind));
        let mut missing = Vec::new();
        let mut cached = |(position, record): (usize, &RecordId)| {
            let result = slots.get(record.index());
            missing.extend(result.is_none().then_some(position));
            result
        };
        let mut results: Vec<_> = records.iter().enumerate().map(&mut cached).collect();
        // In this order the records lie in memory.
        missing.sort_unstable_by_key(|&position| records[position]);
        tracing::debug!(count = missing.len(), result = type_name::<T>(), "running queries");
        let computed = in_parallel(&missing, |&position| {
            let record = records[position];
            let result =
                self.run(Query { kind, subject: record.raw() }, || work(cx, argument, record));
            slots.fill(record.index(), result)
        });
        missing.into_iter().zip(computed).for_each(|(position, it)| results[position] = Some(it));
        results.into_iter().map(|result| result.expect("cached or computed")).collect()
    }

    fn run<T>(&self, query: Query, work: impl FnOnce() -> T) -> T {
        tracker::run(self.dependents.as_ref().map(|it| (it, query)), work)
    }

    fn table<F: 'static, A, T: Send + Sync + 'static>(
        &self,
        _work: &F,
        argument: &'static A,
        new: impl Fn(usize) -> Table<T>,
    ) -> (QueryKind, &Slots<T>) {
        const { assert!(size_of::<F>() == 0, "a memoized query must capture nothing") };
        let key = (TypeId::of::<F>(), std::ptr::from_ref(argument).addr());
        let add = || self.tables.push(Box::new(new(self.record_ids)));
        let known = self.indices.get(&key).map(|index| *index);
        let index = known.unwrap_or_else(|| *self.indices.entry(key).or_insert_with(add));
        let table: &dyn Any = &*self.tables[index];
        let table: &Table<T> = table.downcast_ref().expect("a closure has one result type");
        (QueryKind::of_table(index), &table.results)
    }

    /// `None` if it is not known what depends on the changes.
    fn invalidate(&mut self, records: Records<'_>, changes: &Changes) -> Option<()> {
        self.record_ids = records.id_count();
        for index in 0..self.tables.count() {
            self.tables.get_mut(index)?.reserve(self.record_ids);
        }
        let Memos { dependents, tables, .. } = self;
        Arc::get_mut(dependents.as_mut()?)?.outdate(changes, |Query { kind, subject }| {
            kind.table().and_then(|it| tables.get_mut(it)).is_none_or(|it| it.outdate(subject))
        });
        Some(())
    }

    /// Reruns the outdated stable queries, and outdates the readers of those that have changed.
    fn revalidate<'w>(
        &mut self,
        records: Records<'w>,
        rerun: impl Fn(&Memos, &[(&Rerun, Record<'w>)]),
    ) {
        // Such a reader may be stable too.
        loop {
            let suspects = Vec::from_iter(self.tables.iter().flat_map(|(_, it)| it.suspects()));
            if suspects.is_empty() {
                return;
            }
            let defined = |(query, id)| Some((query, records.find(RecordId::from_raw(id))?));
            rerun(self, &Vec::from_iter(suspects.into_iter().filter_map(defined)));
            let mut changes = Changes::default();
            for index in 0..self.tables.count() {
                let changed = self.tables.get_mut(index).into_iter().flat_map(|it| it.settle());
                let query = |subject| Query { kind: QueryKind::of_table(index), subject };
                changes.dependencies.extend(changed.map(query).map(Dependency::Query));
            }
            self.invalidate(records, &changes).expect("only tracked memos have suspects");
        }
    }
}
