//! The instructions and builtins in `apply`, which take the place of the root.

use records::{Finding, Place};
use rustc_hash::FxHashSet;

use super::inference::SameTypes;
use super::matching::unreached;
use crate::Checked;
use crate::llvm::Target;
use crate::llvm::combiners::codes::CombinerCode::*;
use crate::llvm::combiners::operand::{Operand, Type};
use crate::llvm::combiners::pattern::{Pattern, PatternKind};
use crate::llvm::combiners::report::{Report, fail};
use crate::llvm::combiners::rule::CombineRule;
use crate::llvm::combiners::scope::unknown_name;

pub(super) fn check<'w>(
    target: &Target<'w>,
    rule: &CombineRule<'w>,
    root: usize,
    report: &mut Report,
) {
    if rule.applies_only_code() {
        return;
    }
    let names = rule.matched.patterns.iter().filter_map(|pattern| pattern.name);
    let passed_patterns =
        names.filter(|it| rule.matched.has_operand(it) && !rule.always_matches(it)).collect();
    let rewrite = Rewrite { rule, root, same_types: SameTypes::new(target, rule), passed_patterns };
    let applied = &rule.applied.patterns;
    if let Some(erase) = applied.iter().find(|it| it.kind == PatternKind::EraseRoot) {
        report.keep(rewrite.check_erasure(erase));
        return;
    }
    let Some(replacements) = report.keep(rewrite.replacements()) else { return };
    // A misspelt name would also leave a pattern out of reach.
    if report
        .passes(|report| applied.iter().for_each(|it| rewrite.check_operands(it, report)))
        .is_some()
    {
        rewrite.check_links(&replacements, report);
    }
}

struct Rewrite<'a, 'w> {
    rule: &'a CombineRule<'w>,
    root: usize,
    same_types: SameTypes<'a, 'w>,
    /// The names of patterns that look like matched operands, as a fragment is given them.
    passed_patterns: FxHashSet<&'w str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Waiting,
    Started,
    Built,
}

impl<'w> Rewrite<'_, 'w> {
    fn root(&self) -> &Pattern<'w> {
        &self.rule.matched.patterns[self.root]
    }

    fn check_erasure(&self, erase: &Pattern<'w>) -> Checked<()> {
        let root = self.root();
        let problem = if self.rule.applied.patterns.len() > 1 {
            "must be alone in `apply`; a root that is replaced is erased anyway".to_owned()
        } else if !root.is_instruction() {
            format!("erases an instruction, but the root is {root}")
        } else if root.result_count > 0 {
            format!("would leave the result of {root} undefined; use `GIReplaceReg` for it")
        } else {
            return Ok(());
        };
        fail(InvalidCombineRewrite, erase.place(), format!("`GIEraseRoot` {problem}"))
    }

    /// The applied patterns that stand for the root.
    fn replacements(&self) -> Checked<Vec<usize>> {
        let (root, applied, root_name) = (self.root(), &self.rule.applied, self.rule.root_name);
        let named = applied.pattern_named(root_name);
        let results = match self.rule.fragment(root).and_then(|fragment| fragment.root()) {
            Some(index) => &root.operands[index..=index],
            None => root.results(),
        };
        let replacement = |result: &Operand<'w>| {
            let Some(name) = result.name else {
                let message =
                    "`apply` must define each result of the root, so this needs a `$name`";
                return fail(InvalidCombineRewrite, result.at.value(), message);
            };
            applied.definer(name).ok_or_else(|| {
                let message =
                    format!("the root is erased, so `apply` must define its result `${name}`");
                let finding = Finding::new(
                    InvalidCombineRewrite,
                    applied.patterns[0].at.list().operator(),
                    message,
                );
                finding.with_note(result.at.name(), "it is matched here").into()
            })
        };
        let mut found = results.iter().map(replacement).collect::<Checked<Vec<_>>>()?;
        match named {
            Some(index) if results.is_empty() && !applied.patterns[index].is_code() => {
                found.push(index)
            }
            _ if results.is_empty() => {
                let message = format!(
                    "{root} has no result, so the pattern that replaces it needs its name: add `:${root_name}`"
                );
                let last = applied.patterns.iter().rfind(|it| !it.is_code()).unwrap_or(root);
                return fail(InvalidCombineRewrite, last.place(), message);
            }
            Some(index) if !found.contains(&index) => {
                let message = format!(
                    "this pattern has the name of the root, but defines none of the results of {root}"
                );
                return fail(InvalidCombineRewrite, applied.patterns[index].at.name(), message);
            }
            _ => {}
        }
        Ok(found)
    }

    fn check_operands(&self, pattern: &Pattern<'w>, report: &mut Report) {
        let sources = self.same_types.sources_of_numbers(pattern);
        for (index, operand) in pattern.operands.iter().enumerate() {
            report.keep(match operand.register() {
                None => self.check_number(pattern, operand, sources.get(index).copied().flatten()),
                Some(name) if index < pattern.result_count => {
                    self.check_result(pattern, operand, name)
                }
                Some(name) => self.check_input(operand, name),
            });
        }
    }

    fn check_input(&self, input: &Operand<'w>, name: &str) -> Checked<()> {
        let CombineRule { matched, applied, .. } = self.rule;
        if matched.has_operand(name) || applied.definer(name).is_some() {
            return self.expect_operand(name, input.at.name());
        }
        let problem = format!("`${name}` is neither a matched operand nor a result in `apply`");
        let results = applied.operand_names().filter(|it| applied.definer(it).is_some());
        Err(unknown_name(name, input.at.name(), &problem, matched.operand_names().chain(results))
            .into())
    }

    fn expect_operand(&self, name: &str, place: Place) -> Checked<()> {
        if !self.passed_patterns.contains(name) {
            return Ok(());
        }
        let message =
            format!("`${name}` names a matched pattern, not an operand; use one of its operands");
        fail(UnknownCombineName, place, message)
    }

    fn check_result(&self, pattern: &Pattern<'w>, result: &Operand<'w>, name: &str) -> Checked<()> {
        let matched = &self.rule.matched;
        let problem = match matched.definer(name) {
            Some(definer) if definer == self.root => return Ok(()),
            Some(definer) => format!("belongs to the matched {}", matched.patterns[definer]),
            None if matched.has_operand(name) => "is a matched input".to_owned(),
            None if pattern.is_builtin() => "is not matched".to_owned(),
            None => {
                let inferred = || self.same_types.source_of_name(name).map(Type::Of);
                let Some(ty) = self.rule.types.of(result).or_else(inferred) else {
                    let message = format!(
                        "the new register `${name}` needs a type, as in `i32:${name}`; no matched \
                         operand is known to have the same one"
                    );
                    return fail(InvalidCombineType, result.at.name(), message);
                };
                return self.check_type_source(result, Some(ty));
            }
        };
        let message = format!(
            "`${name}` {problem}, so {pattern} cannot define it; of the matched registers, `apply` \
             replaces only the root's results"
        );
        fail(InvalidCombineRewrite, result.at.name(), message)
    }

    fn check_number(
        &self,
        pattern: &Pattern<'w>,
        number: &Operand<'w>,
        source: Option<&'w str>,
    ) -> Checked<()> {
        if number.name.is_some() {
            return fail(
                InvalidCombineOperand,
                number.at.name(),
                "a number in `apply` cannot have a name",
            );
        }
        let ty = number.ty.or(source.map(Type::Of));
        let is_constant =
            matches!(pattern.kind, PatternKind::Instruction(it) if it.given_name() == "G_CONSTANT");
        if is_constant && ty.is_none() {
            let message = "the value of a new `G_CONSTANT` needs a type, as in `(i32 0)` or \
                           `(GITypeOf<\"$name\"> 0)`";
            return fail(InvalidCombineType, number.at.value(), message);
        }
        self.check_type_source(number, ty)
    }

    fn check_type_source(&self, operand: &Operand<'w>, ty: Option<Type<'w>>) -> Checked<()> {
        match ty {
            Some(Type::Of(name)) if let Some(Type::Pack { .. }) = self.rule.types.of_name(name) => {
                let message = format!(
                    "this operand cannot take its type from `${name}`, which is `GIVariadic`; write \
                     another type for it"
                );
                fail(InvalidCombineType, operand.type_place(), message)
            }
            Some(Type::Of(name)) => self.expect_operand(name, operand.type_place()),
            _ => Ok(()),
        }
    }

    fn check_links(&self, replacements: &[usize], report: &mut Report) {
        let applied = &self.rule.applied;
        let mut progress = vec![Progress::Waiting; applied.patterns.len()];
        let builtins = (0..progress.len()).filter(|&index| applied.patterns[index].is_builtin());
        for index in replacements.iter().copied().chain(builtins) {
            self.build(index, &mut progress, report);
        }
        let is_built: Vec<_> = progress.iter().map(|&it| it == Progress::Built).collect();
        for pattern in unreached(applied, &is_built) {
            let message =
                format!("{pattern} is never built, as it gives no input to what replaces the root");
            report.add(UnreachableCombinePattern, pattern.place(), message);
        }
    }

    /// Builds the inputs of a pattern first, and then the pattern.
    fn build(&self, index: usize, progress: &mut [Progress], report: &mut Report) {
        if progress[index] != Progress::Waiting {
            return;
        }
        progress[index] = Progress::Started;
        for input in self.rule.applied.patterns[index].inputs() {
            let Some(name) = input.name else { continue };
            let Some(definer) = self.rule.applied.definer(name).filter(|&it| it != index) else {
                continue;
            };
            if progress[definer] == Progress::Started && !self.rule.matched.has_operand(name) {
                let message = format!("the new register `${name}` is needed to compute itself");
                report.add(InvalidCombineRewrite, input.at.name(), message);
            }
            self.build(definer, progress, report);
        }
        progress[index] = Progress::Built;
    }
}
