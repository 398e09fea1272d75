//! Follows each write through all the records of one statement.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Fact;
use super::loss::{self, Loss, Replaced};
use super::replacements::{Replacements, Write};
use crate::store::{Action, Body, ClassId, Derivation, ItemKey, RecipeId, RecordId, Store};

/// The writes in the records of one statement.
pub(super) struct Fates {
    statement: ItemKey,
    pub(super) kept: FxHashSet<Action>,
    multiclasses: FxHashSet<ItemKey>,
    replaced: Vec<Replaced>,
    /// Each with its part of `replaced`, unless that is empty.
    owners: Vec<(Owner, Range<usize>)>,
    /// Records that are made in one way have the same part.
    known: FxHashMap<Recipes, Range<usize>>,
    replacements: Replacements,
}

#[derive(Clone, Copy)]
enum Owner {
    Class(ClassId),
    Record(RecordId),
}

/// The `defm`s of a record, the outermost first, and its `def`.
type Recipes = SmallVec<[RecipeId; 6]>;

impl Fates {
    pub(super) fn new(statement: ItemKey) -> Fates {
        let (kept, multiclasses, replaced, owners, known, replacements) = Default::default();
        Fates { statement, kept, multiclasses, replaced, owners, known, replacements }
    }

    /// A class is judged alone, as it only gives defaults to those that derive from it.
    pub(super) fn add_class(&mut self, store: &Store, name: &str, recipe: RecipeId) {
        let Some(class) = store.find_class(name) else { return };
        let replaced = self.replaced_in(store, &[recipe]);
        self.owners.extend((!replaced.is_empty()).then_some((Owner::Class(class), replaced)));
    }

    pub(super) fn add_record(&mut self, store: &Store, record: RecordId) {
        let Some(&Body { derivation, .. }) = store.body(record) else { return };
        let recipes: Recipes = store.stages(derivation).filter_map(Derivation::recipe).collect();
        if recipes.is_empty() {
            return;
        }
        let replaced = self.known.get(&recipes).cloned().unwrap_or_else(|| {
            let holders = recipes.iter().map(|&it| store.history.recipes[it].site.item);
            self.multiclasses.extend(holders.filter(|&it| it != self.statement));
            let replaced = self.replaced_in(store, &recipes);
            self.known.insert(recipes, replaced.clone());
            replaced
        });
        self.owners.extend((!replaced.is_empty()).then_some((Owner::Record(record), replaced)));
    }

    pub(super) fn has_replaced(&self) -> bool {
        !self.owners.is_empty()
    }

    /// All but the [losses](Fates::losses), which must be asked for first.
    pub(super) fn into_facts(self, store: &Store) -> impl Iterator<Item = Fact> {
        let kept =
            self.kept.into_iter().filter(move |&it| store.action_site(it).item != self.statement);
        kept.map(Fact::Kept).chain(self.multiclasses.into_iter().map(Fact::Expands))
    }

    /// Frees what only adding needs.
    pub(super) fn shrink(&mut self) {
        (self.known, self.replacements) = Default::default();
    }

    /// The writes that no record keeps, each in the first record in which each winner replaces it.
    /// One that is replaced by no less counts as kept.
    pub(super) fn losses(&mut self, store: &mut Store) -> Vec<Loss> {
        let (mut lost, mut seen) = (Vec::new(), FxHashSet::default());
        for (owner, part) in &self.owners {
            for &replaced in &self.replaced[part.clone()] {
                let loss = match *owner {
                    _ if self.kept.contains(&replaced.write) => continue,
                    Owner::Class(class) => loss::in_class(store, replaced, class),
                    Owner::Record(record) => loss::in_record(store, replaced, record),
                };
                match loss {
                    Some(loss) => {
                        lost.extend(seen.insert([loss.write, loss.winner]).then_some(loss))
                    }
                    None => _ = self.kept.insert(replaced.write),
                }
            }
        }
        lost.retain(|it| !self.kept.contains(&it.write));
        lost
    }

    /// The writes that a `def` or `defm` does not itself replace.
    pub(super) fn survivors(
        &mut self,
        store: &Store,
        recipe: RecipeId,
    ) -> impl Iterator<Item = Action> {
        self.replacements.clear();
        store.history.recipes[recipe].actions.iter().rev().copied().filter(|&action| {
            self.replacements.step_back(store, action).is_some_and(|it| it.winner.is_none())
        })
    }

    /// Goes back through the recipes, and notes the writes that nothing replaces.
    fn replaced_in(&mut self, store: &Store, recipes: &[RecipeId]) -> Range<usize> {
        let start = self.replaced.len();
        self.replacements.clear();
        for &recipe in recipes {
            for &write in store.history.recipes[recipe].actions.iter().rev() {
                match self.replacements.step_back(store, write) {
                    Some(Write { winner: None, .. }) => _ = self.kept.insert(write),
                    Some(Write { field, winner: Some(winner) }) => {
                        self.replaced.push(Replaced { write, winner, field, recipe });
                    }
                    None => {}
                }
            }
        }
        start..self.replaced.len()
    }
}
