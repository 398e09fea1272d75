//! Itineraries, and their mappings to reads and writes. Only the classes in use are checked.

use records::{Finding, Record, grouped};
use rustc_hash::FxHashSet;

use super::{ScheduleContext, elements, unset};
use crate::llvm::scheduling::SchedModel;
use crate::llvm::scheduling::SchedulingCode::*;
use crate::td::InstrItinData::TheClass;
use crate::td::ItinRW::MatchedItinClasses;
use crate::td::ProcessorItineraries::IID;
use crate::{Generator, fields, repeats, td};

pub(super) fn check(cx: &ScheduleContext<'_>) -> Vec<Finding> {
    let used: FxHashSet<_> = cx.schedule.classes.iter().filter_map(|it| it.itinerary).collect();
    let mut findings = mapped_twice(cx, &used);
    let tables = cx.schedule.models.iter().filter_map(|(_, model)| model.itineraries);
    let is_emitted = cx.runs(Generator::Subtarget);
    let mut seen = FxHashSet::default();
    for table in tables.filter(|&table| seen.insert(table)).collect::<Vec<_>>() {
        if is_emitted {
            findings.extend(unset(table, fields![td::ProcessorItineraries: FU]));
        }
        for (_, entry) in elements(table, IID).filter(|&(_, entry)| seen.insert(entry)) {
            findings.extend(unset(entry, &[TheClass.name()]));
            if is_emitted && entry.get(TheClass).is_some_and(|class| used.contains(&class)) {
                findings.extend(unset_in_entry(entry));
            }
        }
    }
    findings
}

fn unset_in_entry(entry: Record<'_>) -> Vec<Finding> {
    let fields = fields![td::InstrItinData: Stages, OperandCycles, Bypasses, NumMicroOps];
    let mut findings = unset(entry, fields);
    for (_, stage) in elements(entry, td::InstrItinData::Stages) {
        findings.extend(unset(stage, fields![td::InstrStage: Cycles, Units, TimeInc]));
    }
    findings
}

fn mapped_twice<'w>(cx: &ScheduleContext<'w>, used: &FxHashSet<Record<'w>>) -> Vec<Finding> {
    let entries = cx.schedule.mappings.iter().flat_map(|mapping| {
        let classes = mapping.itineraries.iter().copied().enumerate();
        classes.filter(|(_, class)| used.contains(class)).map(move |(at, it)| (mapping, at, it))
    });
    let twice = repeats(entries, |(mapping, _, class)| Some((mapping.owner.model()?, class)))
        .filter(|((first, ..), (second, ..))| first.record != second.record);
    let by_mapping = grouped(twice, |(_, (second, ..))| second.record).into_iter();
    let findings = by_mapping.filter_map(|(second, twice)| {
        let ((first, first_at, class), (_, at, _)) = twice[0];
        let place = |it: Record<'_>, at| it.place().field(MatchedItinClasses).element(at);
        let model = second.get(SchedModel)?;
        let message = format!("`{model}` already has an `ItinRW` for `{class}`; expected only one");
        let finding = Finding::new(DuplicateItinrw, place(second, at), message);
        Some(finding.with_note(place(first.record, first_at), "it is first mapped here"))
    });
    findings.collect()
}
