//! The names in a build's command lines.

use records::{Record, Records};
use regex::Regex;

use super::Lookup;
use super::generators::is_opaque;
use crate::mlir::full_name;
use crate::schema::{ods, td};
use crate::{BuildFacts, Generator, StepOption};

const DIALECT_OPTIONS: [StepOption; 4] = [
    StepOption::Dialect,
    StepOption::TypeDefsDialect,
    StepOption::AttrDefsDialect,
    StepOption::BindDialect,
];
const OP_FILTERS: [StepOption; 2] = [StepOption::OpIncludeRegex, StepOption::OpExcludeRegex];

pub(super) fn lookups(records: Records<'_>, build: &BuildFacts, names: &[&str]) -> Vec<Lookup> {
    let count = |class, is_found: &dyn Fn(Record<'_>) -> bool| {
        records.derived_unordered(class).into_iter().filter(|&it| is_found(it)).count()
    };
    let mut all = Vec::new();
    for step in &build.steps {
        let mut add =
            |name, found| all.push(Lookup::new(name, format!("the build's `-{step}`"), found));
        if step.name().starts_with(Generator::GlobalIselCombiner.name()) || is_opaque(step) {
            let named = step.values().filter(|value| names.contains(value));
            named.for_each(|name| add(name, usize::from(records.def(name).is_some())));
        }
        if let Some(prefix) = step.text(StepOption::MatchPrefix) {
            add(prefix, count(td::Instruction, &|it| it.name().starts_with(prefix)));
        }
        for name in DIALECT_OPTIONS.into_iter().filter_map(|option| step.text(option)) {
            add(name, count(ods::Dialect, &|it| it.get(ods::Dialect::name) == Some(name)));
        }
        for pattern in OP_FILTERS.into_iter().filter_map(|option| step.text(option)) {
            let Ok(regex) = Regex::new(pattern) else { continue };
            add(pattern, count(ods::Op, &|op| full_name(op).is_some_and(|it| regex.is_match(&it))));
        }
    }
    // Nothing but that option gives a combiner a use.
    for name in names.iter().filter(|_| !build.knows_all_steps) {
        let is_combiner = records.def(name).is_some_and(|def| def.is_a(td::GICombiner));
        all.push(Lookup::new(name, "the build's `-combiners`", is_combiner));
    }
    all
}
