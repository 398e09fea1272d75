//! Whether a write that is replaced loses anything by it.

use rustc_hash::FxHashSet;

use super::bodies::declaration_in;
use crate::eval::Evaluator;
use crate::store::{
    Action, CallId, ClassId, Derivation, DerivationId, Kind, Layout, RecipeId, RecordId, Store,
    Symbol, Ty, ValueId,
};

pub(crate) struct Loss {
    pub(crate) write: Action,
    pub(crate) winner: Action,
    /// Whether both reach the record at one `class`, `def` or `defm`.
    pub(crate) is_direct: bool,
    pub(crate) field: Symbol,
    /// What the write gives, and what the record has in its place.
    pub(crate) written: ValueId,
    pub(crate) actual: ValueId,
}

/// A write that may be lost, with the recipe that applies it.
#[derive(Clone, Copy)]
pub(super) struct Replaced {
    pub(super) write: Action,
    pub(super) winner: Action,
    pub(super) field: Symbol,
    pub(super) recipe: RecipeId,
}

impl Loss {
    /// The elements of a list that the record ends up without.
    pub(crate) fn missing(&self, store: &Store) -> Vec<ValueId> {
        missing(store, self.written, self.actual)
    }

    /// Whether the write gives the same value to all records.
    pub(crate) fn is_constant(&self, store: &Store) -> bool {
        !written_by(store, self.write).is_open()
    }
}

pub(super) fn in_record(store: &mut Store, replaced: Replaced, record: RecordId) -> Option<Loss> {
    let body = store.body(record)?;
    let actual = field_of(store, body.layout, &body.values, replaced.field)?;
    let mut written = written_by(store, replaced.write);
    if written.is_open() {
        let calls = calls_after(store, body.derivation, replaced.recipe);
        written = Evaluator::inspector(store).value_in(written, &calls, Some(record));
    }
    let loss = compare(store, replaced, written, actual)?;
    (loss.is_direct || !restores_default(store, record, &loss)).then_some(loss)
}

pub(super) fn in_class(store: &mut Store, replaced: Replaced, class: ClassId) -> Option<Loss> {
    let Action::Assign(_) = replaced.write else { return None };
    let draft = &store.class(class).filter(|it| it.recipe == replaced.recipe)?.draft;
    let actual = field_of(store, draft.layout, &draft.values, replaced.field)?;
    compare(store, replaced, written_by(store, replaced.write), actual)
}

fn compare(
    store: &mut Store,
    Replaced { write, winner, field, recipe }: Replaced,
    written: ValueId,
    actual: (Ty, ValueId),
) -> Option<Loss> {
    let (written, actual) = comparable(store, write, written, actual)?;
    (loses(store, written, actual) || contradicts(store, write, winner)).then(|| {
        let is_direct = store.history.recipes[recipe].actions.contains(&winner);
        Loss { write, winner, is_direct, field, written, actual }
    })
}

fn field_of(
    store: &Store,
    layout: Layout,
    values: &[ValueId],
    field: Symbol,
) -> Option<(Ty, ValueId)> {
    let slot = store.layouts.slot(layout, field)?;
    Some((store.layouts.fields(layout)[slot].ty, values[slot]))
}

/// The uses that bind the variables of one of a record's recipes, the innermost first.
fn calls_after(store: &Store, derivation: DerivationId, recipe: RecipeId) -> Vec<CallId> {
    let later =
        Vec::from_iter(store.stages(derivation).take_while(|it| it.recipe() != Some(recipe)));
    let calls = later.into_iter().rev().filter_map(|stage| match stage {
        Derivation::Expanded { call, .. } => Some(call),
        _ => None,
    });
    calls.flat_map(|call| store.call_chain(call)).collect()
}

/// In terms of the variables that are unbound where the write stands.
fn written_by(store: &Store, write: Action) -> ValueId {
    let value = match write {
        Action::Inherit(call) => store.history.calls[call].bindings.first().map(|it| it.value),
        Action::Assign(id) => {
            store.history.assignments[id].value_site().map(|site| store.items.meaning(site))
        }
    };
    value.unwrap_or(ValueId::UNSET)
}

/// The written value as the field would hold it, and the part of the field that it was meant for.
fn comparable(
    store: &mut Store,
    write: Action,
    written: ValueId,
    (mut ty, mut actual): (Ty, ValueId),
) -> Option<(ValueId, ValueId)> {
    if let Action::Assign(id) = write
        && let positions @ [_, ..] = &store.history.assignments[id].bits[..]
    {
        let bits = store.values.parts_of(Kind::Bits, actual)?;
        let part = positions.iter().map(|&position| bits.get(position as usize).copied());
        let part: Vec<_> = part.collect::<Option<_>>()?;
        ty = store.types.bits(part.len());
        actual = store.values.intern(Kind::Bits, ty, &part);
    }
    if written == ValueId::UNSET || written.is_poison() || actual.is_poison() {
        return None;
    }
    Some((Evaluator::inspector(store).fit(written, ty)?, actual))
}

/// In doubt, as for a value that depends on a class's arguments, nothing is lost.
fn loses(store: &Store, written: ValueId, actual: ValueId) -> bool {
    match store.values.kind(written) {
        _ if written.is_open() || actual.is_open() => false,
        Kind::List => !missing(store, written, actual).is_empty(),
        Kind::Text(text) => actual.symbol() != Some(text),
        _ => written != actual,
    }
}

/// Whether one body sets a field twice, and to different values. It takes no known value to tell.
fn contradicts(store: &Store, write: Action, winner: Action) -> bool {
    let is_in_body = |action| match action {
        Action::Assign(id) => store.history.assignments[id].is_in_body,
        Action::Inherit(_) => false,
    };
    let [first, second] = [write, winner].map(|it| written_by(store, it));
    is_in_body(write)
        && is_in_body(winner)
        && (first.is_open() || second.is_open())
        && first != second
        && store.types.element(store.values.ty(first)).is_none()
}

/// A `let` of the declared value around a `defm` can only be meant to undo what the multiclass sets.
fn restores_default(store: &Store, record: RecordId, loss: &Loss) -> bool {
    let (Action::Assign(_), Some(declaration)) =
        (loss.winner, declaration_in(store, record, loss.field))
    else {
        return false;
    };
    let values = [loss.winner, Action::Assign(declaration)].map(|it| written_by(store, it));
    values[0] == values[1]
        || values.iter().all(|&it| store.values.parts_of(Kind::List, it) == Some(&[]))
}

fn missing(store: &Store, written: ValueId, actual: ValueId) -> Vec<ValueId> {
    let elements = |list| store.values.parts_of(Kind::List, list).unwrap_or_default();
    let present: FxHashSet<_> = elements(actual).iter().collect();
    elements(written).iter().filter(|it| !present.contains(it)).copied().collect()
}
