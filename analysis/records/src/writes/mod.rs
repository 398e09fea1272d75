//! What became of the assignments in the records of one statement.
//!
//! It is read from the history that provenance keeps anyway, so evaluation pays nothing for it. It
//! holds for as long as the statement is replayed. [`crate::audit`] joins the facts of a root.

mod bodies;
mod fates;
mod loss;
mod replacements;

use rustc_hash::FxHashSet;

pub(crate) use self::bodies::{Redeclaration, declaration_in, first_declaration};
use self::fates::Fates;
pub(crate) use self::loss::Loss;
use crate::hir::StatementKind;
use crate::store::{Action, AssignmentId, Body, ItemKey, RecipeId, RecordId, Store, Symbol};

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

pub(crate) fn of_statement(
    store: &mut Store,
    item: ItemKey,
    recipes: impl Iterator<Item = RecipeId>,
    records: &[RecordId],
) -> Box<[Fact]> {
    let (mut facts, mut fates) = (Vec::new(), Fates::new(item));
    let hir = store.items[item].hir.clone();
    for recipe in recipes {
        facts.extend(bodies::overlaps(store, recipe).into_iter().map(Fact::Overlap));
        let again = bodies::redeclarations(store, recipe);
        facts.extend(again.into_iter().map(Box::new).map(Fact::Redeclaration));
        match &hir.statement.kind {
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
    let mut seen = FxHashSet::default();
    for &record in records {
        fates.add_record(store, record);
        let Some(&Body { layout, derivation, .. }) = store.body(record) else { continue };
        let pairs = store.lookalike_fields(layout).to_vec();
        if !pairs.is_empty() && seen.insert((store.written_site(derivation), layout)) {
            facts.extend(pairs.into_iter().map(|pair| Fact::Lookalikes(pair, record)));
        }
    }
    let Fates { kept, lost, multiclasses, .. } = fates;
    facts.extend(
        lost.into_iter().filter(|it| !kept.contains(&it.write)).map(Box::new).map(Fact::Lost),
    );
    facts.extend(kept.into_iter().filter(|&it| store.action_site(it).item != item).map(Fact::Kept));
    facts.extend(multiclasses.into_iter().map(Fact::Expands));
    facts.into()
}
