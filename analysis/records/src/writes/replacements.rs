//! Which later action replaces each write, whatever the values are.

use rustc_hash::FxHashMap;

use crate::store::{Action, Assignment, CallId, Kind, Layout, Store, Symbol};

/// Goes through the actions that made a record, the latest first.
#[derive(Default)]
pub(super) struct Replacements {
    /// The last action that sets all of each field.
    whole: FxHashMap<Symbol, Action>,
    /// The last `let` that sets each bit.
    bits: FxHashMap<(Symbol, u32), Action>,
    /// A parent sets each field that it has, be it to `?`.
    parents: Vec<(CallId, Layout)>,
}

/// A field that an action sets, and the action that sets all of that again.
pub(super) struct Write {
    pub(super) field: Symbol,
    pub(super) winner: Option<Action>,
}

impl Replacements {
    pub(super) fn clear(&mut self) {
        self.whole.clear();
        self.bits.clear();
        self.parents.clear();
    }

    /// Takes the action before those so far. `None` if it is no write: a declaration or an ordinary
    /// parent only gives defaults.
    pub(super) fn step_back(&mut self, store: &Store, action: Action) -> Option<Write> {
        match action {
            Action::Assign(id) => {
                let assignment = &store.history.assignments[id];
                let field = assignment.field;
                let winner = self.last_whole(store, field);
                if assignment.replaces_all() {
                    self.whole.insert(field, winner.unwrap_or(action));
                }
                let winner = winner.or_else(|| self.last_partial(store, action, assignment));
                (!assignment.declares).then_some(Write { field, winner })
            }
            Action::Inherit(call) => {
                let layout = store.called_class(call)?.draft.layout;
                let write = list_set_by(store, call)
                    .map(|field| Write { field, winner: self.last_whole(store, field) });
                self.parents.push((call, layout));
                write
            }
        }
    }

    fn last_whole(&self, store: &Store, field: Symbol) -> Option<Action> {
        self.whole.get(&field).copied().or_else(|| {
            let mut parents = self.parents.iter();
            let (call, _) = parents.find(|it| store.layouts.slot(it.1, field).is_some())?;
            Some(Action::Inherit(*call))
        })
    }

    /// Ranges of one body are left out: to set some inside others is an idiom, and the rest overlap.
    fn last_partial(
        &mut self,
        store: &Store,
        own: Action,
        assignment: &Assignment,
    ) -> Option<Action> {
        let mut winner = None;
        let mut is_covered = true;
        for &bit in &assignment.bits {
            let last = *self.bits.entry((assignment.field, bit)).or_insert(own);
            let Action::Assign(id) = last else { continue };
            is_covered &=
                last != own && !(assignment.is_in_body && store.history.assignments[id].is_in_body);
            winner = Some(last);
        }
        winner.filter(|_| is_covered)
    }
}

/// The only field of a parent whose only job is to set that list to its argument.
fn list_set_by(store: &Store, call: CallId) -> Option<Symbol> {
    let class = store.called_class(call)?;
    let ([parameter], [field], &[value]) = (
        &class.signature.parameters[..],
        store.layouts.fields(class.draft.layout),
        &class.draft.values[..],
    ) else {
        return None;
    };
    let is_argument = store.values.kind(value) == Kind::Variable(parameter.qualified);
    (is_argument && store.types.element(field.ty).is_some()).then_some(field.name)
}
