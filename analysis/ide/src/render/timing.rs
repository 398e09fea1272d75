//! An instruction's timing in plain words, for `explain --cpu` and `list --cpu`.

use backends::llvm::scheduling::{Case, Reservation, Timing, Usage, stage_latency};
use backends::td::{self, InstrItinData, InstrStage};
use records::Record;

use super::{label, one_line};

const MAX_PREDICATE_LENGTH: usize = 60;

/// One line for each case.
pub(crate) fn lines(timing: &Timing<'_>) -> Vec<String> {
    let mut lines = match &timing.usage {
        Usage::Cases(cases) => cases.iter().map(|it| conditional(it, cases.len())).collect(),
        Usage::Itinerary(entry) => vec![itinerary(*entry)],
        Usage::Unsupported => return vec!["not supported".to_owned()],
        Usage::Undescribed if timing.excluded_by.is_some() => Vec::new(),
        Usage::Undescribed => vec!["not described".to_owned()],
        Usage::TooComplex => vec![TOO_COMPLEX.to_owned()],
    };
    if let Some(predicate) = timing.excluded_by {
        lines.insert(0, format!("not supported, as it needs {}", label(predicate)));
    }
    lines
}

pub(crate) const TOO_COMPLEX: &str = "its writes form a cycle, or expand past the limit";

fn conditional(it: &Case<'_>, cases: usize) -> String {
    let conditions = Vec::from_iter(it.conditions.iter().copied().map(predicate));
    match conditions[..] {
        [] if cases == 1 => case(it),
        [] => format!("otherwise: {}", case(it)),
        _ => format!("if {}: {}", conditions.join(" and "), case(it)),
    }
}

/// `latency 4, 2 micro-ops, ALU for 1 cycle`. The latencies of several results read `1/4`.
pub(crate) fn case(case: &Case<'_>) -> String {
    if !case.is_supported() {
        return "not supported".to_owned();
    }
    let latencies = Vec::from_iter(case.latencies().iter().map(i64::to_string));
    let latency = (!latencies.is_empty()).then(|| format!("latency {}", latencies.join("/")));
    let mut parts = Vec::from_iter(latency);
    parts.push(amount(case.micro_ops(), "micro-op"));
    parts.extend(case.reservations().iter().map(reservation));
    parts.join(", ")
}

fn reservation(&Reservation { resource, acquire, release }: &Reservation<'_>) -> String {
    let cycles = amount(release.saturating_sub(acquire), "cycle");
    let start = if acquire == 0 { String::new() } else { format!(" from cycle {acquire}") };
    format!("{} for {cycles}{start}", label(resource))
}

fn itinerary(entry: Record<'_>) -> String {
    let mut parts = vec![format!("stage latency {}", stage_latency(entry))];
    parts.push(match entry.get(InstrItinData::NumMicroOps) {
        Some(number @ 0..) => amount(number, "micro-op"),
        _ => "micro-ops decided in C++".to_owned(),
    });
    parts.extend(entry.records(InstrItinData::Stages).map(|stage| {
        let units = Vec::from_iter(stage.records(InstrStage::Units).map(label)).join(" or ");
        format!("{units} for {}", amount(stage.get(InstrStage::Cycles).unwrap_or(0), "cycle"))
    }));
    let cycles = entry.value(InstrItinData::OperandCycles);
    let cycles = cycles.filter(|it| it.as_list().is_some_and(|list| !list.is_empty()));
    parts.extend(cycles.map(|it| format!("operand cycles {it}")));
    parts.join(", ")
}

/// Its name, or else its code or its test.
pub(crate) fn predicate(predicate: Record<'_>) -> String {
    match (predicate.is_anonymous(), predicate.get(td::SchedPredicate::Predicate)) {
        (true, Some(code)) => one_line(code.trim(), MAX_PREDICATE_LENGTH),
        (true, None) => label(predicate.get(td::MCSchedPredicate::Pred).unwrap_or(predicate)),
        (false, _) => label(predicate),
    }
}

pub(crate) fn amount(number: i64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
