//! Follows each write through all the records of one statement.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::loss::{self, Loss, Replaced};
use super::replacements::{Replacements, Write};
use crate::store::{Action, Body, Derivation, ItemKey, RecipeId, RecordId, Store};

/// The writes in the records of one statement.
pub(super) struct Fates {
    statement: ItemKey,
    pub(super) kept: FxHashSet<Action>,
    /// In the first record in which each winner replaces each write.
    pub(super) lost: Vec<Loss>,
    pub(super) multiclasses: FxHashSet<ItemKey>,
    seen: FxHashSet<[Action; 2]>,
    /// Further records that are made in these ways can tell nothing new.
    settled: FxHashSet<Recipes>,
    replacements: Replacements,
}

/// The `defm`s of a record, the outermost first, and its `def`.
type Recipes = SmallVec<[RecipeId; 6]>;

impl Fates {
    pub(super) fn new(statement: ItemKey) -> Fates {
        let (kept, lost, multiclasses, seen, settled, replacements) = Default::default();
        Fates { statement, kept, lost, multiclasses, seen, settled, replacements }
    }

    /// A class is judged alone, as it only gives defaults to those that derive from it.
    pub(super) fn add_class(&mut self, store: &mut Store, name: &str, recipe: RecipeId) {
        let Some(class) = store.find_class(name) else { return };
        self.replacements.clear();
        for replaced in self.replaced_in(store, recipe) {
            self.note(replaced.write, loss::in_class(store, replaced, class));
        }
    }

    pub(super) fn add_record(&mut self, store: &mut Store, record: RecordId) {
        let Some(&Body { derivation, .. }) = store.body(record) else { return };
        let recipes: Recipes = store.stages(derivation).filter_map(Derivation::recipe).collect();
        if recipes.is_empty() || self.settled.contains(&recipes) {
            return;
        }
        let mut is_settled = true;
        self.replacements.clear();
        for &recipe in &recipes {
            let holder = store.history.recipes[recipe].site.item;
            self.multiclasses.extend(Some(holder).filter(|&it| it != self.statement));
            for replaced in self.replaced_in(store, recipe) {
                self.note(replaced.write, loss::in_record(store, replaced, record));
                is_settled = false;
            }
        }
        self.settled.extend(is_settled.then_some(recipes));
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

    /// Goes back through a recipe, and notes the writes that nothing replaces.
    fn replaced_in(&mut self, store: &Store, recipe: RecipeId) -> Vec<Replaced> {
        let mut replaced = Vec::new();
        for &write in store.history.recipes[recipe].actions.iter().rev() {
            match self.replacements.step_back(store, write) {
                Some(Write { winner: None, .. }) => self.note(write, None),
                Some(Write { field, winner: Some(winner) }) if !self.kept.contains(&write) => {
                    replaced.push(Replaced { write, winner, field, recipe });
                }
                _ => {}
            }
        }
        replaced
    }

    fn note(&mut self, write: Action, loss: Option<Loss>) {
        match loss {
            Some(loss) => self.lost.extend(self.seen.insert([write, loss.winner]).then_some(loss)),
            None => _ = self.kept.insert(write),
        }
    }
}
