//! Keeps the results of checks from one edit to the next.
//!
//! Work is divided into *jobs*: a rule applied to one record, or to all. While a job runs, each
//! look at a record or at another job notes it as a reader. An edit outdates the readers of what it
//! changed, and theirs in turn.
//!
//! A job that is kept can capture nothing, as the reads behind a captured value would not be its
//! own. What jobs share, they take from a [`View`]. Threads are started with [`in_parallel`].

mod readers;
mod slots;
#[cfg(test)]
mod tests;
mod tracer;
mod views;

use std::any::{Any, TypeId, type_name, type_name_of_val};
use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

pub(crate) use self::readers::{Input, NameHash};
use self::readers::{Job, Readers, Rule};
use self::slots::Slots;
pub(crate) use self::tracer::{in_parallel, note};
pub(crate) use self::views::{View, Views};
use crate::records::{Changes, RecordId, Records};
use crate::store::Id;

/// More than the source has calls of [`once`], [`of_record`] and [`Memos::each`].
const MOST_RULES: usize = 256;
const WORTH_LOGGING: Duration = Duration::from_millis(1);

/// The [`Memos`] of one root, with the basis that they were made on.
#[derive(Default)]
pub(crate) struct KeptMemos(Mutex<Option<(u64, Arc<Memos>)>>);

impl KeptMemos {
    /// `basis` is all that jobs know besides what they read. Another basis starts afresh.
    pub(crate) fn on(&self, records: Records<'_>, basis: impl Hash) -> Arc<Memos> {
        let (mut kept, basis) = (self.0.lock(), FxBuildHasher.hash_one(basis));
        kept.take_if(|(former, _)| *former != basis);
        kept.get_or_insert_with(|| {
            (basis, Arc::new(Memos { is_kept: true, ..Memos::transient(records) }))
        })
        .1
        .clone()
    }

    /// `None` outdates everything.
    pub(crate) fn outdate(&mut self, records: Records<'_>, changes: Option<Changes>) {
        let kept = self.0.get_mut();
        match kept.as_mut().and_then(|(_, memos)| Arc::get_mut(memos)).zip(changes) {
            Some((memos, changes)) => memos.outdate(&changes, records.id_count()),
            None => *kept = None,
        }
    }
}

pub(crate) struct Memos {
    readers: Readers,
    /// By rule.
    tables: Box<[OnceLock<OwnedTable>]>,
    /// Above every [`RecordId`].
    record_ids: usize,
    /// If not, they serve one run and reads are not noted.
    is_kept: bool,
}

/// With the type of the closure whose results it holds.
type OwnedTable = (TypeId, Box<dyn Table>);

trait Table: Any + Send + Sync {
    fn forget(&mut self, subject: usize);
    fn grow(&mut self, subjects: usize);
}

impl<T: Send + Sync + 'static> Table for Slots<T> {
    fn forget(&mut self, subject: usize) {
        self.clear(subject);
    }

    fn grow(&mut self, subjects: usize) {
        self.reserve(subjects);
    }
}

impl Memos {
    pub(crate) fn transient(records: Records<'_>) -> Memos {
        let tables = (0..MOST_RULES).map(|_| OnceLock::new()).collect();
        Memos { readers: Readers::new(), tables, record_ids: records.id_count(), is_kept: false }
    }

    /// Runs `work` so that the jobs in it are kept here. Elsewhere, they are just done.
    pub(crate) fn serve<T>(self: &Arc<Memos>, work: impl FnOnce() -> T) -> T {
        tracer::with_memos(self, work)
    }

    fn outdate(&mut self, changes: &Changes, record_ids: usize) {
        self.record_ids = record_ids;
        let tables = self.tables.iter_mut().filter_map(OnceLock::get_mut);
        tables.for_each(|(_, table)| table.grow(record_ids));
        for Job { rule, subject } in self.readers.take_outdated(changes) {
            let table = rule.table().and_then(|table| self.tables[table].get_mut());
            table.into_iter().for_each(|(_, table)| table.forget(subject as usize));
        }
    }

    /// The results of a job for each record. Those that are not kept are made in parallel.
    pub(crate) fn each<C: Sync, T: Send + Sync + 'static>(
        &self,
        cx: &C,
        records: &[RecordId],
        work: impl Fn(&C, RecordId) -> T + Sync + 'static,
    ) -> Vec<&T> {
        let (rule, slots) = self.table(&work);
        note(Input::AnyJobOf(rule));
        let mut missing = Vec::new();
        let mut kept = |(position, record): (usize, &RecordId)| {
            let result = slots.get(record.index());
            missing.extend(result.is_none().then_some(position));
            result
        };
        let mut results: Vec<_> = records.iter().enumerate().map(&mut kept).collect();
        tracing::debug!(count = missing.len(), result = type_name::<T>(), "doing jobs");
        let made = in_parallel(&missing, |&position| {
            let record = records[position];
            let result = tracer::as_job(Job { rule, subject: record.raw() }, || work(cx, record));
            slots.fill(record.index(), result)
        });
        missing.into_iter().zip(made).for_each(|(position, made)| results[position] = Some(made));
        results.into_iter().map(|result| result.expect("kept or made")).collect()
    }

    /// A closure's type tells it from all others.
    fn table<F: 'static, T: Send + Sync + 'static>(&self, _work: &F) -> (Rule, &Slots<T>) {
        const { assert!(size_of::<F>() == 0, "a job that is kept must capture nothing") };
        let id = TypeId::of::<F>();
        let own = self.tables.iter().enumerate().find_map(|(index, entry)| {
            let (owner, table) =
                entry.get_or_init(|| (id, Box::new(Slots::<T>::new(self.record_ids))));
            let table: &dyn Any = &**table;
            (*owner == id).then(|| Some((Rule::of_table(index), table.downcast_ref()?)))?
        });
        own.expect("there is a table for each rule")
    }
}

/// The result of a job about the whole root.
pub(crate) fn once<C, T: Clone + Send + Sync + 'static>(
    cx: C,
    work: impl Fn(C) -> T + 'static,
) -> T {
    of_record(cx, RecordId::from_raw(0), move |cx, _| work(cx))
}

/// The result of a job about one record.
pub(crate) fn of_record<C, T: Clone + Send + Sync + 'static>(
    cx: C,
    record: RecordId,
    work: impl Fn(C, RecordId) -> T + 'static,
) -> T {
    let Some(memos) = tracer::memos() else { return work(cx, record) };
    let (rule, slots) = memos.table::<_, T>(&work);
    let job = Job { rule, subject: record.raw() };
    note(Input::Job(job));
    // Two threads may both do the work. Waiting could deadlock, as a waiting thread takes on others.
    let result = slots.get(record.index()).unwrap_or_else(|| {
        let (start, name) = (Instant::now(), type_name_of_val(&work));
        let result = tracer::as_job(job, || work(cx, record));
        if start.elapsed() > WORTH_LOGGING {
            tracing::debug!(time = ?start.elapsed(), name, "did a job");
        }
        slots.fill(record.index(), result)
    });
    result.clone()
}
