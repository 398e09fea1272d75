//! How long an instruction takes on a processor, and which records say so.

mod cases;
mod membership;
mod resolver;

use records::{Record, Records, grouped};
use rustc_hash::FxHashMap;

pub use self::cases::{Case, Reservation};
pub use self::resolver::{Resolution, Resolver};
use super::{SchedModel, Schedule};
use crate::llvm::Target;
use crate::td::Instruction::{Itinerary, Predicates, SchedRW};
use crate::td::ProcessorItineraries::IID;
use crate::td::SchedMachineModel::{Itineraries, UnsupportedFeatures};
use crate::td::{self, InstRW, InstrItinData, InstrStage, ItinRW};

/// What the models of a target say of its instructions.
pub struct Timings<'w> {
    /// The `InstRW` that wins, by model and instruction.
    overrides: FxHashMap<(Record<'w>, Record<'w>), Record<'w>>,
    /// Each `ItinRW`, by model and itinerary class.
    mappings: FxHashMap<(Record<'w>, Record<'w>), Record<'w>>,
    pub resolver: Resolver<'w>,
}

pub struct Timing<'w> {
    /// The `InstRW` or `ItinRW` that replaces the instruction's own list.
    pub overridden_by: Option<Record<'w>>,
    /// The reads and writes of the list that counts.
    pub accesses: Vec<Record<'w>>,
    /// The list that decides where no predicate of an `ItinRW` holds: that of an `InstRW`, or else
    /// the instruction's own.
    pub fallback: Option<(Option<Record<'w>>, Vec<Record<'w>>)>,
    /// A predicate of the instruction that is among the model's `UnsupportedFeatures`.
    pub excluded_by: Option<Record<'w>>,
    pub usage: Usage<'w>,
}

pub enum Usage<'w> {
    /// The first whose predicates hold applies. There is only one if no variant is involved.
    Cases(Vec<Case<'w>>),
    /// An `InstrItinData`.
    Itinerary(Record<'w>),
    /// A read or write is marked `Unsupported`.
    Unsupported,
    Undescribed,
    /// The writes form a cycle, or expand past the limit.
    TooComplex,
}

impl<'w> Timings<'w> {
    /// Quick to make, and right for this instruction alone.
    pub fn of_one(target: &Target<'w>, instruction: Record<'w>) -> Timings<'w> {
        let covering = membership::covering(target, instruction).into_iter().rev();
        Timings::new(target.records, covering.map(|it| (it, instruction)))
    }

    pub fn of_all(target: &Target<'w>) -> Timings<'w> {
        let schedule = Schedule::new(target);
        let claims = schedule.iter().flat_map(|schedule| {
            schedule.overrides.all.iter().flat_map(move |it| {
                it.claimed.iter().map(move |&at| (it.record, schedule.instructions[at].record))
            })
        });
        Timings::new(target.records, claims)
    }

    /// `claims` pairs an `InstRW` with an instruction. The last of a model wins.
    fn new(records: Records<'w>, claims: impl Iterator<Item = (Record<'w>, Record<'w>)>) -> Self {
        let by_model =
            |(it, subject): (Record<'w>, Record<'w>)| Some(((it.get(SchedModel)?, subject), it));
        let mappings = records.derived_unordered(ItinRW).into_iter();
        let mappings = mappings
            .flat_map(|it| it.records(ItinRW::MatchedItinClasses).map(move |class| (it, class)));
        Timings {
            overrides: claims.filter_map(by_model).collect(),
            mappings: mappings.filter_map(by_model).collect(),
            resolver: Resolver::new(records),
        }
    }

    pub fn get(&self, model: &ProcessorModel<'w>, instruction: Record<'w>) -> Timing<'w> {
        let overridden_by = self.overriding(model.record, instruction);
        let fallback = self.fallback(model.record, instruction, overridden_by);
        let accesses = accesses(instruction, overridden_by);
        let expand =
            |accesses: &[Record<'w>]| cases::expand(&self.resolver, model.record, accesses);
        let cases = match &fallback {
            Some((_, later)) => expand(&accesses).zip(expand(later)).map(cases::in_turn),
            None => expand(&accesses),
        };
        let is_required = |&it: &Record<'w>| instruction.records(Predicates).any(|own| own == it);
        let excluded_by = model.record.records(UnsupportedFeatures).find(is_required);
        let usage = match cases {
            None => Usage::TooComplex,
            Some(cases) if cases.iter().all(Case::is_empty) => {
                model.itinerary_of(instruction).map_or(Usage::Undescribed, Usage::Itinerary)
            }
            Some(cases) if !cases.iter().any(Case::is_supported) => Usage::Unsupported,
            Some(cases) => Usage::Cases(cases),
        };
        Timing { overridden_by, accesses, fallback, excluded_by, usage }
    }

    /// An `ItinRW` only fills in for a list without writes. But variants are resolved before any
    /// list is read, so one that has them takes precedence.
    fn overriding(&self, model: Record<'w>, instruction: Record<'w>) -> Option<Record<'w>> {
        let by_name = self.overrides.get(&(model, instruction)).copied();
        let by_class = instruction.get(Itinerary).and_then(|it| self.mappings.get(&(model, it)));
        let has_write = accesses(instruction, by_name).iter().any(|it| it.is_a(td::SchedWrite));
        let wins = |&it: &Record<'w>| {
            !has_write || self.resolver.has_variant(model, accesses(instruction, Some(it)))
        };
        by_class.copied().filter(wins).or(by_name)
    }

    /// The variants of the list that an `ItinRW` replaces are still tried, after its own.
    fn fallback(
        &self,
        model: Record<'w>,
        instruction: Record<'w>,
        overridden_by: Option<Record<'w>>,
    ) -> Option<(Option<Record<'w>>, Vec<Record<'w>>)> {
        overridden_by.filter(|it| it.is_a(ItinRW))?;
        let by_name = self.overrides.get(&(model, instruction)).copied();
        let accesses = accesses(instruction, by_name);
        self.resolver.has_variant(model, accesses.clone()).then_some((by_name, accesses))
    }
}

fn accesses<'w>(instruction: Record<'w>, overridden_by: Option<Record<'w>>) -> Vec<Record<'w>> {
    match overridden_by {
        Some(it) => it.records(InstRW::OperandReadWrites).collect(),
        None => instruction.records(SchedRW).collect(),
    }
}

/// A model, with the processors that use it.
pub struct ProcessorModel<'w> {
    /// A `SchedMachineModel`, or the `ProcessorItineraries` that a processor has in its place.
    pub record: Record<'w>,
    pub processors: Vec<Record<'w>>,
    /// Each `InstrItinData`, by its class.
    itineraries: FxHashMap<Record<'w>, Record<'w>>,
}

impl<'w> ProcessorModel<'w> {
    /// In the order of their definitions. `NoSchedModel` is among them if a processor has it.
    pub fn all(records: Records<'w>) -> Vec<ProcessorModel<'w>> {
        let model_of = |processor: &Record<'w>| {
            let own = processor.get(td::Processor::ProcItin);
            own.filter(|it| it.records(IID).next().is_some()).or(processor.get(SchedModel))
        };
        let groups = grouped(records.error_free_members(td::Processor), model_of).into_iter();
        let models = groups.filter_map(|(record, processors)| {
            let record = record?;
            let entries = record.get(Itineraries).unwrap_or(record).records(IID);
            let entries = entries.filter_map(|it| Some((it.get(InstrItinData::TheClass)?, it)));
            Some(ProcessorModel { record, processors, itineraries: entries.collect() })
        });
        let mut models = Vec::from_iter(models);
        models.sort_by_key(|model| records.rank(model.record));
        models
    }

    /// The names that `-mcpu` takes.
    pub fn cpus(&self) -> impl Iterator<Item = &'w str> {
        self.processors.iter().filter_map(|it| it.get(td::Processor::Name))
    }

    fn itinerary_of(&self, instruction: Record<'w>) -> Option<Record<'w>> {
        self.itineraries.get(&instruction.get(Itinerary)?).copied()
    }
}

/// The cycle in which the last stage of an `InstrItinData` ends.
pub fn stage_latency(entry: Record<'_>) -> i64 {
    let (mut start, mut latency) = (0i64, 0i64);
    for stage in entry.records(InstrItinData::Stages) {
        let cycles = stage.get(InstrStage::Cycles).unwrap_or(0);
        latency = latency.max(start.saturating_add(cycles));
        let increment = stage.get(InstrStage::TimeInc).filter(|&it| it >= 0);
        start = start.saturating_add(increment.unwrap_or(cycles));
    }
    latency
}
