//! `mayLoad`, `mayStore` and `hasSideEffects`, as they are set or as the build infers them.

use backends::llvm::Target;
use backends::llvm::patterns::{Effects, Selection};
use records::{Record, RecordId, Records, Value, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::page::Page;

pub(super) const FIELDS: [&str; 3] = ["mayLoad", "mayStore", "hasSideEffects"];

/// `origin` says where a field is set.
pub(super) fn texts<'w>(
    page: &Page<'w>,
    target: &Target<'w>,
    instruction: Record<'w>,
    origin: &dyn Fn(&str) -> String,
) -> Vec<(&'static str, String)> {
    let is_open = FIELDS.iter().any(|field| instruction.flag(field).is_none());
    let inferred = is_open.then(|| first_pattern(target, instruction)).flatten();
    let set = target.record().record("InstructionSet");
    let guesses = set.and_then(|set| set.flag("guessInstructionProperties")) != Some(false);
    let (values, reason) = match inferred {
        Some((pattern, it)) => {
            let source = match page.site_of(pattern).filter(|_| pattern != instruction) {
                Some(site) => format!("the pattern at {}", page.link(site)),
                None => "its pattern".to_owned(),
            };
            ([it.loads, it.stores, it.has_side_effects], format!("inferred from {source}"))
        }
        None => ([false, false, true], "assumed, as no pattern selects it alone".to_owned()),
    };
    let word = |value: bool| if value { "yes" } else { "no" };
    let text = |(field, value): (&'static str, bool)| match instruction.flag(field) {
        Some(stated) => (field, format!("{}{}", word(stated), origin(field))),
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
        let verdict = selection.as_ref()?.judge(pattern);
        let [only] = &verdict.instructions[..] else { return None };
        (only.id == instruction.id()).then_some((pattern, *verdict.effects.first()?))
    };
    let has_own = instruction.list("Pattern").is_some_and(|forms| !forms.is_empty());
    has_own.then(|| effects(instruction)).flatten().or_else(|| {
        let users = records
            .sort_by_name(users(records, instruction).into_iter().map(|id| records.record(id)));
        users.into_iter().find_map(effects)
    })
}

/// The patterns whose results mention an instruction, if only through a fragment.
fn users(records: Records<'_>, instruction: Record<'_>) -> Vec<RecordId> {
    let mut search =
        Search { wanted: FxHashSet::from_iter([instruction.id()]), known: FxHashMap::default() };
    for fragment in records.error_free_members("OutPatFrag") {
        if fragment.value("Fragments").is_some_and(|forms| search.finds(forms)) {
            search.wanted.insert(fragment.id());
        }
    }
    let mut patterns = records.derived_unordered("Pattern");
    patterns.retain(|it| it.value("ResultInstrs").is_some_and(|result| search.finds(result)));
    patterns.into_iter().map(Record::id).collect()
}

struct Search {
    wanted: FxHashSet<RecordId>,
    /// Dags share their parts, so a plain walk could take exponential time.
    known: FxHashMap<ValueId, bool>,
}

impl Search {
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
