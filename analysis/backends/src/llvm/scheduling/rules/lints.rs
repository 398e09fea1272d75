//! Scheduling information that builds, and says less than it seems to.
//!
//! A complete model rejects some of these mistakes, and other errors leave lists unread. So any
//! error in scheduling silences them.

use records::{Finding, Record, wording};

use super::errors;
use crate::llvm::Target;
use crate::llvm::scheduling::codes::SchedulingLint::*;
use crate::llvm::scheduling::{AccessRef, Override, Schedule};
use crate::td::InstRW::{Instrs, OperandReadWrites};
use crate::td::Instruction::{Itinerary, SchedRW, hasNoSchedulingInfo};
use crate::td::SchedVariant::Variadic;
use crate::{Model, repeats, td, unless_any_error};

pub(super) fn without_writes(target: &Target<'_>) -> Vec<Finding> {
    let found = target.each(&target.records.member_ids(td::Instruction), |target, record| {
        let writes = count_writes(record).filter(|&it| it == 0)?;
        let output = first_without_write(target, record, writes)?;
        let message = format!(
            "the `Sched` list of `{record}` has only reads, so `${output}` has no latency and the \
             instruction uses no unit; add a `SchedWrite`"
        );
        Some(Box::new(Finding::new(SchedWithoutWrite, record.place().field(SchedRW), message)))
    });
    unless_any_error(
        || errors(target),
        found.into_iter().filter_map(|it| it.as_deref().cloned()).collect(),
    )
}

pub(super) fn too_few_writes(target: &Target<'_>) -> Vec<Finding> {
    let found = target.each(&target.records.member_ids(td::Instruction), |target, record| {
        let writes = count_writes(record).filter(|&it| it > 0)?;
        let output = first_without_write(target, record, writes)?;
        let message = format!(
            "the `Sched` list of `{record}` has only {}, so `${output}` has no latency; give each \
             output a `SchedWrite`",
            wording::count(writes, "write"),
        );
        Some(Box::new(Finding::new(TooFewWrites, record.place().field(SchedRW), message)))
    });
    unless_any_error(
        || errors(target),
        found.into_iter().filter_map(|it| it.as_deref().cloned()).collect(),
    )
}

/// `None` if the list is empty, or a variant may stand for any number of writes.
fn count_writes(instruction: Record<'_>) -> Option<usize> {
    instruction.get(SchedRW).filter(|list| !list.is_empty())?;
    let count = |count, access: Record<'_>| {
        let is_known = !access.is_broken() && access.get(Variadic) != Some(true);
        is_known.then(|| count + usize::from(access.is_a(td::SchedWrite)))
    };
    instruction.records(SchedRW).try_fold(0, count)
}

/// The name of an output, unless an itinerary or nothing at all is to schedule the instruction.
fn first_without_write<'w>(
    target: &Target<'w>,
    record: Record<'w>,
    writes: usize,
) -> Option<&'w str> {
    let output = target.instructions().get(record)?.outputs().get(writes)?;
    let has_itinerary = writes == 0 && record.get(Itinerary)?.given_name() != "NoItinerary";
    (!has_itinerary && !record.get(hasNoSchedulingInfo)?).then_some(output.name)
}

pub(super) fn needless_overrides(target: &Target<'_>) -> Vec<Finding> {
    let Some(schedule) = Schedule::new(target) else { return Vec::new() };
    let overrides = schedule.overrides.all.iter().filter(|it| !it.record.is_broken());
    let findings =
        overrides.filter_map(|it| needless(&schedule, it).or_else(|| listed_twice(it.record)));
    let mut findings = Vec::from_iter(findings);
    // A lost instruction may be the one that an `instregex` is there for.
    findings.retain(|_| target.records.is_complete());
    unless_any_error(|| errors(target), findings)
}

fn needless(schedule: &Schedule<'_>, it: &Override<'_>) -> Option<Finding> {
    // It does not matter how reads and writes interleave.
    let sorted = |accesses: &[AccessRef]| {
        let mut ids = Vec::from_iter(accesses.iter().map(|reference| reference.access));
        ids.sort_by_key(|&id| schedule.accesses[id].is_write);
        ids
    };
    let own =
        |&index: &usize| sorted(&schedule.classes[schedule.instructions[index].class].accesses);
    let given = sorted(&it.accesses);
    let message = if !schedule.accesses.has_write(&it.accesses) {
        "this `InstRW` has no write, so it gives its instructions no latency and no unit"
    } else if !it.claimed.is_empty() && it.claimed.iter().map(own).all(|list| list == given) {
        "this `InstRW` repeats the `Sched` list of each instruction that it covers; remove it"
    } else {
        return None;
    };
    Some(Finding::new(NeedlessInstrw, it.record.place().field(OperandReadWrites), message))
}

fn listed_twice(record: Record<'_>) -> Option<Finding> {
    let set = record.get(Instrs)?;
    set.operator().as_record().filter(|it| it.given_name() == "instrs")?;
    let names = set.arguments().map(|argument| argument.value.as_record()).enumerate();
    let ((first, _), (second, name)) = repeats(names, |it| it.1).next()?;
    let place = |position| record.place().field(Instrs).argument(position);
    let message = format!("this `InstRW` lists `{}` twice; was another instruction meant?", name?);
    Some(
        Finding::new(NeedlessInstrw, place(second), message)
            .with_note(place(first), "the first is here"),
    )
}
