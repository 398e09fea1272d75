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

use std::sync::OnceLock;

use self::fragments::Fragments;
use self::terms::Term;
use self::universe::Universe;
use crate::diagnostics::Finding;
use crate::records::{Record, RecordId, Records};
use crate::store::Id;
use crate::target::Target;

pub(crate) use self::describe::NodeDescription;
pub(crate) use self::dump::dump;
pub(crate) use self::operators::Effects;
pub(crate) use self::verdict::{Suspect, Verdict};

pub(crate) struct Selection<'t, 'w> {
    target: &'t Target<'w>,
    records: Records<'w>,
    universe: Universe,
    /// By record.
    terms: Vec<OnceLock<Box<Term<'w>>>>,
    fragments: Fragments<'w>,
}

impl<'t, 'w> Selection<'t, 'w> {
    /// How many value types inference can tell apart.
    pub(crate) const MOST_TYPES: usize = type_set::TypeSet::CAPACITY;

    /// `None` if the target has more than [`Selection::MOST_TYPES`].
    pub(crate) fn new(target: &'t Target<'w>, check_cancelled: &dyn Fn()) -> Option<Self> {
        let records = target.records();
        let mut selection = Selection {
            target,
            records,
            universe: Universe::new(target)?,
            terms: (0..records.store().records.len()).map(|_| OnceLock::new()).collect(),
            fragments: Fragments::default(),
        };
        selection.summarise_fragments(check_cancelled);
        Some(selection)
    }

    /// The instructions and then the `Pattern`s: the order in which flags are inferred.
    pub(crate) fn patterns(&self) -> Vec<Record<'w>> {
        let mut patterns = self.records.derived_unordered("Instruction");
        patterns.retain(|&record| record.list("Pattern").is_some_and(|forms| !forms.is_empty()));
        patterns.extend(self.records.derived_from("Pattern"));
        patterns
    }

    /// What is wrong with the definition of an `SDNode` or a `ComplexPattern`.
    pub(crate) fn definition_fault(&self, record: Record<'w>) -> Option<&Finding> {
        self.term(record.id()).fault.as_deref()
    }

    fn term(&self, id: RecordId) -> &Term<'w> {
        self.terms[id.index()].get_or_init(|| Box::new(Term::new(self, self.records.record(id))))
    }
}
