//! `mayLoad`, `mayStore` and `hasSideEffects`, as they are set or as the build infers them.

use backends::llvm::Target;
use backends::llvm::patterns::{Effects, Selection};
use backends::td;
use backends::td::Instruction::{hasSideEffects, mayLoad, mayStore};
use records::{Field, FieldName, Record, RecordId, Records, Value, ValueId, kind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::renderer::Renderer;
use crate::semantics::patterns;

pub(super) const FIELDS: [Field<kind::bit>; 3] = [mayLoad, mayStore, hasSideEffects];

/// `origin` says where a field is set.
pub(super) fn texts<'w>(
    renderer: &Renderer<'w>,
    target: &Target<'w>,
    instruction: Record<'w>,
    origin: &dyn Fn(FieldName<'_>) -> String,
) -> Vec<(Field<kind::bit>, String)> {
    let is_open = FIELDS.iter().any(|&field| instruction.get(field).is_none());
    let inferred = is_open.then(|| first_pattern(target, instruction)).flatten();
    let set = target.record().get(td::Target::InstructionSet);
    let guesses =
        set.and_then(|set| set.get(td::InstrInfo::guessInstructionProperties)) != Some(false);
    let (values, reason) = match inferred {
        Some((pattern, it)) => {
            let site = renderer.view.outermost_site(pattern.id());
            let source = match site.filter(|_| pattern != instruction) {
                Some(site) => format!("the pattern at {}", renderer.link(site)),
                None => "its pattern".to_owned(),
            };
            ([it.loads, it.stores, it.has_side_effects], format!("inferred from {source}"))
        }
        None => ([false, false, true], "assumed, as no pattern selects it alone".to_owned()),
    };
    let word = |value: bool| if value { "yes" } else { "no" };
    let text = |(field, value): (Field<kind::bit>, bool)| match instruction.get(field) {
        Some(stated) => (field, format!("{}{}", word(stated), origin(field.name()))),
        None if inferred.is_some() || guesses => (field, format!("{}, {reason}", word(value))),
        None => (field, "not set, and no pattern selects it alone".to_owned()),
    };
    FIELDS.into_iter().zip(values).map(text).collect()
}

/// The pattern that decides: its own, or else the first by name that selects nothing else.
fn first_pattern<'w>(
    target: &Target<'w>,
    instruction: Record<'w>,
) -> Option<(Record<'w>, Effects)> {
    let records = target.records;
    let selection = std::cell::LazyCell::new(|| Selection::new(target));
    let effects = |pattern: Record<'w>| {
        let summary = selection.as_ref()?.summarize_pattern(pattern);
        let [only] = &summary.instructions[..] else { return None };
        (only.id == instruction.id()).then_some((pattern, *summary.effects.first()?))
    };
    patterns::has_own_pattern(instruction).then(|| effects(instruction)).flatten().or_else(|| {
        let patterns = patterns_emitting(records, instruction).into_iter();
        records.sort_by_name(patterns).into_iter().find_map(effects)
    })
}

/// The patterns whose results mention an instruction, if only through a fragment.
fn patterns_emitting<'w>(records: Records<'w>, instruction: Record<'w>) -> Vec<Record<'w>> {
    let mut search = MentionSearch {
        wanted: FxHashSet::from_iter([instruction.id()]),
        known: FxHashMap::default(),
    };
    for fragment in records.error_free_members(td::OutPatFrag) {
        if fragment.value(td::PatFrags::Fragments).is_some_and(|forms| search.finds(forms)) {
            search.wanted.insert(fragment.id());
        }
    }
    let mut patterns = records.derived_unordered(td::Pattern);
    patterns.retain(|it| it.value(td::Pattern::ResultInstrs).is_some_and(|it| search.finds(it)));
    patterns
}

struct MentionSearch {
    wanted: FxHashSet<RecordId>,
    /// Dags share their parts, so a plain walk could take exponential time.
    known: FxHashMap<ValueId, bool>,
}

impl MentionSearch {
    fn finds(&mut self, value: Value<'_>) -> bool {
        match value {
            Value::Record(record) => self.wanted.contains(&record.id()),
            Value::List(list) => list.iter().any(|it| self.finds(it)),
            Value::Dag(dag) if let Some(&known) = self.known.get(&dag.id()) => known,
            Value::Dag(dag) => {
                let found =
                    self.finds(dag.operator()) || dag.arguments().any(|it| self.finds(it.value));
                self.known.insert(dag.id(), found);
                found
            }
            _ => false,
        }
    }
}
