//! What a query can read, and what an edit can change.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::store::{ClassId, RecordId, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Dependency {
    /// Its classes, its errors, its place among the others, and the fields that are read by name.
    Record(RecordId),
    /// A field of any record, tracked for a whole [`QueryKind`]. It narrows [`Self::Record`].
    Field(Symbol),
    /// As [`Dependency::Field`], for a name that no record has had yet.
    UnknownField(NameHash),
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
        use Dependency::*;
        matches!(self, Field(_) | UnknownField(_) | AllFields | UnsetFields)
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
    /// The records that differ only in some fields, by those fields.
    pub(crate) edited: FxHashMap<Vec<Dependency>, Vec<RecordId>>,
}
