//! Where records and fields were written, read off the evaluator's history.

mod assignments;
mod call_stack;
mod def_sites;
mod instantiation;

use records::store::{
    Action, Assignment, CallId, Callee, Derivation, DerivationId, RecipeId, RecordId, Site, Store,
    Symbol,
};
use rustc_hash::FxHashSet;

pub(crate) use self::assignments::{Effect, FieldAssignment, FieldHistory, Input, is_effective};
pub(crate) use self::call_stack::Origin;
pub(crate) use self::def_sites::{def_sites, records_by_site, records_defined_at};
pub(crate) use self::instantiation::{Instantiation, InstantiationTrace};

/// The recipes of a record's `def` and `defm`s, without those of its classes.
pub(crate) fn recipes(store: &Store, derivation: DerivationId) -> impl Iterator<Item = RecipeId> {
    store.stages(derivation).filter_map(|stage| match stage {
        Derivation::Written(recipe) | Derivation::Amended { recipe, .. } => Some(recipe),
        Derivation::Expanded { .. } | Derivation::Instance { .. } => None,
    })
}

/// Where any field of a record may be declared: [`recipes`], and those of its parents.
pub(super) fn all_recipes(store: &Store, record: RecordId) -> Vec<RecipeId> {
    let Some(body) = store.body(record) else { return Vec::new() };
    let parents =
        store.parents[body.parents].classes.iter().filter_map(|&class| store.class(class));
    recipes(store, body.derivation).chain(parents.rev().map(|class| class.recipe)).collect()
}

/// The declarations and `let`s of a recipe itself.
pub(crate) fn assignments(store: &Store, recipe: RecipeId) -> impl Iterator<Item = &Assignment> {
    store.history.recipes[recipe].actions.iter().filter_map(|action| match *action {
        Action::Assign(id) => Some(&store.history.assignments[id]),
        Action::Inherit(_) => None,
    })
}

/// The names of the `defm`s on the way to a record, the outermost first, and then of its `def`.
pub(crate) fn sites(store: &Store, derivation: DerivationId) -> impl Iterator<Item = Site> {
    store.defm_sites(derivation).chain([store.written_site(derivation)])
}

/// For a use of a multiclass, the name in the `defm` or the multiclass that makes it.
pub(crate) fn defm_name(store: &Store, call: CallId) -> Option<Site> {
    let call = &store.history.calls[call];
    matches!(call.callee, Callee::Multiclass(_)).then_some(call.bindings.last()?.written)
}

/// The first declaration of a field in these recipes, the last of them first, or in the classes
/// that they inherit.
pub(super) fn field_declaration(
    store: &Store,
    recipes: impl IntoIterator<Item = RecipeId>,
    field: Symbol,
) -> Option<Site> {
    let history = &store.history;
    let backwards = |recipe: RecipeId| history.recipes[recipe].actions.iter().rev();
    let mut pending: Vec<_> = recipes.into_iter().flat_map(backwards).collect();
    let mut seen = FxHashSet::default();
    while let Some(&action) = pending.pop() {
        match action {
            Action::Assign(id) => {
                let assignment = &history.assignments[id];
                if assignment.declares && assignment.field == field {
                    return Some(assignment.name);
                }
            }
            Action::Inherit(call) => {
                if let Callee::Class(_, recipe) = history.calls[call].callee
                    && seen.insert(recipe)
                {
                    pending.extend(backwards(recipe));
                }
            }
        }
    }
    None
}
