//! What became of the assignments in the records of one statement.
//!
//! It is read from the history that provenance keeps anyway, so evaluation pays nothing for it. It
//! holds for as long as the statement is replayed. [`crate::audit`] joins the facts of a root.

mod bodies;
mod fates;
mod loss;
mod replacements;

use std::sync::Arc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

pub(crate) use self::bodies::{Redeclaration, declaration_in, first_declaration};
use self::fates::Fates;
pub(crate) use self::loss::Loss;
use crate::hir::StatementKind;
use crate::store::{
    Action, AssignmentId, Body, ItemKey, Layout, RecipeId, RecordId, Store, Symbol,
};

/// A *write* is a `let`, or a parent like `Requires<…>` that only sets a list.
pub(crate) enum Fact {
    /// A write of another statement holds in some record, or is replaced by no less.
    Kept(Action),
    /// A write is replaced in all records that it reaches here. There is one for each winner.
    Lost(Box<Loss>),
    /// This statement is a multiclass, and leaves the fate of a write to its uses.
    Pending(Action),
    /// Some record comes through this multiclass.
    Expands(ItemKey),
    /// Two ranges of one body, the earlier first.
    Overlap([AssignmentId; 2]),
    Redeclaration(Box<Redeclaration>),
    /// The names of two fields of this record differ only in case.
    Lookalikes([Symbol; 2], RecordId),
}

/// What the history says of one statement. Threads can gather it side by side, whereas to compare
/// values takes evaluation, and so the whole store.
pub(crate) struct Survey {
    pub(crate) item: ItemKey,
    facts: Vec<Fact>,
    layouts: SmallVec<[Layout; 2]>,
    /// Most statements have none.
    questions: Option<Box<Questions>>,
}

/// What only the values can answer.
struct Questions {
    fates: Fates,
    /// Each declaration of a field that is there already, with the first.
    redeclarations: Vec<(RecipeId, [AssignmentId; 2])>,
}

impl Survey {
    pub(crate) fn new(
        store: &Store,
        item: ItemKey,
        recipes: impl Iterator<Item = RecipeId>,
        records: &[RecordId],
    ) -> Survey {
        let (mut facts, mut redeclarations, mut fates) = (Vec::new(), Vec::new(), Fates::new(item));
        for recipe in recipes {
            facts.extend(bodies::overlaps(store, recipe).into_iter().map(Fact::Overlap));
            let again = bodies::redeclarations(store, recipe).into_iter();
            redeclarations.extend(again.map(|pair| (recipe, pair)));
            match &store.items[item].hir.statement.kind {
                StatementKind::Class { name, .. } => fates.add_class(store, &name.text, recipe),
                StatementKind::Multiclass { .. } => {
                    facts.extend(fates.survivors(store, recipe).map(Fact::Pending));
                }
                // A `def` that gives no record today still shows that a `let` around it is needed.
                StatementKind::Foreach { .. } | StatementKind::If { .. } => {
                    let survivors = Vec::from_iter(fates.survivors(store, recipe));
                    fates.kept.extend(survivors);
                }
                _ => {}
            }
        }
        records.iter().for_each(|&record| fates.add_record(store, record));
        let mut layouts =
            SmallVec::from_iter(records.iter().filter_map(|&it| Some(store.body(it)?.layout)));
        layouts.dedup();
        if redeclarations.is_empty() && !fates.has_replaced() {
            facts.extend(fates.into_facts(store));
            return Survey { item, facts, layouts, questions: None };
        }
        fates.shrink();
        Survey {
            item,
            facts,
            layouts,
            questions: Some(Box::new(Questions { fates, redeclarations })),
        }
    }

    pub(crate) fn into_facts(self, store: &mut Store, records: &[RecordId]) -> Arc<[Fact]> {
        let Survey { mut facts, layouts, questions, .. } = self;
        if layouts.into_iter().any(|layout| !store.lookalike_fields(layout).is_empty()) {
            facts.extend(lookalikes(store, records));
        }
        if let Some(Questions { mut fates, redeclarations }) = questions.map(|it| *it) {
            for (recipe, pair) in redeclarations {
                facts.push(Fact::Redeclaration(Box::new(Redeclaration::new(store, recipe, pair))));
            }
            facts.extend(fates.losses(store).into_iter().map(Box::new).map(Fact::Lost));
            facts.extend(fates.into_facts(store));
        }
        // The default takes no memory.
        if facts.is_empty() { Arc::default() } else { facts.into() }
    }
}

fn lookalikes(store: &mut Store, records: &[RecordId]) -> Vec<Fact> {
    let (mut facts, mut seen) = (Vec::new(), FxHashSet::default());
    for &record in records {
        let Some(&Body { layout, derivation, .. }) = store.body(record) else { continue };
        let pairs = store.lookalike_fields(layout).to_vec();
        if !pairs.is_empty() && seen.insert((store.written_site(derivation), layout)) {
            facts.extend(pairs.into_iter().map(|pair| Fact::Lookalikes(pair, record)));
        }
    }
    facts
}
