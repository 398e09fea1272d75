//! What each instruction says about its own scheduling, whatever the model.

use records::{ClassName, Record, Records};
use rustc_hash::FxHashMap;

use super::{AccessReader, AccessRef};
use crate::td;
use crate::td::Instruction::{Itinerary, SchedRW, hasNoSchedulingInfo};

/// These only replace the operands of a standard instruction.
const SPECIALIZED: ClassName<'_> = td::TargetSpecializedStandardPseudoInstruction;

pub(super) struct SchedInstruction<'w> {
    pub(super) record: Record<'w>,
    /// An index into the scheduling classes.
    pub(super) class: usize,
    /// It has a `SchedRW`, if only an empty one.
    pub(super) has_list: bool,
    /// No model needs to cover it: it has `hasNoSchedulingInfo`, or an error.
    pub(super) is_exempt: bool,
}

/// A scheduling class: an itinerary class and a `SchedRW` list. Many instructions share one.
pub(super) struct SchedClass<'w> {
    /// It may be `NoItinerary`.
    pub(super) itinerary: Option<Record<'w>>,
    pub(super) has_itinerary: bool,
    /// As the first such instruction writes them.
    pub(super) accesses: Vec<AccessRef>,
    pub(super) has_write: bool,
}

/// The instructions that a model can schedule.
pub(super) fn scheduled(records: Records<'_>) -> Vec<Record<'_>> {
    let mut instructions = records.derived_unordered(td::Instruction);
    if let Some(class) = records.class(SPECIALIZED) {
        instructions.retain(|record| !record.derives_from(class));
    }
    instructions
}

pub(super) fn is_scheduled(record: Record<'_>) -> bool {
    record.is_a(td::Instruction) && !record.is_a(SPECIALIZED)
}

/// The first class is the empty one, whether or not an instruction has it.
pub(super) fn read<'w>(
    records: Records<'w>,
    reader: &mut AccessReader<'_, 'w>,
) -> (Vec<SchedInstruction<'w>>, Vec<SchedClass<'w>>) {
    let no_itinerary = records.def("NoItinerary");
    let (mut classes, mut by_accesses) = (Vec::new(), FxHashMap::default());
    let mut intern = |itinerary, accesses: Vec<AccessRef>, reader: &AccessReader<'_, 'w>| {
        // Reads and writes are counted apart, so it does not matter how they interleave.
        let mut ids: Vec<_> = accesses.iter().map(|reference| reference.access).collect();
        ids.sort_by_key(|&id| reader.all[id].is_write);
        *by_accesses.entry((itinerary, ids)).or_insert_with(|| {
            let has_itinerary = itinerary != no_itinerary;
            let has_write = reader.all.has_write(&accesses);
            classes.push(SchedClass { itinerary, has_itinerary, accesses, has_write });
            classes.len() - 1
        })
    };
    intern(no_itinerary, Vec::new(), reader);

    let mut by_values = FxHashMap::default();
    let instructions = scheduled(records).into_iter().map(|record| {
        let values = (record.value_id(Itinerary), record.value_id(SchedRW));
        let read = || {
            let has_list = record.value(SchedRW).is_some_and(|list| !list.is_unset());
            let accesses = if has_list { reader.list(record, SchedRW)? } else { Vec::new() };
            Some((intern(Some(record.get(Itinerary)?), accesses, reader), has_list))
        };
        let found =
            if record.is_broken() { None } else { *by_values.entry(values).or_insert_with(read) };
        let (class, has_list) = found.unwrap_or_default();
        let is_exempt = found.is_none() || record.get(hasNoSchedulingInfo) != Some(false);
        SchedInstruction { record, class, has_list, is_exempt }
    });
    (instructions.collect(), classes)
}
