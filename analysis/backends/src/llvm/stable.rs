//! Queries that stand between a large model, such as that of all registers, and its many readers.

use records::Record;
use records::memo::Rerun;

use super::Target;

type Query = Box<dyn for<'w> Fn(&Target<'w>, Record<'w>) + Send + Sync>;

impl<'w> Target<'w> {
    /// A query about one record, whose readers run again only if an edit changes its result.
    pub(crate) fn stable<T, F>(&self, record: Record<'w>, query: F) -> &'w T
    where
        T: PartialEq + Send + Sync + 'static,
        F: for<'v> Fn(&Target<'v>, Record<'v>) -> T + Copy + Send + Sync + 'static,
    {
        let rerun = || -> Box<Rerun> {
            let query: Query = Box::new(move |target, record| _ = target.stable(record, query));
            Box::new(query)
        };
        let work = move |target: &Self, id| query(target, target.records.record(id));
        self.memos.get_stable(self, record.id(), rerun, work)
    }

    /// Asks for the stable queries that an edit has outdated.
    pub(crate) fn rerun(&self, outdated: &[(&Rerun, Record<'w>)]) {
        records::in_parallel(outdated, |&(query, record)| {
            self.check_cancelled();
            query.downcast_ref::<Query>().expect("only a target has stable queries")(self, record);
        });
    }
}
