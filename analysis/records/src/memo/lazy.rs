//! Values that queries share. They borrow the records, so only their reads survive an edit.
//!
//! Whatever computes one must not use [`in_parallel`](super::in_parallel): a thread that waits for
//! its chunks could take on a query that waits for the value.

use std::sync::OnceLock;

use super::slots::Slots;
use crate::api::Records;
use crate::store::{Id, RecordId};
use crate::tracker::{Dependency, Query, QueryKind, run_nested, track};

/// A value that is computed when it is first asked for. Ask only from within a query: elsewhere its
/// reads are not tracked, and the queries that use it later go stale.
pub struct Lazy<T> {
    query: Query,
    value: OnceLock<T>,
}

impl<T> Default for Lazy<T> {
    fn default() -> Lazy<T> {
        Lazy::numbered(0)
    }
}

impl<T> Lazy<T> {
    /// One of several values of a type. The number must not change with an edit.
    pub fn numbered(subject: u32) -> Lazy<T> {
        Lazy { query: Query { kind: QueryKind::of_lazy::<T>(), subject }, value: OnceLock::new() }
    }

    pub fn get(&self, compute: impl FnOnce() -> T) -> &T {
        track(Dependency::Query(self.query));
        self.value.get_or_init(|| run_nested(self.query, compute))
    }
}

/// A [`Lazy`] for each record.
pub struct LazyMap<T> {
    kind: QueryKind,
    slots: Slots<Box<T>>,
}

impl<T> LazyMap<T> {
    pub fn new(records: Records<'_>) -> LazyMap<T> {
        LazyMap { kind: QueryKind::of_lazy::<LazyMap<T>>(), slots: Slots::new(records.id_count()) }
    }

    pub fn get(&self, record: RecordId, compute: impl FnOnce() -> T) -> &T {
        let query = Query { kind: self.kind, subject: record.raw() };
        track(Dependency::Query(query));
        self.slots.get_or_make(record.index(), || Box::new(run_nested(query, compute)))
    }
}
