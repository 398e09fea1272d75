//! How a root is built, which decides the rules that apply to it.

use records::{Code, RecordId, Records, Severity};

use crate::generator::Generator;
use crate::implied::Evidence;
use crate::release::{Release, Version};
use crate::schema::td;
use crate::step::Step;
use crate::target_part::TargetPart;

/// What a root's build says. The records have to tell the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BuildFacts {
    pub steps: Vec<Step>,
    /// If false, the build may run more than `steps`.
    pub knows_all_steps: bool,
    /// Those of `steps` that the build may never run on this root, or with another program.
    pub doubtful_steps: Vec<Step>,
    /// Whether the default build leaves out the steps that write documentation.
    pub documents_on_request: bool,
    /// Whether every step turns off TableGen's warning of unused template arguments.
    pub allows_unused_arguments: bool,
    /// That of the LLVM whose headers it uses.
    pub release: Option<Version>,
    /// The bits of a set of features, if LLVM's C++ header is there to tell. Forks raise it.
    pub feature_bits: Option<usize>,
}

/// All that a rule knows besides the records that it reads, and so the cache key of its memos.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    pub(crate) build: BuildFacts,
    /// Those of the build, and then those that the records imply.
    steps: Vec<Step>,
    generators: Vec<Generator>,
    parts: Vec<TargetPart>,
    pub release: Release,
    /// The first `Target`, if the class of that name is LLVM's.
    pub(crate) target: Option<RecordId>,
    /// The names of the codes that the settings turn on.
    enabled_codes: Vec<String>,
}

impl Config {
    pub fn new(records: Records<'_>, build: &BuildFacts) -> Config {
        let (target, release) = (first_target(records), Release::of(records, build.release));
        let mut steps = build.steps.clone();
        if !build.knows_all_steps {
            let is_listed = |generator| build.steps.iter().any(|step| step.runs(generator));
            let unlisted = Generator::ALL.iter().copied().filter(|&it| !is_listed(it));
            let evidence = Evidence::new(records, target);
            steps.extend(unlisted.filter(|&it| evidence.implies(it)).map(Step::from));
        }
        let generators: Vec<_> = steps.iter().filter_map(Step::generator).collect();
        let is_read =
            |part: &TargetPart| generators.iter().any(|&it| part.is_read_by(it, records, release));
        let parts = TargetPart::ALL.into_iter().filter(is_read).collect();
        let (build, enabled_codes) = (build.clone(), Vec::new());
        Config { build, steps, generators, parts, release, target, enabled_codes }
    }

    /// Turns on the rules behind these codes, if they are off by default.
    pub fn enabling(self, enabled_codes: Vec<String>) -> Config {
        Config { enabled_codes, ..self }
    }

    pub(crate) fn enables(&self, code: Code) -> bool {
        self.enabled_codes.iter().any(|name| name == code.name())
    }

    /// Where the build is unknown, a target with register banks is taken to use GlobalISel.
    pub fn may_run_global_isel(&self) -> bool {
        self.runs(Generator::GlobalIsel)
            || !self.build.knows_all_steps && self.runs(Generator::RegisterBank)
    }

    pub fn runs(&self, generator: Generator) -> bool {
        self.generators.contains(&generator)
    }

    pub(crate) fn runs_any(&self, generators: &[Generator]) -> bool {
        generators.iter().any(|&generator| self.runs(generator))
    }

    /// Whether one of the generators reads it.
    pub(crate) fn reads(&self, part: TargetPart) -> bool {
        self.parts.contains(&part)
    }

    /// The code for a step that is set up wrongly. Many projects never run those for documentation.
    pub(crate) fn code_for(&self, step: &Step, code: impl Into<Code>) -> Code {
        match self.build.documents_on_request && step.writes_documentation() {
            true => code.into().with_severity(Severity::Warning),
            false => code.into(),
        }
    }

    pub(crate) fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub(crate) fn is_doubtful(&self, step: &Step) -> bool {
        self.build.doubtful_steps.contains(step)
    }

    pub(crate) fn steps_of(&self, generators: &[Generator]) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(move |step| generators.iter().any(|&it| step.runs(it)))
    }
}

pub(crate) fn first_target(records: Records<'_>) -> Option<RecordId> {
    records.class(td::Target).filter(|class| class.has_field(td::Target::InstructionSet))?;
    let targets = records.derived_from(td::Target).into_iter();
    Some(targets.reduce(|a, b| std::cmp::min_by_key(a, b, |&it| records.rank(it)))?.id())
}
