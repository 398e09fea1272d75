//! Which queries have read what.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use crate::store::{ClassId, RecordId, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Dependency {
    /// Its classes, its errors, its place among the others, and the fields that are read by name.
    Record(RecordId),
    /// A field of any record, tracked for a whole [`QueryKind`]. It narrows [`Self::Record`].
    Field(Symbol),
    /// As [`Dependency::Field`], for every field.
    AllFields,
    /// As [`Dependency::Field`], for every field that lacks a value.
    UnsetFields,
    Members(ClassId),
    /// Whether a record or a class has this name, and what the class declares.
    Name(NameHash),
    /// Which classes there are, and what each derives from.
    Hierarchy,
    /// Whether an error has lost or broken any record.
    Completeness,
    AnonymousNumbers,
    Query(Query),
    AnyQueryOf(QueryKind),
}

impl Dependency {
    pub(super) fn is_field(self) -> bool {
        matches!(self, Dependency::Field(_) | Dependency::AllFields | Dependency::UnsetFields)
    }
}

/// A name need not be interned to be asked for. A collision only reruns some queries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NameHash(u32);

impl NameHash {
    pub(crate) fn of(name: &str) -> NameHash {
        NameHash(FxBuildHasher.hash_one(name) as u32)
    }
}

/// A function that is memoized, or a type of lazy value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct QueryKind(u32);

impl QueryKind {
    const IS_LAZY: u32 = 1 << 31;

    pub(crate) fn of_table(index: usize) -> QueryKind {
        QueryKind(index as u32)
    }

    /// A lazy value is not kept across edits, so here too a collision does no harm.
    pub(crate) fn of_lazy<T>() -> QueryKind {
        QueryKind(NameHash::of(std::any::type_name::<T>()).0 | QueryKind::IS_LAZY)
    }

    pub(crate) fn table(self) -> Option<usize> {
        (self.0 & QueryKind::IS_LAZY == 0).then_some(self.0 as usize)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Query {
    pub(crate) kind: QueryKind,
    /// Mostly a [`RecordId`].
    pub(crate) subject: u32,
}

/// What an edit has changed.
#[derive(Default)]
pub(crate) struct Changes {
    pub(crate) dependencies: Vec<Dependency>,
    /// Records that differ only in some values, with those fields.
    pub(crate) edited: Vec<(RecordId, Vec<Dependency>)>,
}

pub(crate) struct Dependents {
    /// A query stays listed when it no longer reads something, until that changes.
    queries: DashMap<Dependency, SmallVec<[Query; 2]>, FxBuildHasher>,
    /// Unique in the process, and new whenever a query is removed.
    pub(super) epoch: u64,
}

impl Dependents {
    pub(crate) fn new() -> Dependents {
        Dependents { queries: DashMap::default(), epoch: new_epoch() }
    }

    pub(super) fn add(&self, dependency: Dependency, query: Query) {
        let mut queries = self.queries.entry(dependency).or_default();
        // A query that reruns registers its reads again, so drop repeats before growing.
        if queries.len() == queries.capacity() {
            queries.sort();
            queries.dedup();
            let len = queries.len();
            queries.reserve(len / 2);
        }
        queries.push(query);
    }

    /// The queries that must run again, with repeats.
    pub(crate) fn take_outdated(&mut self, changes: &Changes) -> Vec<Query> {
        self.epoch = new_epoch();
        let mut outdated: Vec<_> =
            changes.dependencies.iter().flat_map(|&it| self.take(it)).collect();
        for (record, fields) in &changes.edited {
            let lists = fields.iter().filter_map(|field| self.queries.get(field));
            let kinds: FxHashSet<_> = lists.flat_map(|it| it.clone()).map(|it| it.kind).collect();
            if let Some(mut queries) = self.queries.get_mut(&Dependency::Record(*record)) {
                outdated.extend(queries.iter().filter(|query| kinds.contains(&query.kind)));
                queries.retain(|query| !kinds.contains(&query.kind));
            }
        }
        let mut next = 0;
        while let Some(&query) = outdated.get(next) {
            outdated.extend(self.take(Dependency::Query(query)));
            outdated.extend(self.take(Dependency::AnyQueryOf(query.kind)));
            next += 1;
        }
        outdated
    }

    fn take(&self, dependency: Dependency) -> SmallVec<[Query; 2]> {
        self.queries.remove(&dependency).map(|(_, queries)| queries).unwrap_or_default()
    }
}

fn new_epoch() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}
