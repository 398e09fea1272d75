//! Scheduling models, and the reads and writes that instructions have in each.

mod accesses;
mod cache;
mod codes;
mod coverage;
mod instregex;
mod instructions;
mod models;
mod name_trie;
mod overrides;
pub(crate) mod rules;
mod timing;

use std::sync::Arc;

use records::{Field, Finding, Record, grouped, kind};
use rustc_hash::FxHashMap;

use self::accesses::{AccessKind, AccessReader, AccessRef, Accesses};
pub(super) use self::cache::SchedulingCache;
pub use self::codes::SchedulingCode;
pub use self::instregex::instregex_matches;
use self::instructions::{SchedClass, SchedInstruction};
use self::models::{MachineModel, MachineModels, ModelId, Owner};
use self::overrides::{Override, Overrides};
pub use self::timing::{
    Case, ProcessorModel, Reservation, Resolution, Resolver, Timing, Timings, Usage, stage_latency,
};
use super::Target;
// Most scheduling classes declare this field, and a field is looked up by its name alone.
use crate::td::InstRW::SchedModel;
use crate::td::ItinRW::{MatchedItinClasses, OperandReadWrites};
use crate::{Checked, error_free, required, required_records, td};

/// The scheduling records of a target, read for all of its models.
pub struct Schedule<'w> {
    models: Arc<MachineModels<'w>>,
    /// The reads and writes that are in use.
    accesses: Accesses<'w>,
    instructions: Vec<SchedInstruction<'w>>,
    classes: Vec<SchedClass<'w>>,
    pub overrides: Overrides<'w>,
    /// In the order of their names.
    mappings: Vec<ItinMapping<'w>>,
    /// Why some records are left out of the above.
    errors: Vec<Finding>,
}

/// An `ItinRW`.
struct ItinMapping<'w> {
    record: Record<'w>,
    owner: Owner,
    itineraries: Vec<Record<'w>>,
    accesses: Vec<AccessRef>,
}

impl<'w> Schedule<'w> {
    /// `None` if the headers have no scheduling classes.
    pub fn new(target: &Target<'w>) -> Option<Schedule<'w>> {
        let records = target.records;
        let models = cache::models(target)?.clone();
        let errors = FieldErrors(models.errors.clone());
        let mut reader = AccessReader { models: &models, errors, all: Accesses::default() };
        let (instructions, classes) = instructions::read(records, &mut reader);
        let overrides = Overrides::new(target, &instructions, classes.len(), &mut reader);
        let mappings = records.derived_from(td::ItinRW).into_iter().map(|record| ItinMapping {
            record,
            owner: models.owner(record),
            itineraries: reader.errors.records(record, MatchedItinClasses).unwrap_or_default(),
            accesses: reader.list(record, OperandReadWrites).unwrap_or_default(),
        });
        let mappings = mappings.collect();
        let (accesses, errors) = reader.finish(records);
        Some(Schedule { models, accesses, instructions, classes, overrides, mappings, errors })
    }
}

/// Reads required fields, and keeps a finding for each that is unset.
#[derive(Default)]
struct FieldErrors(Vec<Finding>);

impl FieldErrors {
    fn records<'w>(&mut self, of: Record<'w>, field: Field<kind::list>) -> Option<Vec<Record<'w>>> {
        let code = SchedulingCode::UnsetSchedulingField;
        self.keep(error_free(of).and_then(|of| required_records(of, field, code)))
    }

    fn record<'w>(&mut self, of: Record<'w>, field: Field<kind::record>) -> Option<Record<'w>> {
        let code = SchedulingCode::UnsetSchedulingField;
        self.keep(error_free(of).and_then(|of| error_free(required(of, field, code)?)))
    }

    fn keep<T>(&mut self, checked: Checked<T>) -> Option<T> {
        checked.map_err(|error| self.0.extend(error.into_finding())).ok()
    }
}

type ByRecord<'w> = FxHashMap<Option<Record<'w>>, Vec<Record<'w>>>;

fn by_field(records: Vec<Record<'_>>, field: Field<kind::record>) -> ByRecord<'_> {
    grouped(records, |record| record.get(field)).into_iter().collect()
}
