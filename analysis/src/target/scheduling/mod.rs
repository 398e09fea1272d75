//! Scheduling models, and what instructions ask of them.

mod accesses;
mod instregex;
mod instructions;
mod models;
mod name_trie;
mod overrides;
mod timing;

pub(crate) use self::accesses::{AccessId, Accesses, Alias, Alternative, Form, Mention};
pub(crate) use self::instructions::{InstructionFacts, Signature};
pub(crate) use self::models::{Model, ModelId, Models, Owner};
pub(crate) use self::overrides::{Override, Overrides};
pub(crate) use self::timing::{Cost, Timing, Usage};
use super::{Checked, Target, required_records, sound};
use crate::diagnostics::Finding;
use crate::diagnostics::codes::SchedulingCode;
use crate::records::Record;

pub(crate) struct Schedule<'w> {
    pub(crate) models: Models<'w>,
    /// The reads and writes that anything uses.
    pub(crate) accesses: Accesses<'w>,
    pub(crate) instructions: Vec<InstructionFacts<'w>>,
    pub(crate) signatures: Vec<Signature<'w>>,
    pub(crate) overrides: Overrides<'w>,
    /// In the order of their names.
    pub(crate) mappings: Vec<Mapping<'w>>,
    /// Why some records are left out of the above.
    pub(crate) faults: Vec<Finding>,
}

/// An `ItinRW`.
pub(crate) struct Mapping<'w> {
    pub(crate) record: Record<'w>,
    pub(crate) owner: Owner,
    pub(crate) itineraries: Vec<Record<'w>>,
    pub(crate) accesses: Vec<Mention>,
}

impl<'w> Schedule<'w> {
    /// `None` if the headers know nothing of scheduling.
    pub(crate) fn new(
        target: &Target<'w>,
        check_cancelled: &(dyn Fn() + Sync),
    ) -> Option<Schedule<'w>> {
        let records = target.records();
        let mut faults = Faults::default();
        let models = Models::new(records, &mut faults)?;
        let mut reader = accesses::Reader::new(&models, &mut faults);
        let (instructions, signatures) = instructions::read(records, &mut reader);
        let overrides =
            Overrides::new(target, &instructions, signatures.len(), &mut reader, check_cancelled);
        let mappings = records.derived_from("ItinRW").into_iter().map(|record| Mapping {
            record,
            owner: models.owner(record),
            itineraries: reader.faults.records(record, "MatchedItinClasses").unwrap_or_default(),
            accesses: reader.list(record, "OperandReadWrites").unwrap_or_default(),
        });
        let mappings = mappings.collect();
        let accesses = reader.finish(records);
        let faults = faults.0;
        Some(Schedule { models, accesses, instructions, signatures, overrides, mappings, faults })
    }
}

#[derive(Default)]
struct Faults(Vec<Finding>);

impl Faults {
    fn keep<T>(&mut self, checked: Checked<T>) -> Option<T> {
        checked.map_err(|fault| self.0.extend(fault.into_finding())).ok()
    }

    fn records<'w>(&mut self, record: Record<'w>, field: &str) -> Option<Vec<Record<'w>>> {
        let code = SchedulingCode::UnsetSchedulingField;
        self.keep(sound(record).and_then(|record| required_records(record, field, code)))
    }

    fn record<'w>(&mut self, record: Record<'w>, field: &str) -> Option<Record<'w>> {
        let code = SchedulingCode::UnsetSchedulingField;
        let read = |record| super::fault::required(record, field, code, |value| value.as_record());
        self.keep(sound(record).and_then(read).and_then(sound))
    }
}
