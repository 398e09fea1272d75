//! Which `let` won, and through which uses it reached a record.

use rustc_hash::FxHashSet;

use crate::store::{
    Action, AssignmentId, CallId, Callee, Focus, ItemKey, Lineage, LineageId, RecipeId, Store,
    Symbol,
};

impl Store {
    /// The last declaration or `let` that set a field or one bit of it, with the uses that lead
    /// from there out to the record's statement.
    pub fn winning_assignment(
        &self,
        lineage: LineageId,
        field: Symbol,
        bit: Option<u32>,
    ) -> Option<(AssignmentId, Vec<CallId>)> {
        self.search(lineage, &|_, action| {
            let Some(Action::Assign(id)) = action else { return None };
            let assignment = &self.history.assignments[id];
            let covers =
                assignment.bits.is_empty() || bit.is_none_or(|bit| assignment.bits.contains(&bit));
            (assignment.field == field && covers).then_some(id)
        })
    }

    /// The uses that lead out from the class or def that a statement holds, or else from the
    /// record's own `def`.
    pub fn calls_from(&self, lineage: LineageId, statement: Option<ItemKey>) -> Vec<CallId> {
        let within = |item| {
            self.search(lineage, &|recipe, _| {
                (self.history.recipes[recipe].site.item == item).then_some(())
            })
        };
        statement.and_then(within).map_or_else(|| self.expansions(lineage), |((), calls)| calls)
    }

    /// Searches the actions that made a record, the latest first. `pick` also sees each list of
    /// actions once with `None`.
    fn search<T>(&self, lineage: LineageId, pick: &Pick<'_, T>) -> Found<T> {
        let mut seen = FxHashSet::default();
        match self.history.lineages[lineage] {
            Lineage::Written(recipe) => self.search_recipe(recipe, pick, &mut seen),
            Lineage::Amended { inner, recipe } => {
                self.search_recipe(recipe, pick, &mut seen).or_else(|| self.search(inner, pick))
            }
            Lineage::Expanded { inner, call, .. } => {
                let (found, mut calls) = self.search(inner, pick)?;
                calls.extend(self.call_chain(call));
                Some((found, calls))
            }
            Lineage::Instance { call, creator } => {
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

    fn expansions(&self, lineage: LineageId) -> Vec<CallId> {
        let mut calls = Vec::new();
        for stage in self.stages(lineage).collect::<Vec<_>>().into_iter().rev() {
            match stage {
                Lineage::Expanded { call, .. } => calls.extend(self.call_chain(call)),
                Lineage::Instance { creator, .. } => calls.extend(self.calls_of_creator(creator)),
                Lineage::Written(_) | Lineage::Amended { .. } => {}
            }
        }
        calls
    }

    fn calls_of_creator(&self, creator: Option<Focus>) -> Vec<CallId> {
        let Some(Focus { lineage, field }) = creator else { return Vec::new() };
        let assigned = field.and_then(|field| self.winning_assignment(lineage, field, None));
        assigned.map_or_else(|| self.expansions(lineage), |(_, calls)| calls)
    }
}

/// What was picked, and the uses that lead from there out to the record.
type Found<T> = Option<(T, Vec<CallId>)>;
type Visited = FxHashSet<RecipeId>;
type Pick<'a, T> = dyn Fn(RecipeId, Option<Action>) -> Option<T> + 'a;
