//! Scheduling models, and what instructions ask of them.

mod accesses;
mod codes;
mod instregex;
mod instructions;
mod models;
mod name_trie;
mod overrides;
pub(crate) mod rules;
mod timing;

use records::{Finding, Record};

pub use self::accesses::{AccessId, Accesses, Alias, Alternative, Form, Mention};
pub use self::codes::SchedulingCode;
pub use self::instructions::{InstructionFacts, Signature};
pub use self::models::{Model, ModelId, Models, Owner};
pub use self::overrides::{Override, Overrides};
pub use self::timing::{Cost, Timing, Usage};
use super::Target;
use crate::{Checked, error_free, required_records_str};

pub struct Schedule<'w> {
    pub models: Models<'w>,
    /// The reads and writes that anything uses.
    pub accesses: Accesses<'w>,
    pub instructions: Vec<InstructionFacts<'w>>,
    pub signatures: Vec<Signature<'w>>,
    pub overrides: Overrides<'w>,
    /// In the order of their names.
    pub mappings: Vec<Mapping<'w>>,
    /// Why some records are left out of the above.
    pub faults: Vec<Finding>,
}

/// An `ItinRW`.
pub struct Mapping<'w> {
    pub record: Record<'w>,
    pub owner: Owner,
    pub itineraries: Vec<Record<'w>>,
    pub accesses: Vec<Mention>,
}

impl<'w> Schedule<'w> {
    /// `None` if the headers know nothing of scheduling.
    pub fn new(target: &Target<'w>) -> Option<Schedule<'w>> {
        let records = target.records;
        let mut faults = Faults::default();
        let models = Models::new(records, &mut faults)?;
        let mut reader = accesses::Reader::new(&models, &mut faults);
        let (instructions, signatures) = instructions::read(records, &mut reader);
        let overrides = Overrides::new(target, &instructions, signatures.len(), &mut reader);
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
        self.keep(error_free(record).and_then(|record| required_records_str(record, field, code)))
    }

    fn record<'w>(&mut self, record: Record<'w>, field: &str) -> Option<Record<'w>> {
        let code = SchedulingCode::UnsetSchedulingField;
        let read = |record| crate::required_str(record, field, code, |value| value.as_record());
        self.keep(error_free(record).and_then(read).and_then(error_free))
    }
}
