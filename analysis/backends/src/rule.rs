//! An entry of the registry: a function, with what it reports and when it applies.

use std::path::Path;

use records::audit::Audit;
use records::program::{LoadedProgram, ParsedFile};
use records::{
    AsCode, ClassName, Code, Diagnostic, Family, Finding, Location, Record, Records, in_parallel,
};

use crate::config::Config;
use crate::context::{Context, Model};
use crate::generator::Generator;
use crate::release::{Difference, Release};
use crate::requirements;
use crate::schema::RequiredFields;
use crate::target_part::TargetPart;

/// A rule whose function has the type `F`: [`Check`], [`SourceCheck`], [`ProgramCheck`] or [`StepCheck`].
pub(crate) struct Rule<F> {
    pub(crate) check: F,
    pub(crate) facts: Facts,
}

#[derive(Clone, Copy)]
pub(crate) struct Facts {
    codes: &'static [&'static dyn AsCode],
    enforcers: Enforcers,
    releases: Option<Difference>,
    pub(crate) is_off_by_default: bool,
}

/// The generators that reject what a rule reports.
#[derive(Clone, Copy)]
enum Enforcers {
    /// Even `null-backend`.
    All,
    Listed(&'static [Generator]),
    ReadersOf(TargetPart),
}

/// The kind of root that a rule is about.
pub(crate) trait Subject: 'static {
    type Model<'w>: Model<'w>;
}

pub(crate) enum AnyRoot {}

impl Subject for AnyRoot {
    type Model<'w> = Context<'w>;
}

pub(crate) enum Check<S: Subject> {
    Root(for<'w> fn(&S::Model<'w>) -> Vec<Finding>),
    Record(ClassName<'static>, for<'w> fn(&S::Model<'w>, Record<'w>) -> Vec<Finding>),
    Fields(ClassName<'static>, &'static RequiredFields),
}

pub(crate) type SourceCheck = fn(&Path, &ParsedFile, Release) -> Vec<Diagnostic>;
pub(crate) type ProgramCheck = fn(&LoadedProgram) -> Vec<Diagnostic>;
pub(crate) type StepCheck = fn(Records<'_>, &Config) -> Option<(Code, String)>;
pub(crate) type AuditRule = Rule<fn(&Audit) -> Vec<Mistake>>;
pub(crate) type RootRule = Rule<Check<AnyRoot>>;
pub(crate) type SourceRule = Rule<SourceCheck>;
pub(crate) type ProgramRule = Rule<ProgramCheck>;
pub(crate) type StepRule = Rule<StepCheck>;

impl SourceRule {
    /// Judges the text of each file of a root.
    pub(crate) const fn source(check: SourceCheck) -> Self {
        Rule::new(check)
    }
}

impl ProgramRule {
    /// Judges the text of all files of a root together.
    pub(crate) const fn program(check: ProgramCheck) -> Self {
        Rule::new(check)
    }
}

/// What an [`AuditRule`] finds.
pub(crate) struct Mistake {
    pub(crate) diagnostic: Diagnostic,
    /// The token that does the harm, for which only one rule speaks.
    pub(crate) cause: Location,
}

impl AuditRule {
    /// Judges how the records came about, which they do not show themselves.
    pub(crate) const fn audit(check: fn(&Audit) -> Vec<Mistake>) -> Self {
        Rule::new(check)
    }
}

impl StepRule {
    /// Judges the build's steps. No record is to blame, so the message stands at the root's start.
    pub(crate) const fn steps(check: StepCheck) -> Self {
        Rule::new(check)
    }
}

impl<S: Subject> Rule<Check<S>> {
    /// Judges a root as a whole.
    pub(crate) const fn root(check: for<'w> fn(&S::Model<'w>) -> Vec<Finding>) -> Self {
        Rule::new(Check::Root(check))
    }

    /// Judges each error-free record of a class alone, so that an edit reruns it only for the
    /// records that it affects.
    pub(crate) const fn each(
        class: ClassName<'static>,
        check: for<'w> fn(&S::Model<'w>, Record<'w>) -> Vec<Finding>,
    ) -> Self {
        Rule::new(Check::Record(class, check))
    }

    /// Reports the fields that each record of a class leaves unset, under the rule's one code.
    pub(crate) const fn requires(
        class: ClassName<'static>,
        fields: &'static RequiredFields,
    ) -> Self {
        Rule::new(Check::Fields(class, fields))
    }

    pub(crate) fn run<'w>(&'static self, model: &S::Model<'w>) -> &'w [Finding] {
        let findings = model.once_with(self, |model, rule| match &rule.check {
            Check::Root(check) => check(model),
            // Nothing will ask again, so the results of single records need no memos.
            Check::Record(class, _) | Check::Fields(class, _)
                if !model.context().memos.are_tracked() =>
            {
                rule.run_on_all(model, *class)
            }
            Check::Record(class, _) | Check::Fields(class, _) => {
                let members = model.context().records.member_ids(*class);
                let found = model.each_with(rule, &members, |model, rule, record| {
                    rule.run_on(model, record).into_boxed_slice()
                });
                found.into_iter().flatten().cloned().collect()
            }
        });
        findings.iter().for_each(|finding| self.facts.assert_declares(finding.code));
        findings
    }

    fn run_on_all<'w>(&self, model: &S::Model<'w>, class: ClassName<'_>) -> Vec<Finding> {
        let cx = model.context();
        let members = cx.records.derived_unordered(class);
        let found = in_parallel(&members, |&record| {
            cx.check_cancelled();
            self.run_on(model, record).into_boxed_slice()
        });
        let mut found =
            Vec::from_iter(members.into_iter().zip(found).filter(|it| !it.1.is_empty()));
        found.sort_by(|left, right| cx.records.compare_names(left.0, right.0));
        found.into_iter().flat_map(|(_, findings)| findings).collect()
    }

    fn run_on<'w>(&self, model: &S::Model<'w>, record: Record<'w>) -> Vec<Finding> {
        match self.check {
            Check::Record(_, check) if !record.is_broken() => check(model, record),
            Check::Fields(_, fields) => {
                requirements::unset(record, fields, self.facts.only_code(model.context().config))
            }
            Check::Record(..) | Check::Root(_) => Vec::new(),
        }
    }
}

impl<F> Rule<F> {
    const fn new(check: F) -> Self {
        let enforcers = Enforcers::All;
        Rule {
            check,
            facts: Facts { codes: &[], enforcers, releases: None, is_off_by_default: false },
        }
    }

    /// All that it can report. The first code's family is the rule's.
    pub(crate) const fn reports(mut self, codes: &'static [&'static dyn AsCode]) -> Self {
        self.facts.codes = codes;
        self
    }

    /// It applies only if the build runs one of these.
    pub(crate) const fn enforced_by(mut self, generators: &'static [Generator]) -> Self {
        self.facts.enforcers = Enforcers::Listed(generators);
        self
    }

    /// It applies only if one of the build's generators reads this part of the target.
    pub(crate) const fn part_of(mut self, part: TargetPart) -> Self {
        self.facts.enforcers = Enforcers::ReadersOf(part);
        self
    }

    /// It applies only in the releases that have this difference.
    pub(crate) const fn only_if(mut self, difference: Difference) -> Self {
        self.facts.releases = Some(difference);
        self
    }

    /// It runs only if the settings give one of its codes a level.
    pub(crate) const fn off_by_default(mut self) -> Self {
        self.facts.is_off_by_default = true;
        self
    }
}

impl Facts {
    pub(crate) fn codes(self) -> impl Iterator<Item = Code> {
        self.codes.iter().map(|it| it.code())
    }

    pub(crate) fn applies(self, config: &Config, families: &[Family]) -> bool {
        self.codes().take(1).all(|code| families.contains(&code.family()))
            && (!self.is_off_by_default || self.codes().any(|code| config.enables(code)))
            && self.releases.is_none_or(|difference| config.release.has(difference))
            && (matches!(self.enforcers, Enforcers::All) || self.has_enforcer_in(config))
    }

    /// Whether it is the rule of a generator that the build runs, and not of the language.
    pub(crate) fn has_enforcer_in(self, config: &Config) -> bool {
        match self.enforcers {
            Enforcers::All => false,
            Enforcers::Listed(generators) => config.runs_any(generators),
            Enforcers::ReadersOf(part) => config.reads(part),
        }
    }

    /// Of a rule with one code, which is milder if only optional steps enforce it.
    fn only_code(self, config: &Config) -> Code {
        let code = self.codes[0].code();
        let Enforcers::Listed(generators) = self.enforcers else { return code };
        let step = config.steps_of(generators).min_by_key(|step| step.writes_documentation());
        step.map_or(code, |step| config.code_for(step, code))
    }

    pub(crate) fn assert_declares(self, code: Code) {
        debug_assert!(
            self.codes().any(|it| it.name() == code.name()),
            "a rule does not declare `{}`",
            code.name()
        );
    }
}
