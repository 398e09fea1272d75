//! What a rule may look at, and how it keeps its results from one edit to the next.

use records::memo::Memos;
use records::{Record, RecordId, Records};

use crate::config::Config;
use crate::generator::Generator;
use crate::release::Release;

/// The records of one root, and how it is built.
#[derive(Clone, Copy)]
pub struct Context<'w> {
    pub records: Records<'w>,
    pub config: &'w Config,
    pub(crate) memos: &'w Memos,
    /// Unwinds if the result is no longer wanted. Any thread may call it.
    pub(crate) cancellation: &'w (dyn Fn() + Sync),
}

/// What a [`Context`] borrows, for one question of the editor's. Its memos go with it.
pub struct OwnedContext<'a> {
    records: Records<'a>,
    config: &'a Config,
    memos: Memos,
    cancellation: Box<dyn Fn() + Send + Sync>,
}

impl<'a> OwnedContext<'a> {
    pub fn new(
        records: Records<'a>,
        config: &'a Config,
        cancellation: Box<dyn Fn() + Send + Sync>,
    ) -> Self {
        OwnedContext { records, config, memos: Memos::untracked(records), cancellation }
    }

    pub fn context(&self) -> Context<'_> {
        let OwnedContext { records, config, memos, cancellation } = self;
        Context { records: *records, config, memos, cancellation: &**cancellation }
    }
}

impl Context<'_> {
    pub fn runs(&self, generator: Generator) -> bool {
        self.config.runs(generator)
    }

    pub fn release(&self) -> Release {
        self.config.release
    }

    pub fn check_cancelled(&self) {
        (self.cancellation)();
    }
}

/// A [`Context`], or a typed view of its records. Each method memoizes a query until something that
/// it has read changes. A query is a function, or a closure that captures nothing.
pub trait Model<'w>: Sized + Sync {
    fn context(&self) -> Context<'w>;

    /// Repeats the reads behind any field that was computed up front, so that they count for the
    /// query that is starting.
    fn track_fields(&self) {}

    /// A query about the whole root.
    fn once<T: Clone + Send + Sync + 'static>(&self, query: impl Fn(&Self) -> T + 'static) -> T {
        self.once_with(&(), move |this, ()| query(this)).clone()
    }

    /// As [`Model::once`], memoized for each `argument`.
    fn once_with<A, T: Send + Sync + 'static>(
        &self,
        argument: &'static A,
        query: impl Fn(&Self, &'static A) -> T + 'static,
    ) -> &'w T {
        let work = move |this: &Self, argument, _| query(start(this), argument);
        self.context().memos.get((self, argument), None, work)
    }

    /// A query about one record.
    fn of_record<T: Send + Sync + 'static>(
        &self,
        record: Record<'w>,
        query: impl Fn(&Self, Record<'w>) -> T + 'static,
    ) -> &'w T {
        self.context().memos.get((self, &()), Some(record.id()), move |this, (), id| {
            this.track_fields();
            query(this, this.context().records.record(id.expect("a record was given")))
        })
    }

    /// A query about each of these records, on all cores.
    fn each<T: Send + Sync + 'static>(
        &self,
        records: &[RecordId],
        query: impl Fn(&Self, Record<'w>) -> T + Sync + 'static,
    ) -> Vec<&'w T> {
        self.each_with(&(), records, move |this, (), record| query(this, record))
    }

    /// As [`Model::each`], memoized for each `argument`.
    fn each_with<A: Sync, T: Send + Sync + 'static>(
        &self,
        argument: &'static A,
        records: &[RecordId],
        query: impl Fn(&Self, &'static A, Record<'w>) -> T + Sync + 'static,
    ) -> Vec<&'w T> {
        self.context().memos.get_all((self, argument), records, move |this, argument, id| {
            query(start(this), argument, this.context().records.record(id))
        })
    }
}

fn start<'m, 'w, M: Model<'w>>(model: &'m M) -> &'m M {
    model.context().check_cancelled();
    model.track_fields();
    model
}

impl<'w> Model<'w> for Context<'w> {
    fn context(&self) -> Context<'w> {
        *self
    }
}
