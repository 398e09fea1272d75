//! Which `let` won, and through which uses it reached a record.

use rustc_hash::FxHashSet;

use crate::store::{
    Action, AssignmentId, CallId, Callee, Derivation, DerivationId, Focus, ItemKey, RecipeId,
    Store, Symbol,
};

impl Store {
    /// The last declaration or `let` that set a field or one bit of it, with the uses that lead
    /// from there out to the record's statement.
    pub fn winning_assignment(
        &self,
        derivation: DerivationId,
        field: Symbol,
        bit: Option<u32>,
    ) -> Option<(AssignmentId, Vec<CallId>)> {
        self.search(derivation, &|_, action| {
            let Some(Action::Assign(id)) = action else { return None };
            let assignment = &self.history.assignments[id];
            let covers =
                assignment.bits.is_empty() || bit.is_none_or(|bit| assignment.bits.contains(&bit));
            (assignment.field == field && covers).then_some(id)
        })
    }

    /// The uses that lead out from the class or def that a statement holds, or else from the
    /// record's own `def`.
    pub fn calls_from(&self, derivation: DerivationId, statement: Option<ItemKey>) -> Vec<CallId> {
        let within = |item| {
            self.search(derivation, &|recipe, _| {
                (self.history.recipes[recipe].site.item == item).then_some(())
            })
        };
        statement.and_then(within).map_or_else(|| self.expansions(derivation), |((), calls)| calls)
    }

    /// Searches the actions that made a record, the latest first. `pick` also sees each list of
    /// actions once with `None`.
    fn search<T>(&self, derivation: DerivationId, pick: &Pick<'_, T>) -> Found<T> {
        let mut seen = FxHashSet::default();
        match self.history.derivations[derivation] {
            Derivation::Written(recipe) => self.search_recipe(recipe, pick, &mut seen),
            Derivation::Amended { inner, recipe } => {
                self.search_recipe(recipe, pick, &mut seen).or_else(|| self.search(inner, pick))
            }
            Derivation::Expanded { inner, call, .. } => {
                let (found, mut calls) = self.search(inner, pick)?;
                calls.extend(self.call_chain(call));
                Some((found, calls))
            }
            Derivation::Instance { call, creator } => {
                let (found, mut calls) = self.search_parent(call, pick, &mut seen)?;
                calls.extend(self.calls_of_creator(creator));
                Some((found, calls))
            }
        }
    }

    fn search_recipe<T>(
        &self,
        recipe: RecipeId,
        pick: &Pick<'_, T>,
        seen: &mut Visited,
    ) -> Found<T> {
        if !seen.insert(recipe) {
            return None;
        }
        let actions = self.history.recipes[recipe].actions.iter().rev().copied().map(Some);
        std::iter::once(None).chain(actions).find_map(|action| match action {
            Some(Action::Inherit(call)) => self.search_parent(call, pick, seen),
            _ => Some((pick(recipe, action)?, Vec::new())),
        })
    }

    fn search_parent<T>(&self, call: CallId, pick: &Pick<'_, T>, seen: &mut Visited) -> Found<T> {
        let Callee::Class(_, recipe) = self.history.calls[call].callee else { return None };
        let (found, mut calls) = self.search_recipe(recipe, pick, seen)?;
        calls.push(call);
        Some((found, calls))
    }

    fn expansions(&self, derivation: DerivationId) -> Vec<CallId> {
        let mut calls = Vec::new();
        for stage in self.stages(derivation).collect::<Vec<_>>().into_iter().rev() {
            match stage {
                Derivation::Expanded { call, .. } => calls.extend(self.call_chain(call)),
                Derivation::Instance { creator, .. } => {
                    calls.extend(self.calls_of_creator(creator))
                }
                Derivation::Written(_) | Derivation::Amended { .. } => {}
            }
        }
        calls
    }

    fn calls_of_creator(&self, creator: Option<Focus>) -> Vec<CallId> {
        let Some(Focus { derivation, field }) = creator else { return Vec::new() };
        let assigned = field.and_then(|field| self.winning_assignment(derivation, field, None));
        assigned.map_or_else(|| self.expansions(derivation), |(_, calls)| calls)
    }
}

/// What was picked, and the uses that lead from there out to the record.
type Found<T> = Option<(T, Vec<CallId>)>;
type Visited = FxHashSet<RecipeId>;
type Pick<'a, T> = dyn Fn(RecipeId, Option<Action>) -> Option<T> + 'a;
