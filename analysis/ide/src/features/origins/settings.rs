//! Every declaration and `let` of one field of a record: which won, and with which arguments.

use records::hir::AssignmentMode;
use records::store::{
    Action, AssignmentId, CallId, Callee, ClassId, Kind, Lineage, RecipeId, RecordId, Referent,
    Site, Store, Symbol, ValueId,
};
use rustc_hash::FxHashSet;

use super::uses::{Spot, Uses, Way};

/// How many settings of a field have their inputs traced, and how many inputs each.
const MOST_TRACED: usize = 256;
const MOST_INPUTS: usize = 24;

/// The settings of a field, the latest first, each that counts with its inputs.
pub(crate) struct FieldHistory(pub(crate) Vec<(Setting, Vec<Input>)>);

impl FieldHistory {
    pub(crate) fn of(store: &mut Store, record: RecordId, field: &str) -> Option<Self> {
        let settings = Setting::all(store, record, store.symbols.find(field)?);
        let with_inputs = |(index, setting): (usize, Setting)| {
            let counts = setting.effect != Effect::Overridden && index < MOST_TRACED;
            let inputs = if counts { setting.inputs(store, record) } else { Vec::new() };
            (setting, inputs)
        };
        Some(FieldHistory(settings.into_iter().enumerate().map(with_inputs).collect()))
    }
}

/// Whether the `let` or declaration with this name decides any of a field's value.
pub(crate) fn counts_in(store: &Store, record: RecordId, field: Symbol, name: Site) -> bool {
    Setting::all(store, record, field).iter().any(|setting| {
        setting.effect != Effect::Overridden
            && store.history.assignments[setting.assignment].name == name
    })
}

pub(crate) struct Setting {
    pub(crate) assignment: AssignmentId,
    pub(crate) effect: Effect,
    /// The class that it stands in, or around.
    pub(crate) class: Option<ClassId>,
    calls: Vec<CallId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Wins,
    /// It gives some of the bits, or a piece that others add to.
    Contributes,
    Overridden,
}

/// A name that a setting's value depends on.
pub(crate) struct Input {
    pub(crate) name: Site,
    pub(crate) value: ValueId,
    pub(crate) way: Way,
    /// Where the value was written, past all templates that merely hand it on.
    pub(crate) source: Site,
    /// 0 for a name in the setting itself, 1 for a name in the source of that, and so on.
    pub(crate) depth: usize,
}

impl Setting {
    /// The latest first.
    fn all(store: &Store, record: RecordId, field: Symbol) -> Vec<Setting> {
        let Some(body) = store.body(record) else { return Vec::new() };
        let (seen, outward, found) = Default::default();
        let mut search = Search { store, field, seen, outward, found };
        for stage in store.stages(body.lineage) {
            match stage {
                Lineage::Written(recipe) | Lineage::Amended { recipe, .. } => {
                    search.recipe(recipe, None);
                }
                Lineage::Expanded { call, .. } => {
                    let chain: Vec<_> = store.call_chain(call).collect();
                    search.outward.extend(chain.into_iter().rev());
                }
                Lineage::Instance { call, .. } => {
                    search.outward.extend(store.calls_from(body.lineage, None).into_iter().rev());
                    search.parent(call);
                }
            }
        }
        let declared = store.layouts.field(body.layout, field);
        judge(store, &mut search.found, declared.and_then(|it| store.types.width(it.ty)));
        search.found
    }

    fn inputs(&self, store: &mut Store, record: RecordId) -> Vec<Input> {
        let assignment = &store.history.assignments[self.assignment];
        let Some(site) = assignment.value.map(|node| assignment.name.sibling(node)) else {
            return Vec::new();
        };
        let mut uses = Uses::new(store, record, self.calls.clone());
        let mut inputs: Vec<Input> = Vec::new();
        let mut pending = vec![(Spot { site, level: 0 }, 0)];
        while let Some((at, depth)) = pending.pop().filter(|_| inputs.len() < MOST_INPUTS) {
            let Some((way, source)) = last_source(&uses, at) else {
                pending.extend(uses.parts(at).into_iter().rev().map(|part| (part, depth)));
                continue;
            };
            if inputs.iter().all(|known| known.source != source.site) {
                let value = uses.value(at);
                inputs.push(Input { name: at.site, value, way, source: source.site, depth });
                pending.extend((way != Way::Field).then_some((source, depth + 1)));
            }
        }
        inputs
    }
}

fn last_source(uses: &Uses<'_>, at: Spot) -> Option<(Way, Spot)> {
    let hand_on = |&(way, source): &(Way, Spot)| match way {
        Way::Argument(_) | Way::Default(_) => {
            uses.source(source).filter(|&(next, _)| next != Way::Defvar)
        }
        _ => None,
    };
    std::iter::successors(uses.source(at), hand_on).last().or_else(|| {
        let store = uses.store();
        let Referent::OwnField(_) = store.items.referent(at.site)? else { return None };
        let Kind::Variable(field) = store.values.kind(store.items.meaning(at.site)) else {
            return None;
        };
        let (winner, _) =
            store.winning_assignment(store.body(uses.record)?.lineage, field, None)?;
        Some((Way::Field, Spot { site: store.history.assignments[winner].name, level: 0 }))
    })
}

struct Search<'s> {
    store: &'s Store,
    field: Symbol,
    seen: FxHashSet<RecipeId>,
    /// The calls around the recipe that is being searched, the outermost first.
    outward: Vec<CallId>,
    found: Vec<Setting>,
}

impl Search<'_> {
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
                    self.found.push(Setting { assignment: id, effect, class, calls });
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

/// Goes back in time until nothing of the value is left to decide.
fn judge(store: &Store, settings: &mut [Setting], width: Option<usize>) {
    let mut decided = FxHashSet::default();
    let mut counting = Vec::new();
    for setting in settings {
        let assignment = &store.history.assignments[setting.assignment];
        let before = decided.len();
        decided.extend(assignment.bits.iter().copied());
        let is_whole = assignment.bits.is_empty();
        if is_whole || decided.len() > before {
            counting.push(setting);
        }
        if is_whole && assignment.mode == AssignmentMode::Replace || Some(decided.len()) == width {
            break;
        }
    }
    let effect = if counting.len() == 1 { Effect::Wins } else { Effect::Contributes };
    counting.into_iter().for_each(|setting| setting.effect = effect);
}
