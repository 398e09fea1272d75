//! How long an instruction takes on each processor, and what an `instregex` matches.

use backends::llvm::Target;
use backends::llvm::scheduling::{Case, ProcessorModel, Timing, Timings, Usage};
use backends::td;
use backends::td::InstrItinData::{OperandCycles, Stages};
use backends::td::Instruction::{Itinerary, SchedRW};
use records::wording::count;
use records::{Record, grouped};
use rustc_hash::FxHashSet;
use syntax::TextRange;

use super::renderer::{Renderer, code_list};
use crate::render::code_span;
use crate::render::timing::TOO_COMPLEX;
use crate::semantics::{Cursor, instregex};

const MAX_LINES: usize = 32;
const MAX_NAMES: usize = 8;
const MAX_MATCHES: usize = 100;

/// Models that say the same share a line.
pub(super) fn text<'w>(
    renderer: &Renderer<'w>,
    target: &Target<'w>,
    instruction: Record<'w>,
) -> String {
    let itinerary = instruction.get(Itinerary).filter(|it| it.name() != "NoItinerary");
    let own = code_list(instruction.records(SchedRW).chain(itinerary), MAX_NAMES);
    let (timings, mut models) =
        (Timings::of_one(target, instruction), ProcessorModel::all(target.records));
    models.retain(|model| model.record.given_name() != "NoSchedModel");
    let described = models.iter().filter_map(|model| {
        Some((model, timing_text(renderer, &timings.get(model, instruction))?))
    });
    let groups = grouped(described, |(_, text)| text.clone());
    if own.is_empty() && groups.is_empty() {
        return String::new();
    }
    let mut lines = vec![format!("**Scheduling** {own}").trim_end().to_owned()];
    lines.extend(groups.iter().take(MAX_LINES).map(|(text, group)| {
        let cpus = code_list(group.iter().flat_map(|(model, _)| model.cpus()), MAX_NAMES);
        let models = code_list(group.iter().map(|(model, _)| model.record), MAX_NAMES);
        format!("- {cpus} ({models}): {text}")
    }));
    if groups.len() > MAX_LINES {
        lines.push(format!("- and {} more", groups.len() - MAX_LINES));
    }
    lines.join("\n")
}

fn timing_text(renderer: &Renderer<'_>, timing: &Timing<'_>) -> Option<String> {
    let text = match &timing.usage {
        _ if timing.excluded_by.is_some() => return Some("not supported".to_owned()),
        Usage::Unsupported => return Some("not supported".to_owned()),
        Usage::Undescribed => return None,
        Usage::TooComplex => TOO_COMPLEX.to_owned(),
        Usage::Itinerary(entry) => itinerary_text(*entry),
        Usage::Cases(cases) => cases_text(cases),
    };
    Some(match timing.overridden_by.and_then(|it| renderer.view.outermost_site(it.id())) {
        Some(site) => format!("{text} (overridden at {})", renderer.link(site)),
        None => text,
    })
}

/// The latency of each result, as a range where variants differ, and all resources.
fn cases_text(cases: &[Case<'_>]) -> String {
    let cases = || cases.iter().filter(|it| it.is_supported());
    let by_operand = cases().flat_map(|it| it.latencies().into_iter().take(MAX_NAMES).enumerate());
    let ranges = grouped(by_operand, |&(operand, _)| operand).into_iter().map(|(_, all)| {
        let all = all.iter().map(|&(_, latency)| latency);
        match (all.clone().min().unwrap_or(0), all.max().unwrap_or(0)) {
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("{least} to {most}"),
        }
    });
    let latency = format!("latency {}", Vec::from_iter(ranges).join(" / "));
    let mut seen = FxHashSet::default();
    let resources = cases().flat_map(|it| it.reservations()).map(|it| it.resource);
    match code_list(resources.filter(|&it| seen.insert(it)), MAX_NAMES) {
        resources if resources.is_empty() => latency,
        resources => format!("{latency} on {resources}"),
    }
}

fn itinerary_text(entry: Record<'_>) -> String {
    let mut seen = FxHashSet::default();
    let units = entry.records(Stages).flat_map(|stage| stage.records(td::InstrStage::Units));
    let mut text = match code_list(units.filter(|&unit| seen.insert(unit)), MAX_NAMES) {
        units if units.is_empty() => "no stages".to_owned(),
        units => format!("stages on {units}"),
    };
    if let Some(cycles) = entry.value(OperandCycles)
        && cycles.as_list().is_some_and(|list| !list.is_empty())
    {
        text += &format!(", operand cycles {}", code_span(&cycles.to_string()));
    }
    text
}

pub(super) fn instregex_text(cursor: &Cursor<'_>) -> Option<(String, TextRange)> {
    let found = instregex::at(cursor)?;
    let names = cursor.read(|view| {
        code_list(found.instructions.iter().map(|&id| view.records().record(id)), MAX_MATCHES)
    });
    let text = match found.instructions.len() {
        0 => "It matches no instruction.".to_owned(),
        number => format!("It matches {}: {names}", count(number, "instruction")),
    };
    Some((text, found.range))
}
