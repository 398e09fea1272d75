//! Every declaration and `let` of one field of a record: which won, and with which arguments.

use records::FieldName;
use records::eval::Scratch;
use records::hir::AssignmentMode;
use records::store::{
    Action, AssignmentId, CallId, Callee, ClassId, Derivation, Kind, RecipeId, RecordId, Referent,
    Site, Store, Symbol,
};
use rustc_hash::FxHashSet;

use super::call_stack::{BoundExpr, CallStack, Origin};

/// How many assignments of a field have their inputs traced, and how many inputs each.
const MAX_TRACED: usize = 256;
const MAX_INPUTS: usize = 24;

/// The assignments of a field, the latest first. Those that are not overridden have their inputs.
pub(crate) struct FieldHistory(pub(crate) Vec<(FieldAssignment, Vec<Input>)>);

impl FieldHistory {
    pub(crate) fn of(
        scratch: &mut Scratch<'_>,
        record: RecordId,
        field: FieldName<'_>,
    ) -> Option<Self> {
        let store = scratch.finished();
        let assignments = FieldAssignment::all(store, record, store.symbols.find(field.0)?);
        let with_inputs = |(index, assignment): (usize, FieldAssignment)| {
            let counts = assignment.effect != Effect::Overridden && index < MAX_TRACED;
            let inputs = if counts { assignment.inputs(scratch, record) } else { Vec::new() };
            (assignment, inputs)
        };
        Some(FieldHistory(assignments.into_iter().enumerate().map(with_inputs).collect()))
    }
}

/// Whether the `let` or declaration with this name decides any of a field's value.
pub(crate) fn is_effective(store: &Store, record: RecordId, field: Symbol, name: Site) -> bool {
    FieldAssignment::all(store, record, field).iter().any(|assignment| {
        assignment.effect != Effect::Overridden
            && store.history.assignments[assignment.id].name == name
    })
}

pub(crate) struct FieldAssignment {
    pub(crate) id: AssignmentId,
    pub(crate) effect: Effect,
    /// The class that it stands in, or around.
    pub(crate) class: Option<ClassId>,
    /// Those that lead from it out to the record, the innermost first.
    pub(crate) calls: Vec<CallId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Wins,
    /// It gives some of the bits, or a piece that others add to.
    Contributes,
    Overridden,
}

/// A name that an assignment's value depends on.
pub(crate) struct Input {
    pub(crate) name: Site,
    /// `None` if it has an error, or is a class value in an arm that was not taken.
    pub(crate) value: Option<String>,
    pub(crate) origin: Origin,
    /// Where the value was written, past all templates that merely hand it on.
    pub(crate) source: Site,
    /// 0 for a name in the assignment itself, 1 for a name in the source of that, and so on.
    pub(crate) depth: usize,
}

impl FieldAssignment {
    /// The latest first.
    fn all(store: &Store, record: RecordId, field: Symbol) -> Vec<FieldAssignment> {
        let Some(body) = store.body(record) else { return Vec::new() };
        let (seen, outward, found) = Default::default();
        let mut search = AssignmentSearch { store, field, seen, outward, found };
        for stage in store.stages(body.derivation) {
            match stage {
                Derivation::Written(recipe) | Derivation::Amended { recipe, .. } => {
                    search.recipe(recipe, None);
                }
                Derivation::Expanded { call, .. } => {
                    let chain: Vec<_> = store.call_chain(call).collect();
                    search.outward.extend(chain.into_iter().rev());
                }
                Derivation::Instance { call, .. } => {
                    search
                        .outward
                        .extend(store.calls_from(body.derivation, None).into_iter().rev());
                    search.parent(call);
                }
            }
        }
        let declared = store.layouts.field(body.layout, field);
        mark_effects(store, &mut search.found, declared.and_then(|it| store.types.width(it.ty)));
        search.found
    }

    fn inputs(&self, scratch: &mut Scratch<'_>, record: RecordId) -> Vec<Input> {
        let store = scratch.finished();
        let assignment = &store.history.assignments[self.id];
        let Some(site) = assignment.value.map(|node| assignment.name.sibling(node)) else {
            return Vec::new();
        };
        let mut stack = CallStack::new(scratch, record, self.calls.clone());
        let mut inputs: Vec<Input> = Vec::new();
        let mut pending = vec![(BoundExpr { site, level: 0 }, 0)];
        while let Some((at, depth)) = pending.pop().filter(|_| inputs.len() < MAX_INPUTS) {
            let Some((origin, source)) = last_source(&stack, at) else {
                pending.extend(stack.parts(at).into_iter().rev().map(|part| (part, depth)));
                continue;
            };
            if inputs.iter().all(|known| known.source != source.site) {
                let value = stack.text(store.items.meaning(at.site), at.level);
                inputs.push(Input { name: at.site, value, origin, source: source.site, depth });
                pending.extend((origin != Origin::Field).then_some((source, depth + 1)));
            }
        }
        inputs
    }
}

fn last_source(stack: &CallStack<'_, '_>, at: BoundExpr) -> Option<(Origin, BoundExpr)> {
    let hand_on = |&(origin, source): &(Origin, BoundExpr)| match origin {
        Origin::Argument(_) | Origin::Default(_) => {
            stack.source(source).filter(|&(next, _)| next != Origin::Defvar)
        }
        _ => None,
    };
    std::iter::successors(stack.source(at), hand_on).last().or_else(|| {
        let store = stack.store();
        let Referent::OwnField(_) = store.items.referent(at.site)? else { return None };
        let Kind::Variable(field) = store.values.kind(store.items.meaning(at.site)) else {
            return None;
        };
        let (winner, _) =
            store.winning_assignment(store.body(stack.record)?.derivation, field, None)?;
        Some((Origin::Field, BoundExpr { site: store.history.assignments[winner].name, level: 0 }))
    })
}

struct AssignmentSearch<'s> {
    store: &'s Store,
    field: Symbol,
    seen: FxHashSet<RecipeId>,
    /// The calls around the recipe that is being searched, the outermost first.
    outward: Vec<CallId>,
    found: Vec<FieldAssignment>,
}

impl AssignmentSearch<'_> {
    fn recipe(&mut self, recipe: RecipeId, class: Option<ClassId>) {
        if !self.seen.insert(recipe) {
            return;
        }
        let history = &self.store.history;
        for &action in history.recipes[recipe].actions.iter().rev() {
            match action {
                Action::Inherit(call) => self.parent(call),
                Action::Assign(id) if history.assignments[id].field == self.field => {
                    let calls = self.outward.iter().rev().copied().collect();
                    let effect = Effect::Overridden;
                    self.found.push(FieldAssignment { id, effect, class, calls });
                }
                Action::Assign(_) => {}
            }
        }
    }

    fn parent(&mut self, call: CallId) {
        if let Callee::Class(class, recipe) = self.store.history.calls[call].callee {
            self.outward.push(call);
            self.recipe(recipe, Some(class));
            self.outward.pop();
        }
    }
}

/// Walks from the latest assignment back, until all of the value is decided.
fn mark_effects(store: &Store, assignments: &mut [FieldAssignment], width: Option<usize>) {
    let mut decided = FxHashSet::default();
    let mut effective = Vec::new();
    for entry in assignments {
        let assignment = &store.history.assignments[entry.id];
        let before = decided.len();
        decided.extend(assignment.bits.iter().copied());
        let is_whole = assignment.bits.is_empty();
        if is_whole || decided.len() > before {
            effective.push(entry);
        }
        if is_whole && assignment.mode == AssignmentMode::Replace || Some(decided.len()) == width {
            break;
        }
    }
    let effect = if effective.len() == 1 { Effect::Wins } else { Effect::Contributes };
    effective.into_iter().for_each(|entry| entry.effect = effect);
}
