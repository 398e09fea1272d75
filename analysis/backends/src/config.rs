//! How a root is built, which decides the rules that apply to it.

use records::{RecordId, Records};

use crate::generator::Generator;
use crate::release::{Release, Version};
use crate::schema::td;
use crate::step::{Step, StepOption};

/// What a root's build says. The records have to tell the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BuildFacts {
    pub steps: Vec<Step>,
    /// If false, the build may run more than `steps`.
    pub knows_all_steps: bool,
    /// That of the LLVM whose headers it uses.
    pub release: Option<Version>,
}

/// All that a rule knows besides the records that it reads, and so the cache key of its memos.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    build: BuildFacts,
    generators: Vec<Generator>,
    pub release: Release,
    /// The first `Target`, if the class of that name is LLVM's.
    pub(crate) target: Option<RecordId>,
}

impl Config {
    pub fn new(records: Records<'_>, build: &BuildFacts) -> Config {
        let target = first_target(records);
        let runs = |&generator: &Generator| {
            // A dialect spreads its generators over many roots, so each counts as run in all.
            generator.is_of_mlir()
                || build.steps.iter().any(|step| step.generator() == Some(generator))
                || !build.knows_all_steps && is_implied(generator, records, target)
        };
        let generators = Generator::ALL.iter().copied().filter(runs).collect();
        Config {
            build: build.clone(),
            generators,
            release: Release::of(records, build.release),
            target,
        }
    }

    pub fn runs(&self, generator: Generator) -> bool {
        self.generators.contains(&generator)
    }

    /// The value that a step gives an option.
    pub(crate) fn option(&self, option: StepOption) -> Option<&str> {
        self.build.steps.iter().find_map(|step| step.option(option))
    }

    /// `None` if a step that we cannot see may have it.
    pub(crate) fn has_option(&self, option: StepOption) -> Option<bool> {
        let is_given = self.option(option).is_some();
        (is_given || self.build.knows_all_steps).then_some(is_given)
    }
}

fn first_target(records: Records<'_>) -> Option<RecordId> {
    records.class(td::Target).filter(|class| class.has_field(td::Target::InstructionSet))?;
    let targets = records.derived_from(td::Target).into_iter();
    Some(targets.reduce(|a, b| std::cmp::min_by_key(a, b, |&it| records.rank(it)))?.id())
}

/// Whether a build that we cannot see would run a generator, to judge by the records.
fn is_implied(generator: Generator, records: Records<'_>, target: Option<RecordId>) -> bool {
    let is_defined = |class| !records.member_ids(class).is_empty();
    let has_assembler = || {
        records.derived_from(td::AsmParser).iter().any(|it| it.given_name() != "DefaultAsmParser")
            || [td::InstAlias, td::MnemonicAlias, td::TokenAlias].into_iter().any(is_defined)
    };
    let has_encodings = || {
        let instructions = records.member_ids(td::Instruction);
        instructions.iter().any(|&id| records.record(id).value(td::Instruction::Inst).is_some())
    };
    // `llvm-tblgen` has another disassembler for a target of this name, which needs no `Inst`.
    let is_x86 = || target.is_some_and(|id| records.record(id).given_name() == "X86");
    match generator {
        Generator::RegisterBank => is_defined(td::RegisterBank),
        Generator::AsmMatcher => has_assembler(),
        Generator::Emitter => has_assembler() && has_encodings(),
        Generator::Disassembler => has_assembler() && (is_x86() || has_encodings()),
        Generator::CompressInst => {
            records.member_ids(td::CompressPat).iter().any(|&id| !records.record(id).is_broken())
        }
        _ => true,
    }
}
