//! Selection patterns and their fragments: the rules of `-gen-instr-info` and `-gen-dag-isel`.

mod flags;
mod repeats;
#[cfg(test)]
mod tests;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Context, fragments};
use crate::diagnostics::codes::PatternCode;
use crate::diagnostics::{Family, Finding};
use crate::target::Backend;
use crate::target::patterns::{Selection, Verdict};

/// How many further records a finding about many links to.
const MOST_NOTES: usize = 5;

/// Findings of both families, as a fragment's predicate counts only if a pattern uses it.
pub(super) fn check(cx: &Context<'_, '_>) -> Vec<Finding> {
    if !cx.target.runs(Backend::InstrInfo) && !cx.target.runs(Backend::DagIsel) {
        return Vec::new();
    }
    let Some(selection) = Selection::new(cx.target, &|| cx.check_cancelled()) else {
        return vec![too_many_types(cx)];
    };
    let mut records = selection.patterns();
    records.extend(cx.sound_records("OperandWithDefaultOps"));
    let judge = |&record| {
        cx.check_cancelled();
        selection.judge(record)
    };
    let mut verdicts: Vec<_> = records.par_iter().map(judge).collect();
    silence_users_of_faulty_instructions(&mut verdicts);

    let definitions = [cx.sound_records("SDNode"), cx.sound_records("ComplexPattern")].concat();
    let faults = definitions.into_iter().filter_map(|record| selection.definition_fault(record));
    let mut findings: Vec<_> = faults.chain(selection.fragment_faults()).cloned().collect();
    findings.extend(repeats::findings(&verdicts));
    findings.extend(flags::check(cx, &verdicts));
    findings.extend(fragments::check(cx, &selection, &verdicts));

    // Each user of a faulty definition may have reported it.
    let mut seen = FxHashSet::default();
    findings.retain(|finding| seen.insert((finding.code, finding.place.clone())));
    findings.retain(|finding| cx.request.families.contains(&finding.code.family()));
    findings
}

pub(super) fn check_fragments_alone(cx: &Context<'_, '_>) -> Vec<Finding> {
    if cx.request.families.contains(&Family::Patterns) { Vec::new() } else { check(cx) }
}

fn too_many_types(cx: &Context<'_, '_>) -> Finding {
    let (types, most) = (cx.target.types(), Selection::MOST_TYPES);
    let message = format!(
        "`{}` has {} value types, which is past tablegen-analyzer's limit of {most}, so its \
         patterns and fragments are not checked",
        cx.target.record().label(),
        types.len(),
    );
    Finding::new(PatternCode::ValueTypeLimit, cx.target.record().place(), message)
}

/// If an instruction's pattern disagrees with its operands, either may be what is wrong.
fn silence_users_of_faulty_instructions(verdicts: &mut [Verdict]) {
    let faulty: FxHashSet<_> =
        verdicts.iter().filter(|verdict| !verdict.is_sound).map(|it| it.record).collect();
    for verdict in verdicts.iter_mut().filter(|verdict| verdict.finding.is_some()) {
        if verdict.mentions.iter().any(|&used| used != verdict.record && faulty.contains(&used)) {
            verdict.finding = None;
        }
    }
}
