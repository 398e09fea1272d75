//! What each model says of one instruction, read without building the whole schedule.

use records::{Record, RecordId, Value, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::InstructionFacts;
use super::instregex::Patterns;
use crate::Checked;
use crate::llvm::Target;
use crate::llvm::registers::sets::{Domain, Sets};

pub struct Timing<'w> {
    pub model: Record<'w>,
    /// The `InstRW` or `ItinRW` that replaces the instruction's own list.
    pub overridden_by: Option<Record<'w>>,
    pub usage: Usage<'w>,
}

pub enum Usage<'w> {
    /// One for each write.
    Costs(Vec<Cost<'w>>),
    /// An `InstrItinData`.
    Itinerary(Record<'w>),
    Unsupported,
}

#[derive(Clone, Default)]
pub struct Cost<'w> {
    /// The least and the most, which differ if a variant decides.
    pub latency: (i64, i64),
    pub resources: Vec<Record<'w>>,
    is_unsupported: bool,
}

impl<'w> Timing<'w> {
    /// For the models that processors use and that know the instruction, in order of definition.
    pub fn all(target: &Target<'w>, instruction: Record<'w>) -> Vec<Timing<'w>> {
        let records = target.records;
        let mut overrides = overrides(target, instruction);
        let mut costs = Costs {
            definitions: by_field(records.derived_unordered("WriteRes"), "WriteType"),
            aliases: by_field(records.derived_unordered("SchedAlias"), "MatchRW"),
            known: FxHashMap::default(),
        };
        let timing = |(model, itineraries): (Record<'w>, Option<Record<'w>>)| {
            let overridden_by = overrides.remove(&model.id());
            let accesses = match overridden_by {
                Some(it) => it.records("OperandReadWrites"),
                None => instruction.records("SchedRW"),
            };
            let writes = accesses.filter(|access| access.is_a("SchedWrite"));
            let found: Vec<_> = writes.filter_map(|write| costs.of(model, write)).collect();
            let is_required = |it| instruction.records("Predicates").any(|own| own == it);
            let usage = if model.records("UnsupportedFeatures").any(is_required)
                || found.iter().any(|cost| cost.is_unsupported)
            {
                Usage::Unsupported
            } else if found.is_empty() {
                let class = instruction.record("Itinerary");
                let mut entries = itineraries?.records("IID");
                Usage::Itinerary(entries.find(|entry| entry.record("TheClass") == class)?)
            } else {
                Usage::Costs(found)
            };
            Some(Timing { model, overridden_by, usage })
        };
        models(target).into_iter().filter_map(timing).collect()
    }
}

/// With their itineraries. A processor's own itineraries take the place of its model.
fn models<'w>(target: &Target<'w>) -> Vec<(Record<'w>, Option<Record<'w>>)> {
    let records = target.records;
    let model = |processor: Record<'w>| match processor.record("ProcItin") {
        Some(own) if own.records("IID").next().is_some() => Some((own, Some(own))),
        _ => processor.record("SchedModel").map(|model| (model, model.record("Itineraries"))),
    };
    let mut models: Vec<_> =
        records.derived_unordered("Processor").into_iter().filter_map(model).collect();
    models.retain(|&(model, _)| Some(model) != records.def("NoSchedModel"));
    models.sort_by_key(|&(model, _)| records.rank(model));
    models.dedup();
    models
}

/// By model. An `InstRW` goes before an `ItinRW`.
fn overrides<'w>(target: &Target<'w>, instruction: Record<'w>) -> FxHashMap<RecordId, Record<'w>> {
    let records = target.records;
    let only =
        [InstructionFacts { record: instruction, signature: 0, has_list: false, is_exempt: true }];
    let mut membership = Membership {
        instruction,
        name: &instruction.name(),
        patterns: Patterns::new(target, &only),
        sets: Sets::new(records, AnyRecord),
        known: FxHashMap::default(),
    };
    let mut covering = records.derived_unordered("InstRW");
    covering.retain(|it| it.value("Instrs").is_some_and(|set| membership.is_in(set)));
    let class = instruction.record("Itinerary");
    let mappings = records.derived_unordered("ItinRW").into_iter();
    let mappings =
        mappings.filter(|it| it.records("MatchedItinClasses").any(|it| Some(it) == class));

    let mut by_model = FxHashMap::default();
    for it in records.sort_by_name(covering.into_iter()).into_iter().chain(mappings) {
        if let Some(model) = it.record("SchedModel") {
            by_model.entry(model.id()).or_insert(it);
        }
    }
    by_model
}

/// Tells whether a set holds one instruction, without finding its other members.
struct Membership<'a, 'w> {
    instruction: Record<'w>,
    name: &'a str,
    patterns: Patterns<'a, 'w>,
    sets: Sets<'w, AnyRecord>,
    known: FxHashMap<ValueId, bool>,
}

impl<'w> Membership<'_, 'w> {
    fn is_in(&mut self, set: Value<'w>) -> bool {
        let dag = match set {
            Value::Record(record) => return record == self.instruction,
            Value::Str(pattern) => return self.patterns.has_match(pattern, self.name),
            Value::List(list) => return list.iter().any(|set| self.is_in(set)),
            Value::Dag(dag) => dag,
            _ => return false,
        };
        if let Some(&known) = self.known.get(&dag.id()) {
            return known;
        }
        let operator = dag.operator().as_record().map(Record::name).unwrap_or_default();
        let mut parts = dag.arguments().map(|argument| argument.value);
        let is_in = match &*operator {
            "instrs" | "instregex" | "add" | "interleave" => parts.any(|it| self.is_in(it)),
            "and" => parts.all(|it| self.is_in(it)),
            "sub" => {
                parts.next().is_some_and(|it| self.is_in(it)) && !parts.any(|it| self.is_in(it))
            }
            _ => (self.sets.evaluate(set, &self.instruction.place()))
                .is_ok_and(|members| members.contains(&self.instruction.id())),
        };
        self.known.insert(dag.id(), is_in);
        is_in
    }
}

struct AnyRecord;

impl<'w> Domain<'w> for AnyRecord {
    type Member = RecordId;

    fn member(&self, record: Record<'w>) -> Option<RecordId> {
        Some(record.id())
    }

    fn expand(_: &mut Sets<'w, Self>, record: Record<'w>) -> Checked<Vec<RecordId>> {
        Ok(vec![record.id()])
    }
}

type ByRecord<'w> = FxHashMap<RecordId, Vec<Record<'w>>>;

fn by_field<'w>(records: Vec<Record<'w>>, field: &str) -> ByRecord<'w> {
    let mut groups = ByRecord::default();
    for record in records {
        if let Some(key) = record.record(field) {
            groups.entry(key.id()).or_default().push(record);
        }
    }
    groups
}

struct Costs<'w> {
    definitions: ByRecord<'w>,
    aliases: ByRecord<'w>,
    /// By model and write.
    known: FxHashMap<(RecordId, RecordId), Option<Cost<'w>>>,
}

impl<'w> Costs<'w> {
    fn of(&mut self, model: Record<'w>, write: Record<'w>) -> Option<Cost<'w>> {
        let key = (model.id(), write.id());
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        // Aliases and variants can form a circle.
        self.known.insert(key, None);
        let cost = self.read(model, write);
        self.known.insert(key, cost.clone());
        cost
    }

    fn read(&mut self, model: Record<'w>, write: Record<'w>) -> Option<Cost<'w>> {
        let applies = |it: &Record<'w>| it.record("SchedModel").is_none_or(|owner| owner == model);
        let about = |map: &ByRecord<'w>| {
            map.get(&write.id()).into_iter().flatten().copied().filter(applies).collect::<Vec<_>>()
        };
        let (aliases, definitions) = (about(&self.aliases), about(&self.definitions));
        if let Some(alias) = aliases.iter().filter_map(|it| it.record("AliasRW")).find(applies) {
            return self.of(model, alias);
        }
        let own = Some(write).filter(|it| it.is_a("ProcWriteResources") && applies(it));
        if let Some(definition) = own.or(definitions.first().copied()) {
            let latency = definition.int("Latency")?;
            return Some(Cost {
                latency: (latency, latency),
                resources: definition.records("ProcResources").collect(),
                is_unsupported: definition.flag("Unsupported") == Some(true),
            });
        }
        if write.is_a("WriteSequence") {
            let cost = self.sequence(model, write.records("Writes"))?;
            let times = |latency: i64| latency.saturating_mul(write.int("Repeat").unwrap_or(1));
            return Some(Cost { latency: (times(cost.latency.0), times(cost.latency.1)), ..cost });
        }
        // What a variadic variant selects is one write for each operand, and no sequence.
        let limit = if write.flag("Variadic") == Some(true) { 1 } else { usize::MAX };
        let choices = write.records("Variants").filter(applies);
        let costs =
            choices.filter_map(|it| self.sequence(model, it.records("Selected").take(limit)));
        costs.reduce(|a, b| {
            let latency = (a.latency.0.min(b.latency.0), a.latency.1.max(b.latency.1));
            a.joined(b, latency)
        })
    }

    fn sequence(
        &mut self,
        model: Record<'w>,
        writes: impl Iterator<Item = Record<'w>>,
    ) -> Option<Cost<'w>> {
        writes.filter_map(|write| self.of(model, write)).reduce(|a, b| {
            let ((a_least, a_most), (b_least, b_most)) = (a.latency, b.latency);
            a.joined(b, (a_least.saturating_add(b_least), a_most.saturating_add(b_most)))
        })
    }
}

impl<'w> Cost<'w> {
    fn joined(self, other: Cost<'w>, latency: (i64, i64)) -> Cost<'w> {
        let mut seen = FxHashSet::default();
        let all = self.resources.into_iter().chain(other.resources);
        let is_unsupported = self.is_unsupported && other.is_unsupported;
        Cost { latency, resources: all.filter(|&it| seen.insert(it)).collect(), is_unsupported }
    }
}
