//! Values that jobs share. They borrow the records, so only their reads outlast an edit.
//!
//! Whatever makes a view must not use [`in_parallel`](super::in_parallel): a thread that waits for
//! its pieces could take on a job that waits for the view.

use std::sync::OnceLock;

use super::readers::{Input, Job, Rule};
use super::slots::Slots;
use super::{note, tracer};
use crate::records::{RecordId, Records};
use crate::store::Id;

/// A value that is made when it is first asked for.
pub(crate) struct View<T> {
    job: Job,
    value: OnceLock<T>,
}

impl<T> Default for View<T> {
    fn default() -> View<T> {
        View::numbered(0)
    }
}

impl<T> View<T> {
    /// One of several views of a type. The number must not change with an edit.
    pub(crate) fn numbered(number: u32) -> View<T> {
        let job = Job { rule: Rule::of_view::<T>(), subject: number };
        View { job, value: OnceLock::new() }
    }

    pub(crate) fn get(&self, make: impl FnOnce() -> T) -> &T {
        note(Input::Job(self.job));
        self.value.get_or_init(|| tracer::as_job(self.job, make))
    }
}

/// A [`View`] of each record.
pub(crate) struct Views<T> {
    rule: Rule,
    slots: Slots<Box<T>>,
}

impl<T> Views<T> {
    pub(crate) fn new(records: Records<'_>) -> Views<T> {
        Views { rule: Rule::of_view::<Views<T>>(), slots: Slots::new(records.id_count()) }
    }

    pub(crate) fn get(&self, record: RecordId, make: impl FnOnce() -> T) -> &T {
        let job = Job { rule: self.rule, subject: record.raw() };
        note(Input::Job(job));
        self.slots.get_or_make(record.index(), || Box::new(tracer::as_job(job, make)))
    }
}
