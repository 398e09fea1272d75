//! Which jobs have read what.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use crate::records::{Changes, RecordId};
use crate::store::{ClassId, Symbol};

/// What a job can depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Input {
    /// Its classes, its health, its place among the others, and the fields that are read by name.
    Record(RecordId),
    /// A field of any record. It is noted for a whole rule, and narrows [`Input::Record`].
    Field(Symbol),
    /// As [`Input::Field`], for every field.
    AllFields,
    /// As [`Input::Field`], for every field that lacks a value.
    UnsetFields,
    Members(ClassId),
    /// Whether a record or a class has this name, and what the class declares.
    Name(NameHash),
    /// Whether an error has lost or spoilt any record.
    Completeness,
    AnonymousNumbers,
    Job(Job),
    AnyJobOf(Rule),
}

impl Input {
    pub(super) fn is_field(self) -> bool {
        matches!(self, Input::Field(_) | Input::AllFields | Input::UnsetFields)
    }
}

/// A name need not be interned to be asked for. Two that collide only cost some reuse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NameHash(u32);

impl NameHash {
    pub(crate) fn of(name: &str) -> NameHash {
        NameHash(FxBuildHasher.hash_one(name) as u32)
    }
}

/// What the jobs of one closure, or the views of one type, have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Rule(u32);

impl Rule {
    const IS_VIEW: u32 = 1 << 31;

    pub(super) fn of_table(index: usize) -> Rule {
        Rule(index as u32)
    }

    /// A view's result is not kept, so here too a collision does no harm.
    pub(super) fn of_view<T>() -> Rule {
        Rule(NameHash::of(std::any::type_name::<T>()).0 | Rule::IS_VIEW)
    }

    pub(super) fn table(self) -> Option<usize> {
        (self.0 & Rule::IS_VIEW == 0).then_some(self.0 as usize)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Job {
    pub(super) rule: Rule,
    /// Mostly a [`RecordId`].
    pub(super) subject: u32,
}

pub(super) struct Readers {
    /// A job stays listed when it no longer reads the input, until that input changes.
    by_input: DashMap<Input, SmallVec<[Job; 2]>, FxBuildHasher>,
    /// No other value has had it, and it changes whenever a reader is taken away.
    pub(super) epoch: u64,
}

impl Readers {
    pub(super) fn new() -> Readers {
        Readers { by_input: DashMap::default(), epoch: new_epoch() }
    }

    pub(super) fn add(&self, input: Input, reader: Job) {
        let mut readers = self.by_input.entry(input).or_default();
        // A job that is done again comes again. Dropping repeats now and then bounds them.
        if readers.len() == readers.capacity() {
            readers.sort();
            readers.dedup();
            let len = readers.len();
            readers.reserve(len / 2);
        }
        readers.push(reader);
    }

    /// The jobs that must be done again, some more than once.
    pub(super) fn take_outdated(&mut self, changes: &Changes) -> Vec<Job> {
        self.epoch = new_epoch();
        let mut outdated: Vec<Job> = changes.inputs.iter().flat_map(|it| self.take(*it)).collect();
        for (record, fields) in &changes.edited {
            let lists = fields.iter().filter_map(|field| self.by_input.get(field));
            let rules: FxHashSet<Rule> =
                lists.flat_map(|readers| readers.clone()).map(|reader| reader.rule).collect();
            if let Some(mut readers) = self.by_input.get_mut(&Input::Record(*record)) {
                outdated.extend(readers.iter().filter(|reader| rules.contains(&reader.rule)));
                readers.retain(|reader| !rules.contains(&reader.rule));
            }
        }
        let mut next = 0;
        while let Some(&job) = outdated.get(next) {
            outdated.extend(self.take(Input::Job(job)));
            outdated.extend(self.take(Input::AnyJobOf(job.rule)));
            next += 1;
        }
        outdated
    }

    fn take(&self, input: Input) -> SmallVec<[Job; 2]> {
        self.by_input.remove(&input).map(|(_, readers)| readers).unwrap_or_default()
    }
}

fn new_epoch() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}
