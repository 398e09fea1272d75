//! Walks the matched patterns as the combiner will: from the root to the definitions of its inputs.

use records::Finding;
use rustc_hash::FxHashSet;

use crate::llvm::Target;
use crate::llvm::combiners::codes::CombinerCode::*;
use crate::llvm::combiners::fragment::Fragment;
use crate::llvm::combiners::operand::Operand;
use crate::llvm::combiners::pattern::Pattern;
use crate::llvm::combiners::report::Report;
use crate::llvm::combiners::rule::CombineRule;
use crate::llvm::combiners::scope::Scope;
use crate::{release, td};

pub(super) fn check_rule(
    target: &Target<'_>,
    rule: &CombineRule<'_>,
    root: usize,
    report: &mut Report,
) {
    let mut walk = Walk::new(&rule.matched, Some(rule), report);
    walk.other_names.extend(rule.matched.patterns[root].name);
    if !target.release().has(release::COMBINE_CODE_RUNS_AS_ONE_ACTION) {
        walk.other_names.extend(rule.match_data.iter().map(|data| data.name));
    }
    walk.visit(root);
    // A fragment with no outputs is only a test, which needs no link to the root.
    for (index, pattern) in rule.matched.patterns.iter().enumerate() {
        if rule.fragment(pattern).is_some_and(|fragment| fragment.output_count == 0) {
            walk.visit(index);
        }
    }
    walk.finish();
}

pub(super) fn check_fragment(fragment: &Fragment<'_>, report: &mut Report) {
    if fragment.alternatives.is_empty() {
        let place = fragment.record.place().field(td::GICombinePatFrag::Alternatives);
        let message = format!("`{}` needs an alternative, as in `[(pattern …)]`", fragment.record);
        report.add(InvalidCombineFragment, place, message);
    }
    for alternative in &fragment.alternatives {
        let mut walk = Walk::new(alternative, None, report);
        if let Some(root) = root_in(fragment, alternative) {
            walk.visit(root);
        }
        walk.finish();
    }
}

fn root_in(fragment: &Fragment<'_>, alternative: &Scope<'_>) -> Option<usize> {
    alternative.definer(fragment.parameters[fragment.root()?].name)
}

struct Walk<'a, 'w> {
    scope: &'a Scope<'w>,
    /// `None` in a fragment.
    rule: Option<&'a CombineRule<'w>>,
    is_visited: Vec<bool>,
    /// Those that have been matched so far.
    operands: FxHashSet<&'w str>,
    /// What else a fragment can be given by now.
    other_names: FxHashSet<&'w str>,
    report: &'a mut Report,
}

impl<'a, 'w> Walk<'a, 'w> {
    fn new(
        scope: &'a Scope<'w>,
        rule: Option<&'a CombineRule<'w>>,
        report: &'a mut Report,
    ) -> Self {
        let (is_visited, (operands, other_names)) =
            (vec![false; scope.patterns.len()], Default::default());
        Walk { scope, rule, is_visited, operands, other_names, report }
    }

    fn visit(&mut self, index: usize) {
        let pattern = &self.scope.patterns[index];
        if std::mem::replace(&mut self.is_visited[index], true) {
            return;
        }
        if let Some(fragment) = self.rule.and_then(|rule| rule.fragment(pattern)) {
            return self.visit_fragment(fragment, pattern);
        }
        self.other_names.extend(pattern.name);
        self.operands.extend(pattern.results().iter().filter_map(|result| result.name));
        pattern.inputs().iter().for_each(|input| self.visit_input(input));
    }

    fn visit_input(&mut self, input: &Operand<'w>) {
        let Some(name) = input.name else { return };
        let is_repeated = !self.operands.insert(name);
        if self.rule.is_some_and(|rule| rule.types.is_pack(input)) {
            if is_repeated {
                let message =
                    format!("`${name}` is a `GIVariadic` operand, so it can be matched once");
                self.report.add(DuplicateCombineName, input.at.name(), message);
            }
            return;
        }
        let Some(index) = self.scope.definer(name) else { return };
        let definer = &self.scope.patterns[index];
        if input.is_immediate {
            let message =
                format!("`${name}` is the result of {definer}, so it cannot be a number too");
            self.report.add(InvalidCombineOperand, input.at.whole(), message);
        } else if is_repeated {
            self.report.push(matched_twice(input, definer));
        }
        self.visit(index);
    }

    fn visit_fragment(&mut self, fragment: &Fragment<'w>, call: &Pattern<'w>) {
        let pairs = || fragment.parameters.iter().zip(&call.operands).enumerate();
        for (position, (parameter, argument)) in pairs() {
            let Some(name) = argument.name else { continue };
            let mut alternatives = fragment.alternatives.iter();
            if self.operands.contains(name) {
                let is_linked = |scope: &Scope<'_>| {
                    let mut inputs = scope.patterns.iter().flat_map(Pattern::inputs);
                    inputs.any(|input| input.name == Some(parameter.name))
                };
                if position < fragment.output_count && alternatives.any(is_linked) {
                    self.report.push(matched_twice(argument, call));
                }
            } else if !self.other_names.contains(name)
                && let Some(lacking) = alternatives.position(|it| !it.has_operand(parameter.name))
            {
                let message = format!(
                    "nothing has matched `${name}` yet, so each alternative of {call} must use \
                     `${}` as an operand",
                    parameter.name
                );
                let finding = Finding::new(UnknownCombineName, argument.at.name(), message);
                self.report.push(
                    finding.with_note(fragment.alternative_place(lacking), "this one does not"),
                );
            }
        }
        self.operands.extend(call.operands.iter().filter_map(|argument| argument.name));
    }

    fn finish(self) {
        for pattern in unreached(self.scope, &self.is_visited) {
            let mut results = pattern.results().iter().filter_map(|result| result.name);
            let reason = match results.next() {
                Some(name) if self.operands.contains(name) => {
                    format!(
                        "matching does not follow `${name}` out of a fragment or a `GIVariadic`"
                    )
                }
                Some(name) => format!("`${name}` is no input of an instruction that is reached"),
                None => "it has no result that could be an input".to_owned(),
            };
            let message = format!("matching cannot reach {pattern} from the root: {reason}");
            self.report.add(UnreachableCombinePattern, pattern.place(), message);
        }
    }
}

fn matched_twice(input: &Operand<'_>, definer: &Pattern<'_>) -> Finding {
    let message = format!(
        "`${}` is a result of {definer} and is matched already, so it cannot be an input here; \
         give this operand another name, and compare the two in C++ code",
        input.name.unwrap_or_default()
    );
    Finding::new(DuplicateCombineName, input.at.name(), message)
        .with_note(definer.place(), "it is defined here")
}

/// Leaves out the patterns that would be reached through another of these.
pub(super) fn unreached<'a, 'w>(scope: &'a Scope<'w>, is_visited: &[bool]) -> Vec<&'a Pattern<'w>> {
    let patterns = scope.patterns.iter().enumerate();
    let left: Vec<_> =
        patterns.filter(|&(index, it)| !is_visited[index] && !it.is_code()).collect();
    let inputs = left.iter().flat_map(|(_, pattern)| pattern.inputs());
    let feeding: FxHashSet<_> = inputs.filter_map(|input| scope.definer(input.name?)).collect();
    let tops: Vec<_> = left.iter().filter(|it| !feeding.contains(&it.0)).map(|it| it.1).collect();
    // They feed each other in a circle.
    if tops.is_empty() { Vec::from_iter(left.first().map(|it| it.1)) } else { tops }
}
