//! Selection patterns: their structure, and the type of each of their nodes.
//!
//! A [`Selection`] summarises what patterns share: the target's types (`universe`), what each
//! record means in a dag (`terms`), and the fragments. Given that, each record is judged alone:
//!
//! 1. `read` turns its dags into a `forest`, and `bind` matches its names with its operands.
//! 2. `inline` replaces fragments with their alternatives.
//! 3. `rules` lists what each node demands of the types around it, and `solve` narrows them to a
//!    fixed point. The order of the rules is part of the language: a value takes the target's
//!    legal types if it is asked to be, say, an integer before it is given a type.
//! 4. `matchable` rejects what has types but cannot be turned into a matcher.
//!
//! Only after a conflict is the record run again, to hand its rules to `explain`.

mod bind;
mod demand;
mod describe;
mod dump;
mod explain;
mod forest;
mod fragments;
mod inference;
mod inline;
mod instructions;
mod matchable;
mod meaning;
mod nesting;
mod operators;
mod read;
mod rules;
mod solve;
mod spot;
mod terms;
mod type_set;
mod universe;
mod verdict;
mod words;

use std::sync::Arc;

use self::fragments::Fragments;
use self::terms::Term;
use self::universe::Universe;
use crate::diagnostics::Finding;
use crate::records::{Record, RecordId, Records};
use crate::reuse::{self, Memos, Views};
use crate::target::Target;

pub(crate) use self::describe::NodeDescription;
pub(crate) use self::dump::dump;
pub(crate) use self::operators::Effects;
pub(crate) use self::verdict::{Emitted, Suspect, Verdict};

pub(crate) struct Selection<'t, 'w> {
    target: &'t Target<'w>,
    records: Records<'w>,
    check_cancelled: &'t (dyn Fn() + Sync),
    universe: Arc<Universe>,
    terms: Views<Term<'w>>,
    fragments: Fragments<'w>,
}

impl<'t, 'w> Selection<'t, 'w> {
    /// How many value types inference can tell apart.
    pub(crate) const MOST_TYPES: usize = type_set::TypeSet::CAPACITY;

    /// `None` if the target has more than [`Selection::MOST_TYPES`].
    pub(crate) fn new(
        target: &'t Target<'w>,
        check_cancelled: &'t (dyn Fn() + Sync),
    ) -> Option<Self> {
        let records = target.records();
        let (terms, fragments) = (Views::new(records), Fragments::new(records));
        let universe = Universe::of(target)?;
        Some(Selection { target, records, check_cancelled, universe, terms, fragments })
    }

    pub(crate) fn target(&self) -> &'t Target<'w> {
        self.target
    }

    /// The result of a job for each of these records.
    pub(crate) fn each<'m, T: Send + Sync + 'static>(
        &self,
        memos: &'m Memos,
        records: &[RecordId],
        work: impl Fn(&Self, Record<'w>) -> T + Sync + 'static,
    ) -> Vec<&'m T> {
        memos.each(self, records, move |this, id| {
            (this.check_cancelled)();
            // The field was filled for another job, and this one depends on it too.
            Universe::of(this.target);
            work(this, this.records.record(id))
        })
    }

    /// The instructions that have a pattern of their own, by name.
    pub(crate) fn selecting_instructions(&self) -> Arc<[RecordId]> {
        reuse::once(self.records, |records| {
            let has_pattern = |it: &Record<'_>| it.list("Pattern").is_some_and(|it| !it.is_empty());
            let instructions = records.derived_from("Instruction").into_iter();
            instructions.filter(has_pattern).map(Record::id).collect()
        })
    }

    /// What is wrong with the definition of an `SDNode` or a `ComplexPattern`.
    pub(crate) fn definition_fault(&self, record: Record<'w>) -> Option<&Finding> {
        self.term(record.id()).fault.as_deref()
    }

    fn term(&self, id: RecordId) -> &Term<'w> {
        self.terms.get(id, || Term::new(self, self.records.record(id)))
    }
}
