//! The C++ code in rules and fragments.

use rustc_hash::FxHashSet;

use crate::llvm::Target;
use crate::llvm::combiners::code::{Dollar, dollars};
use crate::llvm::combiners::codes::CombinerCode::*;
use crate::llvm::combiners::fragment::Fragment;
use crate::llvm::combiners::pattern::PatternKind;
use crate::llvm::combiners::report::Report;
use crate::llvm::combiners::rule::CombineRule;
use crate::llvm::combiners::scope::{Scope, unknown_name};
use crate::release;

type Names<'w> = FxHashSet<&'w str>;

pub(super) fn check_rule(target: &Target<'_>, rule: &CombineRule<'_>, report: &mut Report) {
    let mut known: Names<'_> = names_in(&rule.matched).collect();
    known.extend(rule.match_data.iter().map(|data| data.name).chain([rule.root_name]));
    match rule.root() {
        Some(root) => known.extend(rule.matched.patterns[root].name),
        // Any of these may be the root that was meant.
        None => known.extend(rule.matched.patterns.iter().filter_map(|pattern| pattern.name)),
    }
    check_code(&rule.matched, &known, report);
    if !target.release().has(release::COMBINE_CODE_RUNS_AS_ONE_ACTION) {
        known.extend(names_in(&rule.applied));
    }
    check_code(&rule.applied, &known, report);
    for pattern in &rule.matched.patterns {
        if matches!(pattern.kind, PatternKind::Code(code) if !code.contains("return")) {
            let message = "this code has no `return`, but must say whether the rule matches";
            report.add(SuspiciousCombineCode, pattern.place(), message);
        }
    }
}

pub(super) fn check_fragment(fragment: &Fragment<'_>, report: &mut Report) {
    for alternative in &fragment.alternatives {
        let parameters = fragment.parameters.iter().map(|parameter| parameter.name);
        check_code(alternative, &names_in(alternative).chain(parameters).collect(), report);
    }
}

fn names_in<'w>(scope: &Scope<'w>) -> impl Iterator<Item = &'w str> {
    scope.operand_names().chain(scope.instruction_names())
}

fn check_code(scope: &Scope<'_>, known: &Names<'_>, report: &mut Report) {
    for pattern in &scope.patterns {
        let (PatternKind::Code(code), place) = (pattern.kind, pattern.place()) else { continue };
        let mut reported = FxHashSet::default();
        for dollar in dollars(code) {
            match dollar {
                Dollar::Bare(at) => {
                    let message =
                        "this `$` stays in the C++; write `${name}`, or `\\$` for the sign";
                    report.add(SuspiciousCombineCode, place.text(at..at + 1), message);
                }
                Dollar::Unclosed(name) => {
                    let is_known = known.contains(&code[name.clone()]);
                    let code = if is_known { SuspiciousCombineCode } else { UnknownCombineName };
                    report.add(
                        code,
                        place.text(name.start - 2..name.start),
                        "this `${` has no `}`",
                    );
                }
                Dollar::Name(bytes) => {
                    let name = &code[bytes.clone()];
                    if !known.contains(name) && reported.insert(name) {
                        let problem = format!(
                            "`${{{name}}}` is no matched operand, matched instruction or match data"
                        );
                        let place = place.text(bytes.start - 2..bytes.end + 1);
                        report.push(unknown_name(name, place, &problem, known.iter().copied()));
                    }
                }
            }
        }
    }
}
