//! Lists the rules of all topics, and runs those that apply to a root.

use std::path::Path;

use records::audit::Audit;
use records::memo::{MemoCache, in_parallel};
use records::program::LoadedProgram;
use records::{Code, Diagnostic, Family, Finding, Location, Records};

use crate::config::Config;
use crate::context::Context;
use crate::llvm::{self, Target, TargetRule};
use crate::mlir::rules::{DialectRule, Dialects};
use crate::rule::{
    AuditRule, Check, Facts, ProgramRule, RootRule, Rule, SourceRule, StepRule, Subject,
};
use crate::{assignments, clang, inputs, language, macros, mlir, options};

enum Topic {
    Source(&'static [SourceRule]),
    Program(&'static [ProgramRule]),
    Steps(&'static [StepRule]),
    Audit(&'static [AuditRule]),
    AnyRoot(&'static [RootRule]),
    Target(&'static [TargetRule]),
    Mlir(&'static [DialectRule]),
}

/// Topics run side by side. The rules of one run in order, as they wait for the same lazy values.
static TOPICS: &[Topic] = &[
    Topic::Source(language::RULES),
    Topic::Program(macros::RULES),
    Topic::Steps(inputs::RULES),
    Topic::Audit(assignments::RULES),
    Topic::Steps(clang::diagnostics::rules::STEP_RULES),
    Topic::AnyRoot(clang::diagnostics::rules::RULES),
    Topic::AnyRoot(clang::builtins::rules::RULES),
    Topic::AnyRoot(options::rules::RULES),
    Topic::Target(llvm::operands::rules::RULES),
    Topic::Target(llvm::aliases::rules::RULES),
    Topic::Target(llvm::registers::rules::RULES),
    Topic::Target(llvm::patterns::rules::RULES),
    Topic::Target(llvm::gisel::rules::RULES),
    Topic::Target(llvm::scheduling::rules::RULES),
    Topic::Target(llvm::tables::rules::RULES),
    Topic::Target(llvm::encodings::rules::RULES),
    Topic::Target(llvm::combiners::rules::RULES),
    Topic::Target(llvm::opcodes::rules::RULES),
    Topic::AnyRoot(llvm::processors::rules::RULES),
    Topic::AnyRoot(llvm::standalone::rules::RULES),
    Topic::AnyRoot(llvm::tables::rules::ROOT_RULES),
    Topic::Steps(llvm::tables::rules::STEP_RULES),
    Topic::Mlir(mlir::rules::RULES),
    Topic::Steps(mlir::rules::STEP_RULES),
    Topic::AnyRoot(mlir::rules::passes::RULES),
    Topic::AnyRoot(mlir::rules::bytecode::RULES),
    Topic::AnyRoot(clang::attributes::rules::RULES),
    Topic::AnyRoot(clang::checkers::RULES),
    Topic::AnyRoot(clang::nodes::RULES),
    Topic::AnyRoot(clang::tables::RULES),
    Topic::AnyRoot(clang::vectors::RULES),
];

pub struct Request<'r> {
    pub records: Records<'r>,
    pub config: &'r Config,
    pub cache: &'r MemoCache,
    /// Whether edits will follow, so that it pays to track what each rule reads.
    pub is_being_edited: bool,
    /// Unwinds if the result is no longer wanted. Any thread may call it.
    pub cancellation: &'r (dyn Fn() + Sync),
}

/// What the rules of these families find in the records.
pub fn check_records(request: &Request<'_>, families: &[Family]) -> Vec<Finding> {
    let &Request { records, config, cache, is_being_edited, cancellation } = request;
    let memos = &cache.get(records, config, is_being_edited, |memos, outdated| {
        if let Some(target) = Target::new(Context { records, config, memos, cancellation }) {
            target.rerun(outdated);
        }
    });
    let cx = Context { records, config, memos, cancellation };
    let applies = |facts: Facts| facts.applies(config, families);
    let topics: Vec<_> = TOPICS.iter().filter(|it| it.facts().into_iter().any(applies)).collect();
    let target = Target::new(cx);
    let found = in_parallel(&topics, |topic| match topic {
        Topic::Source(_) | Topic::Program(_) | Topic::Steps(_) | Topic::Audit(_) => Vec::new(),
        Topic::AnyRoot(rules) => run(rules, Some(&cx), applies),
        Topic::Target(rules) => run(rules, target.as_ref(), applies),
        Topic::Mlir(rules) => run(rules, Dialects::new(cx).as_ref(), applies),
    });
    found.concat()
}

fn run<S: Subject>(
    rules: &'static [Rule<Check<S>>],
    model: Option<&S::Model<'_>>,
    applies: impl Fn(Facts) -> bool,
) -> Vec<Finding> {
    let Some(model) = model else { return Vec::new() };
    let rules = rules.iter().filter(|rule| applies(rule.facts));
    rules.flat_map(|rule| rule.run(model)).cloned().collect()
}

/// What the rules of these families, and those of the language, find in the text.
pub fn check_source(
    loaded: &LoadedProgram,
    config: &Config,
    families: &[Family],
) -> Vec<Diagnostic> {
    let families = &[families, &[Family::Language]].concat();
    let mut diagnostics = Vec::new();
    let mut run = |facts: Facts, check: &dyn Fn() -> Vec<Diagnostic>| {
        if facts.applies(config, families) {
            diagnostics.extend(check().into_iter().inspect(|it| facts.assert_declares(it.code)));
        }
    };
    for topic in TOPICS {
        match topic {
            Topic::Source(rules) => rules.iter().for_each(|rule| {
                let check = |(path, file)| (rule.check)(path, file, config.release);
                run(rule.facts, &|| loaded.files().flat_map(check).collect());
            }),
            Topic::Program(rules) => {
                rules.iter().for_each(|rule| run(rule.facts, &|| (rule.check)(loaded)));
            }
            _ => {}
        }
    }
    diagnostics
}

/// What the rules of these families find wrong with the steps of a root.
pub fn check_steps(
    root: &Path,
    records: Records<'_>,
    config: &Config,
    families: &[Family],
) -> Vec<Diagnostic> {
    let rules =
        TOPICS.iter().flat_map(|it| if let Topic::Steps(rules) = it { *rules } else { &[] });
    let rules = rules.filter(|rule| rule.facts.applies(config, families));
    let start = || Location { path: root.to_owned(), range: Default::default() };
    let found = rules.filter_map(|rule| (rule.check)(records, config));
    found.map(|(code, message)| Diagnostic::new(code, start(), message)).collect()
}

/// The lints about how a root's records came about.
pub fn check_assignments(audit: &Audit, config: &Config) -> Vec<Diagnostic> {
    let rules =
        TOPICS.iter().flat_map(|it| if let Topic::Audit(rules) = it { *rules } else { &[] });
    let rules = Vec::from_iter(rules.filter(|rule| rule.facts.applies(config, Family::ALL)));
    assignments::run(&rules, audit)
}

/// Each code comes once for each rule that reports it.
pub fn codes() -> impl Iterator<Item = Code> {
    all_facts().flat_map(Facts::codes)
}

/// Whether only a level in the settings makes a rule report it.
pub fn is_off_by_default(code: Code) -> bool {
    let mut rules = all_facts().filter(|rule| rule.codes().any(|it| it == code)).peekable();
    rules.peek().is_some() && rules.all(|rule| rule.is_off_by_default)
}

pub(crate) fn all_facts() -> impl Iterator<Item = Facts> {
    TOPICS.iter().flat_map(Topic::facts)
}

impl Topic {
    fn facts(&self) -> Vec<Facts> {
        fn of<F>(rules: &[Rule<F>]) -> Vec<Facts> {
            rules.iter().map(|rule| rule.facts).collect()
        }
        match self {
            Topic::Source(rules) => of(rules),
            Topic::Program(rules) => of(rules),
            Topic::Steps(rules) => of(rules),
            Topic::Audit(rules) => of(rules),
            Topic::AnyRoot(rules) => of(rules),
            Topic::Target(rules) => of(rules),
            Topic::Mlir(rules) => of(rules),
        }
    }
}
