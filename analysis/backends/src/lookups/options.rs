//! The names in a build's command lines, and the generators that a project brings along.

use records::{Record, Records};

use super::Lookup;
use crate::schema::{ods, td};
use crate::{BuildFacts, Generator, Step, StepOption};

const DIALECT_OPTIONS: [StepOption; 3] =
    [StepOption::Dialect, StepOption::TypeDefsDialect, StepOption::AttrDefsDialect];

/// How the flags start of LLVM's and MLIR's generators that have no [`Generator`]. They read only
/// names of the headers, or of a vocabulary.
const OTHER_GENERATORS: &str = "\
    gen-arm-target-def gen-attr-constraint gen-attrs gen-automata gen-avail-interface gen-bytecode \
    gen-convertible-llvmir gen-ctags gen-directive gen-enum-from-llvmir gen-enum-to-llvmir \
    gen-global-isel-combiner gen-intr-from-llvmir gen-llvmir gen-op-from-llvmir gen-openmp-clause \
    gen-opt-parser-defs gen-opt-rst gen-pass gen-riscv-target-def gen-runtime-libcalls gen-spirv \
    gen-target-features gen-target-library-info gen-tosa-avail gen-type-constraint gen-vt gen-x86 \
    null-backend print-records";

/// A step whose generator may read any class or field by its name, as Clang's do.
pub fn custom_step(build: &BuildFacts) -> Option<&Step> {
    build.steps.iter().find(|step| is_custom(step))
}

fn is_custom(step: &Step) -> bool {
    step.generator().is_none() && !OTHER_GENERATORS.split(' ').any(|it| step.name().starts_with(it))
}

pub(super) fn lookups(records: Records<'_>, build: &BuildFacts, names: &[&str]) -> Vec<Lookup> {
    let count = |class, is_found: &dyn Fn(Record<'_>) -> bool| {
        records.derived_unordered(class).into_iter().filter(|&it| is_found(it)).count()
    };
    let mut all = Vec::new();
    for step in &build.steps {
        let mut add =
            |name, found| all.push(Lookup::new(name, format!("the build's `-{step}`"), found));
        if step.name().starts_with(Generator::GlobalIselCombiner.name()) || is_custom(step) {
            let named = step.values().filter(|value| names.contains(value));
            named.for_each(|name| add(name, usize::from(records.def(name).is_some())));
        }
        if let Some(prefix) = step.text(StepOption::MatchPrefix) {
            add(prefix, count(td::Instruction, &|it| it.name().starts_with(prefix)));
        }
        for name in DIALECT_OPTIONS.into_iter().filter_map(|option| step.text(option)) {
            add(name, count(ods::Dialect, &|it| it.get(ods::Dialect::name) == Some(name)));
        }
    }
    // Nothing but that option gives a combiner a use.
    for name in names.iter().filter(|_| !build.knows_all_steps) {
        let is_combiner = records.def(name).is_some_and(|def| def.is_a(td::GICombiner));
        all.push(Lookup::new(name, "the build's `-combiners`", is_combiner));
    }
    all
}
