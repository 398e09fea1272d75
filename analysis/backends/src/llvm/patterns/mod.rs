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
mod codes;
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
pub(crate) mod rules;
mod solve;
mod spot;
mod terms;
mod type_set;
mod typing;
mod universe;
mod verdict;
mod words;

use std::sync::Arc;

use records::{Finding, LazyMap, Record, RecordId, Records};

pub use self::codes::PatternCode;
pub use self::describe::NodeDescription;
pub use self::dump::dump;
use self::fragments::Fragments;
pub use self::operators::Effects;
use self::terms::Term;
use self::universe::Universe;
pub use self::verdict::{Emitted, Suspect, Verdict};
use crate::llvm::Target;
use crate::{Context, Model};

pub struct Selection<'t, 'w> {
    target: &'t Target<'w>,
    records: Records<'w>,
    universe: Arc<Universe>,
    terms: LazyMap<Term<'w>>,
    fragments: Fragments<'w>,
}

impl<'w> Model<'w> for Selection<'_, 'w> {
    fn context(&self) -> Context<'w> {
        self.target.context()
    }

    fn track_fields(&self) {
        Universe::of(self.target);
    }
}

impl<'t, 'w> Selection<'t, 'w> {
    /// How many value types inference can tell apart.
    pub const MOST_TYPES: usize = type_set::TypeSet::CAPACITY;

    /// `None` if the target has more than [`Selection::MOST_TYPES`].
    pub fn new(target: &'t Target<'w>) -> Option<Self> {
        let records = target.records;
        let (terms, fragments) = (LazyMap::new(records), Fragments::new(records));
        let universe = Universe::of(target)?;
        Some(Selection { target, records, universe, terms, fragments })
    }

    pub fn target(&self) -> &'t Target<'w> {
        self.target
    }

    /// The instructions that have a pattern of their own, by name.
    pub fn selecting_instructions(&self) -> Arc<[RecordId]> {
        self.target.once(|target| {
            let has_pattern = |it: &Record<'_>| it.list("Pattern").is_some_and(|it| !it.is_empty());
            let instructions = target.records.derived_from("Instruction").into_iter();
            instructions.filter(has_pattern).map(Record::id).collect()
        })
    }

    /// What is wrong with the definition of an `SDNode` or a `ComplexPattern`.
    pub fn definition_fault(&self, record: Record<'w>) -> Option<&Finding> {
        self.term(record.id()).fault.as_deref()
    }

    fn term(&self, id: RecordId) -> &Term<'w> {
        self.terms.get(id, || Term::new(self, self.records.record(id)))
    }
}
