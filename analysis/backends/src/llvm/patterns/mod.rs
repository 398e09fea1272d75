//! Selection patterns: their structure, and the type of each of their nodes.
//!
//! A [`Selection`] holds what patterns share: the target's types (`type_table`), what each record
//! means in a dag (`terms`), and the fragments. With that, each record is analysed alone:
//!
//! 1. `read` turns its dags into trees in an `arena`, and `bind` matches names with operands.
//! 2. `inline` replaces fragments with their alternatives.
//! 3. `generate` lists the constraints of each node, and `solve` applies them up to a fixed point.
//!    Their order is part of the language: a value is limited to the target's legal types if it
//!    must be, say, an integer before it is given a type.
//! 4. `matchable` rejects what has types but cannot be turned into a matcher.
//!
//! Only after a conflict is the record run again, to trace its constraints for `explain`.
//!
//! A typed record comes to one or more `forms`. `rank` orders them as SelectionDAG's matcher does,
//! `import` decides whether GlobalISel takes them over, and `fast` whether FastISel does. `lints`
//! finds those that build and do not work.

mod arena;
mod bind;
mod codes;
mod constraint;
mod describe;
mod display;
mod dump;
mod error;
mod explain;
mod fast;
mod forms;
mod fragments;
mod generate;
mod import;
mod inference;
mod inline;
mod instructions;
mod lints;
mod matchable;
mod narrow;
mod operators;
mod rank;
mod read;
pub(crate) mod rules;
mod scan;
mod selected;
mod site;
mod solve;
mod summary;
mod terms;
mod type_set;
mod type_sources;
mod type_table;

use std::sync::Arc;

use records::{Lazy, LazyMap, Record, RecordId, Records};

use self::arena::{Head, Node, NodeId, TypeVar};
use self::codes::PatternCode;
pub(crate) use self::codes::PatternLint;
use self::constraint::{Constraint, Reason, TypeRule};
pub use self::describe::NodeDescription;
pub use self::dump::dump;
use self::error::{Fallible, InferError};
use self::forms::Form;
use self::fragments::Fragments;
pub use self::import::{Import, Skeleton, Skip};
use self::inference::Inference;
pub use self::operators::Effects;
pub use self::rank::{Contest, Rival, Rivals};
use self::site::{DagField, NodeSite};
pub use self::summary::{Emitted, PatternSummary};
use self::terms::{Builtin, Leaf, Operator, Term};
use self::type_set::{Candidates, TypeSet};
use self::type_table::TypeTable;
use crate::llvm::Target;
use crate::td::Instruction::Pattern;
use crate::{Context, Model, td};

pub struct Selection<'t, 'w> {
    target: &'t Target<'w>,
    records: Records<'w>,
    table: &'w TypeTable,
    /// Stands for the reads behind `table`, and is cheaper to ask for.
    table_reads: Lazy<()>,
    terms: LazyMap<Term<'w>>,
    fragments: Fragments<'w>,
}

impl<'w> Model<'w> for Selection<'_, 'w> {
    fn context(&self) -> Context<'w> {
        self.target.context()
    }

    fn track_fields(&self) {
        self.table_reads.get(|| _ = TypeTable::of(self.target));
    }
}

impl<'t, 'w> Selection<'t, 'w> {
    /// `None` if the target has more value types than inference can represent.
    pub fn new(target: &'t Target<'w>) -> Option<Self> {
        let records = target.records;
        let (terms, fragments) = (LazyMap::new(records), Fragments::new(records));
        let table = TypeTable::of(target)?;
        Some(Selection { target, records, table, table_reads: Lazy::default(), terms, fragments })
    }

    /// The instructions that have a pattern of their own, by name.
    fn instructions_with_patterns(&self) -> Arc<[RecordId]> {
        self.target.once(|target| {
            let has_pattern = |it: &Record<'_>| it.get(Pattern).is_some_and(|it| !it.is_empty());
            let instructions = target.records.derived_from(td::Instruction).into_iter();
            instructions.filter(has_pattern).map(Record::id).collect()
        })
    }

    /// Every record with a pattern: instructions in the order of definition, then the rest by name.
    pub fn patterns(&self) -> Vec<Record<'w>> {
        let instructions = self.instructions_with_patterns();
        let mut patterns = Vec::from_iter(instructions.iter().map(|&id| self.records.record(id)));
        patterns.sort_by_key(|&it| self.records.rank(it));
        patterns.extend(self.records.derived_from(td::Pattern));
        patterns
    }

    fn term(&self, id: RecordId) -> &Term<'w> {
        self.terms.get(id, || Term::new(self, self.records.record(id)))
    }
}
