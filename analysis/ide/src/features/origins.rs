//! Where records and fields were written, read off the evaluator's history.

mod makers;
mod making;
mod reach;
mod rows;
mod settings;
mod uses;

use records::store::{
    Action, Assignment, CallId, Callee, Lineage, LineageId, RecipeId, RecordId, Site, Store, Symbol,
};
use rustc_hash::FxHashSet;

pub(super) use self::makers::{made_at, made_by, makers};
pub(super) use self::making::{Making, Step};
pub(super) use self::reach::reached_at;
pub(super) use self::rows::{Row, binding_text};
pub(super) use self::settings::{FieldHistory, counts_in};

/// What the record's `def` and its `defm`s did themselves.
pub(super) fn recipes(store: &Store, lineage: LineageId) -> impl Iterator<Item = RecipeId> {
    store.stages(lineage).filter_map(|stage| match stage {
        Lineage::Written(recipe) | Lineage::Amended { recipe, .. } => Some(recipe),
        Lineage::Expanded { .. } | Lineage::Instance { .. } => None,
    })
}

/// Where any field of a record may be declared: [`recipes`], and those of its parents.
pub(super) fn all_recipes(store: &Store, record: RecordId) -> Vec<RecipeId> {
    let Some(body) = store.body(record) else { return Vec::new() };
    let parents =
        store.parents[body.parents].classes.iter().filter_map(|&class| store.class(class));
    recipes(store, body.lineage).chain(parents.rev().map(|class| class.recipe)).collect()
}

/// The declarations and `let`s of a recipe itself.
pub(super) fn assignments(store: &Store, recipe: RecipeId) -> impl Iterator<Item = &Assignment> {
    store.history.recipes[recipe].actions.iter().filter_map(|action| match *action {
        Action::Assign(id) => Some(&store.history.assignments[id]),
        Action::Inherit(_) => None,
    })
}

/// The names of the `defm`s on the way to a record, the outermost first, and then of its `def`.
pub(super) fn sites(store: &Store, lineage: LineageId) -> impl Iterator<Item = Site> {
    store.defm_sites(lineage).chain([store.written_site(lineage)])
}

/// For a use of a multiclass, the name in the `defm` or the multiclass that makes it.
pub(super) fn defm_name(store: &Store, call: CallId) -> Option<Site> {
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
