//! The tokens that name one field.
//!
//! Two declarations of a name are one field where a record has both, or one `let` sets both.

use records::store::{Action, Callee, Derivation, RecipeId, Referent, Site, Store, Symbol};
use rustc_hash::FxHashMap;

use super::ReferenceKind;
use crate::semantics::dependents::{RecordShape, all_shapes};
use crate::semantics::union_find::UnionFind;
use crate::semantics::{RootView, origins};

/// All tokens of the fields that these name. They must have one text.
pub(crate) fn field_uses(view: &RootView<'_>, starts: &[Site]) -> Vec<(Site, ReferenceKind)> {
    let store = view.store;
    let Some(text) = starts.first().map(|&start| view.text(start)) else { return Vec::new() };
    let Some(field) = store.symbols.find(text) else { return Vec::new() };
    let (anchors, tokens) = Default::default();
    let mut linker = FieldLinker { store, field, sets: UnionFind::new(), anchors, tokens };
    for shape in all_shapes(view) {
        if store.layouts.slot(shape.layout, field).is_some() {
            linker.shape(shape);
        }
    }
    for item in view.items(None) {
        let (source, ranges) = view.source(item);
        for &(node, referent) in &store.items[item].referents {
            if let Referent::OwnField(_) | Referent::FieldOfRecord(_) | Referent::FieldOfType(_) =
                referent
                && source[ranges[node.0 as usize]] == *text
            {
                linker.token(Site { item, node }, referent);
            }
        }
    }
    let FieldLinker { mut sets, tokens, .. } = linker;
    starts.iter().for_each(|&start| sets.union(starts[0], start));
    let representative = sets.find(starts[0]);
    tokens.into_iter().filter(|&(site, _)| sets.find(site) == representative).collect()
}

struct FieldLinker<'a> {
    store: &'a Store,
    field: Symbol,
    sets: UnionFind<Site>,
    /// One token of the field for each recipe that declares, sets or inherits it.
    anchors: FxHashMap<RecipeId, Option<Site>>,
    tokens: FxHashMap<Site, ReferenceKind>,
}

impl FieldLinker<'_> {
    fn token(&mut self, site: Site, referent: Referent) {
        let store = self.store;
        let anchor = match referent {
            Referent::OwnField(recipe) => self.recipe(recipe),
            Referent::FieldOfRecord(record) => {
                RecordShape::of_record(store, record).and_then(|shape| self.shape(shape))
            }
            Referent::FieldOfType(ty) => {
                let classes = store.types.classes(ty).unwrap_or_default().iter();
                self.recipes(classes.filter_map(|&class| Some(store.class(class)?.recipe)))
            }
            _ => None,
        };
        self.tokens.entry(site).or_insert(ReferenceKind::Use);
        self.join(anchor, Some(site));
    }

    fn shape(&mut self, shape: RecordShape) -> Option<Site> {
        let history = &self.store.history;
        match history.derivations[shape.derivation] {
            Derivation::Instance { call, .. } => self.parent(history.calls[call].callee),
            _ => self.recipes(origins::recipes(self.store, shape.derivation)),
        }
    }

    fn recipes(&mut self, recipes: impl Iterator<Item = RecipeId>) -> Option<Site> {
        recipes.fold(None, |anchor, recipe| {
            let other = self.recipe(recipe);
            self.join(anchor, other)
        })
    }

    fn recipe(&mut self, recipe: RecipeId) -> Option<Site> {
        if let Some(&known) = self.anchors.get(&recipe) {
            return known;
        }
        let (history, mut anchor) = (&self.store.history, None);
        for &action in &history.recipes[recipe].actions {
            let other = match action {
                Action::Inherit(call) => self.parent(history.calls[call].callee),
                Action::Assign(id) if history.assignments[id].field == self.field => {
                    let assignment = &history.assignments[id];
                    let kind = if assignment.declares {
                        ReferenceKind::Declaration
                    } else {
                        ReferenceKind::Assignment
                    };
                    self.tokens.insert(assignment.name, kind);
                    Some(assignment.name)
                }
                Action::Assign(_) => None,
            };
            anchor = self.join(anchor, other);
        }
        self.anchors.insert(recipe, anchor);
        anchor
    }

    fn parent(&mut self, callee: Callee) -> Option<Site> {
        let Callee::Class(_, recipe) = callee else { return None };
        self.recipe(recipe)
    }

    fn join(&mut self, a: Option<Site>, b: Option<Site>) -> Option<Site> {
        if let (Some(a), Some(b)) = (a, b) {
            self.sets.union(a, b);
        }
        a.or(b)
    }
}
