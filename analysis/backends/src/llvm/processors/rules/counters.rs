//! The performance counters of a processor.

use records::{Finding, Record};

use crate::llvm::processors::ProcessorCode::InvalidCounter;
use crate::llvm::standalone::rules::listed;
use crate::schema::llvm::counters::PfmCounter::{Counter, EventSelect, UMask};
use crate::schema::llvm::counters::PfmIssueCounter::ResourceName;
use crate::schema::llvm::counters::ProcPfmCounters::*;
use crate::{Context, repeats};

pub(super) fn check<'w>(_: &Context<'w>, counters: Record<'w>) -> Vec<Finding> {
    let (issue, validation) =
        (listed(counters, IssueCounters), listed(counters, ValidationCounters));
    let names = issue.iter().chain(&validation).map(|it| (it, Counter));
    let names = names.chain(issue.iter().map(|it| (it, ResourceName)));
    let empty = names.filter(|((counter, _), field)| counter.get(*field) == Some(""));
    let empty = empty.map(|((_, place), field)| {
        let message = format!("the `{}` of this counter cannot be empty", field.name());
        Finding::new(InvalidCounter, place.clone(), message)
    });

    let twice =
        repeats(&issue, |(counter, _)| counter.get(ResourceName).filter(|it| !it.is_empty()));
    let twice = twice.map(|((_, first), (counter, second))| {
        let resource = counter.get(ResourceName).unwrap_or_default();
        let message = format!("`{counters}` already has an issue counter for `{resource}`");
        Finding::new(InvalidCounter, second.clone(), message)
            .with_note(first.clone(), "it is listed here")
    });

    let raw = [CycleCounter, UopsCounter].map(|field| oversized_event(counters.get(field)?));
    empty.chain(twice).chain(raw.into_iter().flatten()).collect()
}

/// A raw counter gives its event by number.
fn oversized_event(counter: Record<'_>) -> Option<Finding> {
    counter.get(EventSelect).filter(|&event| event != -1)?;
    [(EventSelect, 1_i64 << 15), (UMask, 1 << 7)].into_iter().find_map(|(field, end)| {
        let number = counter.get(field).filter(|it| !(-end..end).contains(it))?;
        let message =
            format!("`{}` must be from -{end} to {}, not {number}", field.name(), end - 1);
        Some(Finding::new(InvalidCounter, counter.place().field(field), message))
    })
}
