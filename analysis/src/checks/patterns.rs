//! Selection patterns and their fragments: the rules of `-gen-instr-info` and `-gen-dag-isel`.

mod flags;
mod repeats;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

use super::{Context, fragments};
use crate::diagnostics::codes::PatternCode;
use crate::diagnostics::{Family, Finding};
use crate::target::Backend;
use crate::target::patterns::Selection;

/// How many further records a finding about many links to.
const MOST_NOTES: usize = 5;

/// Findings of both families, as a fragment's predicate counts only if a pattern uses it.
pub(super) fn check(cx: &Context<'_, '_>) -> Vec<Finding> {
    let mut findings = cx.once(check_both);
    findings.retain(|finding| cx.request.families.contains(&finding.code.family()));
    findings
}

fn check_both(cx: &Context<'_, '_>) -> Vec<Finding> {
    if !cx.target.runs(Backend::InstrInfo) && !cx.target.runs(Backend::DagIsel) {
        return Vec::new();
    }
    let Some(selection) = Selection::new(cx.target, cx.request.check_cancelled) else {
        return vec![too_many_types(cx)];
    };
    let members = |class| cx.records.member_ids(class);
    // In the order in which flags are inferred.
    let records =
        [selection.selecting_instructions(), members("Pattern"), members("OperandWithDefaultOps")];
    let verdicts = selection.each(cx.memos, &records.concat(), |it, record| it.judge(record));
    let definitions = [members("SDNode"), members("ComplexPattern")].concat();
    let faults = selection.each(cx.memos, &definitions, |it, record| {
        it.definition_fault(record).cloned().map(Box::new)
    });
    let fragments = fragments::judge_all(cx, &selection);

    let mut findings: Vec<_> = faults.into_iter().flatten().map(|it| (**it).clone()).collect();
    findings.extend(fragments.iter().filter_map(|fragment| fragment.fault.as_deref().cloned()));
    findings.extend(repeats::findings(&verdicts));
    findings.extend(flags::check(cx, &verdicts));
    findings.extend(fragments::check(&fragments, &verdicts));

    // Each user of a faulty definition may have reported it.
    let mut seen = FxHashSet::default();
    findings.retain(|finding| seen.insert((finding.code, finding.place.clone())));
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
