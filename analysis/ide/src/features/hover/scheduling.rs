//! How long an instruction takes in each model.

use backends::llvm::Target;
use backends::llvm::scheduling::{Cost, Timing, Usage};
use backends::td;
use backends::td::InstrItinData::{OperandCycles, Stages};
use backends::td::Instruction::{Itinerary, SchedRW};
use records::{Record, grouped};
use rustc_hash::FxHashSet;

use super::renderer::{Renderer, code_list};
use crate::render::code_span;

const MAX_LINES: usize = 32;
const MAX_NAMES: usize = 8;

/// Models that say the same share a line.
pub(super) fn text<'w>(
    renderer: &Renderer<'w>,
    target: &Target<'w>,
    instruction: Record<'w>,
) -> String {
    let itinerary = instruction.get(Itinerary).filter(|it| it.name() != "NoItinerary");
    let own = code_list(instruction.records(SchedRW).chain(itinerary), MAX_NAMES);
    let timings = Timing::all(target, instruction);
    if own.is_empty() && timings.is_empty() {
        return String::new();
    }
    let described = timings.iter().map(|timing| (timing.model, timing_text(renderer, timing)));
    let groups = grouped(described, |(_, text)| text.clone());
    let mut lines = vec![format!("**Scheduling** {own}").trim_end().to_owned()];
    lines.extend(groups.iter().take(MAX_LINES).map(|(text, group)| {
        format!("- {}: {text}", code_list(group.iter().map(|(model, _)| model), MAX_NAMES))
    }));
    if groups.len() > MAX_LINES {
        lines.push(format!("- and {} more", groups.len() - MAX_LINES));
    }
    lines.join("\n")
}

fn timing_text(renderer: &Renderer<'_>, timing: &Timing<'_>) -> String {
    let text = match &timing.usage {
        Usage::Unsupported => return "not supported".to_owned(),
        Usage::Itinerary(entry) => itinerary_text(*entry),
        Usage::Costs(costs) => {
            let mut texts: Vec<_> = costs.iter().take(MAX_NAMES).map(cost_text).collect();
            texts.dedup();
            texts.join("; ")
        }
    };
    match timing.overridden_by.and_then(|it| renderer.view.outermost_site(it.id())) {
        Some(site) => format!("{text} (overridden at {})", renderer.link(site)),
        None => text,
    }
}

fn cost_text(cost: &Cost<'_>) -> String {
    let latency = match cost.latency {
        (least, most) if least == most => format!("latency {least}"),
        (least, most) => format!("latency {least} to {most}"),
    };
    match cost.resources[..] {
        [] => latency,
        _ => format!("{latency} on {}", code_list(&cost.resources, MAX_NAMES)),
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
