//! Checks each rule and fragment by itself, and then lets the combiners decide what is an error.

mod cpp;
mod groups;
mod inference;
mod matching;
mod rewrite;
mod structure;
#[cfg(test)]
mod tests;
mod typing;

use records::{AsCode, Dag, Finding, Place, Record, RecordId, Severity};
use rustc_hash::{FxHashMap, FxHashSet};

use super::codes::CombinerCode::*;
use super::fragment::Fragment;
use super::operand::arguments;
use super::report::Report;
use super::rule::{CombineRule, action_fields};
use crate::Generator::{GlobalIselCombiner, GlobalIselCombinerMatchTable};
use crate::llvm::{Target, TargetRule};
use crate::{Model, StepOption, distinct, release, td};

pub(crate) static RULES: &[TargetRule] = &[
    TargetRule::root(check)
        .enforced_by(&[GlobalIselCombiner])
        .only_if(release::COMBINE_RULES_HAVE_MIR_PATTERNS)
        .reports(CODES),
    TargetRule::root(check)
        .enforced_by(&[GlobalIselCombinerMatchTable])
        .only_if(release::COMBINE_PATTERNS_ONLY_NAME_OPERANDS)
        .reports(CODES),
];

#[rustfmt::skip]
const CODES: &[&dyn AsCode] = &[
    &InvalidCombiner, &UnsetCombineField, &MalformedCombineRule, &InvalidCombineRoot,
    &InvalidCombinePattern, &CombineOperandCount, &InvalidCombineOperand, &InvalidCombineType,
    &InvalidCombineFlags, &DuplicateCombineName, &UnknownCombineName, &UnreachableCombinePattern,
    &InvalidCombineRewrite, &InvalidCombineFragment, &TooManyPermutations, &CombineLimit,
    &UnfinishedCombineRule, &RepeatedCombineRule, &SuspiciousCombineCode, &UnmatchableCombineType,
];

fn check(target: &Target<'_>) -> Vec<Finding> {
    let (reached, mut findings) = target.once(groups::reached_rules);
    let mut uses = FxHashMap::<RecordId, Vec<&Place>>::default();
    let mut unreached = Vec::new();
    let rules = target.records.member_ids(td::GICombineRule);
    let checked =
        target.each(&rules, |target, rule| (check_rule(target, rule), fragments_of(rule)));
    for (&rule, (found, fragments)) in rules.iter().zip(checked) {
        if reached.may_contain(rule) {
            findings.extend_from_slice(found);
            fragments.iter().for_each(|(used, place)| uses.entry(*used).or_default().push(place));
        } else {
            unreached.extend(found.iter().map(|finding| (rule, finding)));
        }
    }
    let fragments = target.records.member_ids(td::GICombinePatFrag);
    for (&fragment, found) in fragments.iter().zip(target.each(&fragments, check_fragment)) {
        match uses.get(&fragment) {
            Some(uses) => findings.extend(found.iter().map(|finding| {
                finding.clone().with_note(uses[0].clone(), "the fragment is used here")
            })),
            None => unreached.extend(found.iter().map(|finding| (fragment, finding))),
        }
    }
    let reported: FxHashSet<_> = findings.iter().map(|finding| finding.place.clone()).collect();
    unreached.retain(|(_, finding)| !reported.contains(&finding.place));
    findings
        .extend(unreached.into_iter().map(|(id, it)| as_warning(target.records.record(id), it)));
    distinct(findings)
}

/// The build does not read what no combiner reaches.
fn as_warning(record: Record<'_>, finding: &Finding) -> Finding {
    if finding.code.severity() != Severity::Error {
        return finding.clone();
    }
    let message = format!("{} (an error once a combiner uses `{record}`)", finding.message);
    Finding { code: UnfinishedCombineRule.into(), message, ..finding.clone() }
}

fn check_rule<'w>(target: &Target<'w>, record: Record<'w>) -> Vec<Finding> {
    let mut report = Report::default();
    if !record.is_broken()
        && let Some(rule) = CombineRule::read(target, record, &mut report)
    {
        let types = report.passes(|report| typing::check(&rule, report));
        let root = report.passes(|report| structure::check(target, &rule, report)).flatten();
        if emits(target) {
            cpp::check_rule(target, &rule, &mut report);
            if let (Some(root), Some(())) = (root, types) {
                matching::check_rule(target, &rule, root, &mut report);
                rewrite::check(target, &rule, root, &mut report);
            }
        }
    }
    report.findings
}

fn check_fragment<'w>(target: &Target<'w>, record: Record<'w>) -> Vec<Finding> {
    let mut report = Report::default();
    if !record.is_broken()
        && let Some(fragment) = Fragment::read(target, record, &mut report)
        && emits(target)
    {
        cpp::check_fragment(&fragment, &mut report);
        matching::check_fragment(&fragment, &mut report);
    }
    report.findings
}

/// Each fragment that a rule names, even if the rule has faults, with the place of that name.
fn fragments_of(rule: Record<'_>) -> Vec<(RecordId, Place)> {
    let mut found = Vec::new();
    for field in action_fields(rule) {
        let (Some(list), place) = (rule.get(field), rule.place().field(field)) else { continue };
        found.extend(arguments(list, &place).filter_map(|(pattern, at)| {
            let operator = pattern.value.as_dag().map(Dag::operator)?.as_record()?;
            operator.is_a(td::GICombinePatFrag).then(|| (operator.id(), at.value().operator()))
        }));
    }
    found
}

/// Some faults show only when the generator goes on to write the match table.
fn emits(target: &Target<'_>) -> bool {
    groups::steps(target).any(|step| !step.has_flag(StepOption::CombinerStopsAfterParsing))
}
