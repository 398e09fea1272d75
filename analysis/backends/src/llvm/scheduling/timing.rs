//! What each model says of one instruction, read without building the whole schedule.

use records::{Record, RecordId, Value, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::instregex::InstregexMatcher;
use super::{ByRecord, SchedModel, by_field};
use crate::llvm::Target;
use crate::llvm::registers::sets::{SetDomain, Sets};
use crate::td::Instruction::{Itinerary, Predicates, SchedRW};
use crate::td::ProcWriteResources::{Latency, ProcResources, Unsupported};
use crate::td::ProcessorItineraries::IID;
use crate::td::SchedMachineModel::{Itineraries, UnsupportedFeatures};
use crate::td::{InstRW, ItinRW, SchedAlias, SchedVar, SchedVariant, WriteRes, WriteSequence};
use crate::{Checked, td};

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

#[derive(Clone)]
pub struct Cost<'w> {
    /// The minimum and the maximum, which differ only for a variant.
    pub latency: (i64, i64),
    pub resources: Vec<Record<'w>>,
    is_unsupported: bool,
}

impl<'w> Timing<'w> {
    /// For the models that processors use and that cover the instruction, in order of definition.
    pub fn all(target: &Target<'w>, instruction: Record<'w>) -> Vec<Timing<'w>> {
        let (records, class) = (target.records, instruction.get(Itinerary));
        let overrides = overrides(target, instruction);
        let mut costs = CostCache {
            definitions: by_field(records.derived_unordered(WriteRes), WriteRes::WriteType),
            aliases: by_field(records.derived_unordered(SchedAlias), SchedAlias::MatchRW),
            cache: FxHashMap::default(),
        };
        let timing = |(model, itineraries): (Record<'w>, Option<Record<'w>>)| {
            let overridden_by = overrides.get(&Some(model)).map(|all| all[0]);
            let accesses = match overridden_by {
                Some(it) => it.records(InstRW::OperandReadWrites),
                None => instruction.records(SchedRW),
            };
            let writes = accesses.filter(|access| access.is_a(td::SchedWrite));
            let found: Vec<_> = writes.filter_map(|write| costs.of(model, write)).collect();
            let is_required = |it| instruction.records(Predicates).any(|own| own == it);
            let lacks_feature = model.records(UnsupportedFeatures).any(is_required);
            let usage = if lacks_feature || found.iter().any(|cost| cost.is_unsupported) {
                Usage::Unsupported
            } else if found.is_empty() {
                let is_own = |it: &Record<'w>| it.get(td::InstrItinData::TheClass) == class;
                Usage::Itinerary(itineraries?.records(IID).find(is_own)?)
            } else {
                Usage::Costs(found)
            };
            Some(Timing { model, overridden_by, usage })
        };
        models(target).into_iter().filter_map(timing).collect()
    }
}

/// The models with their itineraries. A processor's own itineraries take the place of its model.
fn models<'w>(target: &Target<'w>) -> Vec<(Record<'w>, Option<Record<'w>>)> {
    let records = target.records;
    let model = |processor: Record<'w>| match processor.get(td::Processor::ProcItin) {
        Some(own) if own.records(IID).next().is_some() => Some((own, Some(own))),
        _ => processor.get(SchedModel).map(|model| (model, model.get(Itineraries))),
    };
    let mut models: Vec<_> =
        records.derived_unordered(td::Processor).into_iter().filter_map(model).collect();
    models.retain(|&(model, _)| Some(model) != records.def("NoSchedModel"));
    models.sort_by_key(|&(model, _)| records.rank(model));
    models.dedup();
    models
}

/// By model. The first applies, so an `InstRW` takes precedence over an `ItinRW`.
fn overrides<'w>(target: &Target<'w>, instruction: Record<'w>) -> ByRecord<'w> {
    let records = target.records;
    let mut membership = Membership {
        instruction,
        name: &instruction.name(),
        matcher: InstregexMatcher::new(target, vec![instruction]),
        sets: Sets::new(records, AnyRecord),
        cache: FxHashMap::default(),
    };
    let mut covering = records.derived_unordered(InstRW);
    covering.retain(|it| it.value(InstRW::Instrs).is_some_and(|set| membership.is_in(set)));
    let is_own = |class| Some(class) == instruction.get(Itinerary);
    let mut mappings = records.derived_unordered(ItinRW);
    mappings.retain(|it| it.records(ItinRW::MatchedItinClasses).any(is_own));

    by_field([records.sort_by_name(covering.into_iter()), mappings].concat(), SchedModel)
}

/// Tells whether a set holds one instruction, without finding its other members.
struct Membership<'a, 'w> {
    instruction: Record<'w>,
    name: &'a str,
    matcher: InstregexMatcher<'w>,
    sets: Sets<'w, AnyRecord>,
    cache: FxHashMap<ValueId, bool>,
}

impl<'w> Membership<'_, 'w> {
    fn is_in(&mut self, set: Value<'w>) -> bool {
        let dag = match set {
            Value::Record(record) => return record == self.instruction,
            Value::Str(pattern) => return self.matcher.has_match(pattern, self.name),
            Value::List(list) => return list.iter().any(|set| self.is_in(set)),
            Value::Dag(dag) => dag,
            _ => return false,
        };
        if let Some(&is_in) = self.cache.get(&dag.id()) {
            return is_in;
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
        self.cache.insert(dag.id(), is_in);
        is_in
    }
}

struct AnyRecord;

impl<'w> SetDomain<'w> for AnyRecord {
    type Member = RecordId;

    fn member(&self, record: Record<'w>) -> Option<RecordId> {
        Some(record.id())
    }

    fn expand(_: &mut Sets<'w, Self>, record: Record<'w>) -> Checked<Vec<RecordId>> {
        Ok(vec![record.id()])
    }
}

struct CostCache<'w> {
    /// Each `WriteRes`, by its write.
    definitions: ByRecord<'w>,
    /// Each `SchedAlias`, by its `MatchRW`.
    aliases: ByRecord<'w>,
    /// By model and write.
    cache: FxHashMap<(Record<'w>, Record<'w>), Option<Cost<'w>>>,
}

impl<'w> CostCache<'w> {
    fn of(&mut self, model: Record<'w>, write: Record<'w>) -> Option<Cost<'w>> {
        let key = (model, write);
        if let Some(cost) = self.cache.get(&key) {
            return cost.clone();
        }
        // Aliases and variants can form a cycle.
        self.cache.insert(key, None);
        let cost = self.read(model, write);
        self.cache.insert(key, cost.clone());
        cost
    }

    fn read(&mut self, model: Record<'w>, write: Record<'w>) -> Option<Cost<'w>> {
        let applies = |it: &Record<'w>| it.get(SchedModel).is_none_or(|owner| owner == model);
        let [aliases, mut definitions] = [&self.aliases, &self.definitions]
            .map(|all| all.get(&Some(write)).into_iter().flatten().copied().filter(applies));
        if let Some(alias) = aliases.filter_map(|it| it.get(SchedAlias::AliasRW)).find(applies) {
            return self.of(model, alias);
        }
        let own = Some(write).filter(|it| it.is_a(td::ProcWriteResources) && applies(it));
        if let Some(definition) = own.or_else(|| definitions.next()) {
            let latency = definition.get(Latency)?;
            return Some(Cost {
                latency: (latency, latency),
                resources: definition.records(ProcResources).collect(),
                is_unsupported: definition.get(Unsupported) == Some(true),
            });
        }
        if write.is_a(WriteSequence) {
            let cost = self.sequence(model, write.records(WriteSequence::Writes))?;
            let ((min, max), times) = (cost.latency, write.get(WriteSequence::Repeat).unwrap_or(1));
            let latency = (min.saturating_mul(times), max.saturating_mul(times));
            return Some(Cost { latency, ..cost });
        }
        // A variadic variant selects one write for each operand, not a sequence.
        let limit = if write.get(SchedVariant::Variadic) == Some(true) { 1 } else { usize::MAX };
        let choices = write.records(SchedVariant::Variants).filter(applies);
        let selections = choices.map(|it| it.records(SchedVar::Selected).take(limit));
        let costs = selections.filter_map(|writes| self.sequence(model, writes));
        costs.reduce(|a, b| a.joined(b, i64::min, i64::max))
    }

    fn sequence(
        &mut self,
        model: Record<'w>,
        writes: impl Iterator<Item = Record<'w>>,
    ) -> Option<Cost<'w>> {
        let costs = writes.filter_map(|write| self.of(model, write));
        costs.reduce(|a, b| a.joined(b, i64::saturating_add, i64::saturating_add))
    }
}

impl Cost<'_> {
    /// `min` and `max` combine the bounds of the two latencies.
    fn joined(self, other: Self, min: fn(i64, i64) -> i64, max: fn(i64, i64) -> i64) -> Self {
        let latency = (min(self.latency.0, other.latency.0), max(self.latency.1, other.latency.1));
        let mut seen = FxHashSet::default();
        let all = self.resources.into_iter().chain(other.resources);
        let is_unsupported = self.is_unsupported && other.is_unsupported;
        Cost { latency, resources: all.filter(|&it| seen.insert(it)).collect(), is_unsupported }
    }
}
