//! A rule's root, its settings, and which kinds of patterns go together.

use records::{Finding, Fix, wording};

use crate::llvm::Target;
use crate::llvm::combiners::codes::CombinerCode::*;
use crate::llvm::combiners::pattern::{Pattern, PatternKind};
use crate::llvm::combiners::report::{Report, fail};
use crate::llvm::combiners::rule::CombineRule;
use crate::llvm::combiners::scope::unknown_name;
use crate::td::GICombineRule::{MaxPermutations, Predicates};
use crate::{Checked, release, required, td};

/// Returns the index of the root among the matched patterns.
pub(super) fn check(
    target: &Target<'_>,
    rule: &CombineRule<'_>,
    report: &mut Report,
) -> Option<usize> {
    let root = report.keep(find_root(rule));
    report.keep(check_permutations(rule));
    report.keep(check_predicates(rule));
    check_flag_sources(rule, report);
    if report.keep(check_opcode_lists(rule)).is_some()
        && target.release().has(release::COMBINE_CODE_RUNS_AS_ONE_ACTION)
    {
        report.keep(check_code_is_alone(rule));
    }
    root
}

fn find_root(rule: &CombineRule<'_>) -> Checked<usize> {
    let (name, patterns) = (rule.root_name, &rule.matched.patterns);
    let problem = match rule.root().map(|index| (index, &patterns[index])) {
        Some((_, root)) if root.is_code() => "names C++ code".to_owned(),
        Some((_, root)) if root.result_count == 0 && rule.fragment(root).is_some() => {
            format!("names {root}, which has no `root` among its outputs")
        }
        Some((index, _)) => return Ok(index),
        None if rule.matched.has_operand(name) => "is only an input".to_owned(),
        None => "is not matched".to_owned(),
    };
    let message = format!(
        "the root `${name}` {problem}; expected the name of a matched instruction or of its result"
    );
    let results = patterns.iter().flat_map(Pattern::results).filter_map(|result| result.name);
    let near = wording::nearest(name, patterns.iter().filter_map(|it| it.name).chain(results));
    let finding = Finding::new(InvalidCombineRoot, rule.root_at.name(), message);
    Err(finding.with_fixes(Fix::renames(name, near)).into())
}

fn check_permutations(rule: &CombineRule<'_>) -> Checked<()> {
    if rule.record.value(MaxPermutations).is_none() {
        return Ok(());
    }
    let most = required(rule.record, MaxPermutations, UnsetCombineField)?;
    let calls = rule.matched.patterns.iter();
    let counts = calls.filter_map(|call| Some((call, rule.fragment(call)?.alternatives.len())));
    let total = counts.clone().fold(1, |total: usize, (_, count)| total.saturating_mul(count));
    match counts.max_by_key(|&(_, count)| count) {
        Some((widest, _)) if usize::try_from(most).is_ok_and(|most| 0 < most && most < total) => {
            let message = format!(
                "the alternatives of the fragments in `{}` multiply to {total}, but its \
                 `MaxPermutations` is {most}; raise that, or split the rule",
                rule.record
            );
            fail(TooManyPermutations, widest.place(), message)
        }
        _ => Ok(()),
    }
}

fn check_predicates(rule: &CombineRule<'_>) -> Checked<()> {
    let predicates = required(rule.record, Predicates, UnsetCombineField)?.iter();
    let mut predicates = predicates.filter_map(|it| it.as_record().filter(|it| !it.is_broken()));
    predicates
        .try_for_each(|it| required(it, td::Predicate::CondString, UnsetCombineField).map(drop))
}

fn check_flag_sources(rule: &CombineRule<'_>, report: &mut Report) {
    for (name, place) in rule.matched.patterns.iter().flat_map(|it| &it.flag_sources) {
        let message = format!("only an instruction in `apply` can copy the flags of `${name}`");
        report.add(InvalidCombineFlags, place.clone(), message);
    }
    for (name, place) in rule.applied.patterns.iter().flat_map(|it| &it.flag_sources) {
        if rule.matched.instruction_names().all(|known| known != *name) {
            let problem =
                format!("`${name}` names no matched instruction, so it has no flags to copy");
            report.push(unknown_name(
                name,
                place.clone(),
                &problem,
                rule.matched.instruction_names(),
            ));
        }
    }
}

fn check_opcode_lists(rule: &CombineRule<'_>) -> Checked<()> {
    let mut lists = rule.matched.patterns.iter().filter(|it| it.kind == PatternKind::AnyOpcode);
    let Some(first) = lists.next() else { return Ok(()) };
    let is_root = |root: usize| std::ptr::eq(&rule.matched.patterns[root], first);
    let (pattern, message) = if let Some(second) = lists.next() {
        (second, "a rule can have one `wip_match_opcode`; list all opcodes in it".to_owned())
    } else if !rule.root().is_none_or(is_root) {
        (first, format!("`wip_match_opcode` can only be the root, which is `${}`", rule.root_name))
    } else if let Some(applied) = rule.applied.patterns.iter().find(|it| !it.is_code()) {
        (
            applied,
            format!("after `wip_match_opcode`, `apply` can hold only C++ code, not {applied}"),
        )
    } else {
        return Ok(());
    };
    fail(InvalidCombinePattern, pattern.place(), message)
}

fn check_code_is_alone(rule: &CombineRule<'_>) -> Checked<()> {
    let applied = &rule.applied.patterns;
    let Some(other) = applied.iter().find(|it| !it.is_code()) else { return Ok(()) };
    let (place, message) = if let Some(code) = applied.iter().find(|it| it.is_code()) {
        (code.place(), format!("`apply` has {other}, so it cannot hold C++ code as well"))
    } else if let Some(data) = rule.match_data.first() {
        (data.at.whole(), format!("match data need an `apply` of C++ code, but it has {other}"))
    } else {
        return Ok(());
    };
    let finding = Finding::new(InvalidCombineRewrite, place, message);
    Err(finding.with_note(other.place(), "it is applied here").into())
}
