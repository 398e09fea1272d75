//! What each instruction says about its own scheduling, whatever the model.

use records::{Record, Records};
use rustc_hash::FxHashMap;

use super::Mention;
use super::accesses::Reader;

pub struct InstructionFacts<'w> {
    pub record: Record<'w>,
    /// An index into the signatures.
    pub signature: usize,
    /// It has a `SchedRW`, if only an empty one.
    pub has_list: bool,
    /// No model need know it, or it is faulty.
    pub is_exempt: bool,
}

/// An itinerary class and a `SchedRW` list. Many instructions share one.
pub struct Signature<'w> {
    /// `NoItinerary` is one too.
    pub itinerary: Option<Record<'w>>,
    pub has_itinerary: bool,
    /// As the first such instruction writes them.
    pub accesses: Vec<Mention>,
    pub has_write: bool,
}

/// The first signature is the empty one, whether or not an instruction has it.
pub(super) fn read<'w>(
    records: Records<'w>,
    reader: &mut Reader<'_, 'w>,
) -> (Vec<InstructionFacts<'w>>, Vec<Signature<'w>>) {
    let no_itinerary = records.def("NoItinerary");
    let (mut signatures, mut by_meaning) = (Vec::new(), FxHashMap::default());
    let mut intern = |itinerary, accesses: Vec<Mention>, reader: &Reader<'_, 'w>| {
        // Reads and writes are counted apart, so it does not matter how they interleave.
        let mut ids: Vec<_> = accesses.iter().map(|mention| mention.access).collect();
        ids.sort_by_key(|&id| reader.all[id].is_write);
        *by_meaning.entry((itinerary, ids)).or_insert_with(|| {
            let has_itinerary = itinerary != no_itinerary;
            let has_write = reader.all.has_write(&accesses);
            signatures.push(Signature { itinerary, has_itinerary, accesses, has_write });
            signatures.len() - 1
        })
    };
    intern(no_itinerary, Vec::new(), reader);

    // These only replace the operands of a standard instruction.
    let stand_in = records.class("TargetSpecializedStandardPseudoInstruction");
    let mut instructions = records.derived_unordered("Instruction");
    instructions.retain(|record| !stand_in.is_some_and(|class| record.derives_from(class)));

    let mut by_spelling = FxHashMap::default();
    let facts = instructions.into_iter().map(|record| {
        let spelling = (record.value_id("Itinerary"), record.value_id("SchedRW"));
        let mut read = || {
            let has_list = record.value("SchedRW").is_some_and(|list| !list.is_unset());
            let accesses = if has_list { reader.list(record, "SchedRW")? } else { Vec::new() };
            Some((intern(Some(record.record("Itinerary")?), accesses, reader), has_list))
        };
        let known = match record.is_broken() {
            true => None,
            false => *by_spelling.entry(spelling).or_insert_with(&mut read),
        };
        let (signature, has_list) = known.unwrap_or_default();
        let is_exempt = known.is_none() || record.flag("hasNoSchedulingInfo") != Some(false);
        InstructionFacts { record, signature, has_list, is_exempt }
    });
    (facts.collect(), signatures)
}
