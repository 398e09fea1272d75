//! The functional units that the stages of an itinerary use.

use records::{Finding, Record, RecordId};
use rustc_hash::FxHashSet;

use crate::llvm::processors::ProcessorCode::UnlistedFunctionalUnit;
use crate::td::InstrItinData::{Stages, TheClass};
use crate::td::InstrStage::Units;
use crate::td::ProcessorItineraries::{FU, IID};
use crate::{Context, Model, td};

pub(super) fn unlisted<'w>(cx: &Context<'w>, itineraries: Record<'w>) -> Vec<Finding> {
    let Some(units) = itineraries.get(FU) else { return Vec::new() };
    let mut known: FxHashSet<_> = units.iter().filter_map(|it| it.as_record()).collect();
    let is_used =
        |record: Record<'_>| cx.once_with(&(), |cx, ()| in_use(cx)).contains(&record.id());
    let mut findings = Vec::new();
    for entry in itineraries.records(IID) {
        for stage in entry.records(Stages) {
            let Some(unit) = stage.records(Units).find(|it| !known.contains(it)) else { continue };
            if is_used(itineraries) && entry.get(TheClass).is_some_and(is_used) {
                let message = format!(
                    "a stage uses `{unit}`, which is not among these units, so the generated C++ \
                     does not compile"
                );
                let place = itineraries.place().field(FU);
                let finding = Finding::new(UnlistedFunctionalUnit, place, message);
                findings.push(finding.with_note(stage.place().field(Units), "the stage's units"));
                known.insert(unit);
            }
        }
    }
    findings
}

/// The itineraries of all processors, and the itinerary classes of all instructions.
fn in_use(cx: &Context<'_>) -> FxHashSet<RecordId> {
    let processors = cx.records.derived_unordered(td::Processor).into_iter();
    let itineraries = processors.flat_map(|processor| {
        let model = processor.get(td::Processor::SchedModel);
        let of_model = model.and_then(|it| it.get(td::SchedMachineModel::Itineraries));
        [processor.get(td::Processor::ProcItin), of_model]
    });
    let instructions = cx.records.derived_unordered(td::Instruction).into_iter();
    let classes = instructions.map(|it| it.get(td::Instruction::Itinerary));
    itineraries.chain(classes).flatten().map(Record::id).collect()
}
