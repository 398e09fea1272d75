//! What the members of one body do to each other, and to the fields that it inherits.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::eval::Evaluator;
use crate::store::{
    Action, Assignment, AssignmentId, CallId, Derivation, Kind, RecipeId, RecordId, Store, Symbol,
    ValueId,
};

/// A declaration of a field that the record already has.
pub(crate) struct Redeclaration {
    pub(crate) declaration: AssignmentId,
    pub(crate) first: AssignmentId,
    /// What it resets that the body does not set again: some bits, or with none the whole value.
    pub(crate) erased: Option<(ValueId, Vec<u32>)>,
}

impl Redeclaration {
    pub(super) fn new(store: &mut Store, recipe: RecipeId, pair: [AssignmentId; 2]) -> Self {
        let [declaration, first] = pair;
        Redeclaration { declaration, first, erased: erased_by(store, recipe, declaration) }
    }
}

/// The ranges that are equal, or share bits with neither inside the other.
pub(super) fn overlaps(store: &Store, recipe: RecipeId) -> Vec<[AssignmentId; 2]> {
    if !may_set_a_bit_twice(store, recipe) {
        return Vec::new();
    }
    let (mut found, mut setters) = (Vec::new(), FxHashMap::default());
    for (id, later) in members(store, recipe) {
        let set = later.bits.iter().filter_map(|&bit| setters.insert((later.field, bit), id));
        let mut earlier: Vec<_> = set.collect();
        let is_inside_one = earlier.len() == later.bits.len();
        earlier.dedup();
        let clashes = |&other: &AssignmentId| {
            let bits = &store.history.assignments[other].bits;
            match is_inside_one && earlier.len() == 1 {
                true => bits.len() == later.bits.len(),
                false => are_equal_or_crossing(bits, &later.bits),
            }
        };
        found.extend(earlier.iter().copied().find(clashes).map(|other| [other, id]));
    }
    found
}

/// A quick test that takes the bits of all fields for those of one.
fn may_set_a_bit_twice(store: &Store, recipe: RecipeId) -> bool {
    let mut bits = members(store, recipe).flat_map(|(_, it)| &it.bits).map(|bit| 1 << (bit % 128));
    bits.try_fold(0_u128, |seen, bit| (seen & bit == 0).then_some(seen | bit)).is_none()
}

fn are_equal_or_crossing(first: &[u32], second: &[u32]) -> bool {
    let bits: FxHashSet<_> = first.iter().collect();
    let shared = second.iter().filter(|bit| bits.contains(bit)).count();
    first.len() == second.len() || shared < first.len().min(second.len())
}

/// Each declaration of a field that is there already, with the first.
pub(super) fn redeclarations(store: &Store, recipe: RecipeId) -> Vec<[AssignmentId; 2]> {
    let (mut again, mut own) = (Vec::new(), FxHashMap::default());
    for (id, Assignment { field, .. }) in members(store, recipe).filter(|(_, it)| it.declares) {
        let inherited =
            || parents(store, recipe).find_map(|it| declaration_in_parent(store, it, *field));
        let first = *own.entry(*field).or_insert_with(|| inherited().unwrap_or(id));
        again.extend((first != id).then_some([id, first]));
    }
    again
}

fn erased_by(
    store: &mut Store,
    recipe: RecipeId,
    declaration: AssignmentId,
) -> Option<(ValueId, Vec<u32>)> {
    let Assignment { field, value: None, .. } = store.history.assignments[declaration] else {
        return None;
    };
    let mut set_again = FxHashSet::<u32>::default();
    for (id, member) in members(store, recipe).filter(|(_, it)| it.field == field) {
        if member.replaces_all() && member.value.is_some() {
            return None;
        }
        set_again.extend(member.bits.iter().filter(|_| id > declaration));
    }
    let (call, held) = parents(store, recipe)
        .filter_map(|call| {
            let draft = &store.called_class(call)?.draft;
            Some((call, draft.values[store.layouts.slot(draft.layout, field)?]))
        })
        .last()?;
    let held = Evaluator::inspector(store).value_in(held, &[call], None);
    let Some(bits) = store.values.parts_of(Kind::Bits, held) else {
        return (held != ValueId::UNSET && !held.is_poison()).then_some((held, Vec::new()));
    };
    let is_erased = |bit: &u32| bits[*bit as usize] != ValueId::UNSET && !set_again.contains(bit);
    let erased: Vec<_> = (0..bits.len() as u32).filter(is_erased).collect();
    (!erased.is_empty()).then_some((held, erased))
}

/// The declaration through which a class, `def` or `defm` first gets a field.
pub(crate) fn first_declaration(
    store: &Store,
    mut recipe: RecipeId,
    field: Symbol,
) -> Option<AssignmentId> {
    let with_field = |call| {
        let class = store.called_class(call)?;
        store.layouts.slot(class.draft.layout, field).map(|_| class.recipe)
    };
    while let Some(parent) = parents(store, recipe).find_map(with_field) {
        recipe = parent;
    }
    members(store, recipe).find(|(_, it)| it.declares && it.field == field).map(|(id, _)| id)
}

/// The same for a finished record.
pub(crate) fn declaration_in(
    store: &Store,
    record: RecordId,
    field: Symbol,
) -> Option<AssignmentId> {
    let recipes = store.stages(store.body(record)?.derivation).filter_map(|stage| match stage {
        Derivation::Instance { call, .. } => Some(store.called_class(call)?.recipe),
        _ => stage.recipe(),
    });
    recipes.filter_map(|recipe| first_declaration(store, recipe, field)).last()
}

fn declaration_in_parent(store: &Store, call: CallId, field: Symbol) -> Option<AssignmentId> {
    let class = store.called_class(call)?;
    store.layouts.slot(class.draft.layout, field)?;
    first_declaration(store, class.recipe, field)
}

/// Parents come before all else in a recipe.
fn parents(store: &Store, recipe: RecipeId) -> impl Iterator<Item = CallId> {
    store.history.recipes[recipe].actions.iter().map_while(|action| match *action {
        Action::Inherit(call) => Some(call),
        Action::Assign(_) => None,
    })
}

/// The declarations and `let`s of a body.
fn members(store: &Store, recipe: RecipeId) -> impl Iterator<Item = (AssignmentId, &Assignment)> {
    store.history.recipes[recipe].actions.iter().filter_map(|action| match *action {
        Action::Assign(id) => {
            Some((id, &store.history.assignments[id])).filter(|it| it.1.is_in_body)
        }
        Action::Inherit(_) => None,
    })
}
