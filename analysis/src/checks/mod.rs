//! The rules of `llvm-tblgen`'s backends, one module a family.

mod aliases;
mod encodings;
mod fragments;
mod operands;
mod patterns;
mod registers;
mod scheduling;
mod tables;

use rayon::prelude::*;

use crate::diagnostics::{Family, Finding};
use crate::records::{Record, Records};
use crate::target::{Backend, Target};

type Check = for<'c, 'w> fn(&Context<'c, 'w>) -> Vec<Finding>;

const CHECKS: &[(Family, Check)] = &[
    // The families run side by side, and their findings keep this order.
    (Family::Operands, operands::check),
    (Family::Aliases, aliases::check),
    (Family::Registers, registers::check),
    (Family::Patterns, patterns::check),
    (Family::Fragments, patterns::check_fragments_alone),
    (Family::Scheduling, scheduling::check),
    (Family::Tables, tables::check),
    (Family::Encodings, encodings::check),
];

pub(crate) struct Request<'r> {
    pub(crate) families: &'r [Family],
    /// The backends that the build runs, such as `gen-asm-writer`, if it says.
    pub(crate) backends: Option<&'r [String]>,
    /// Unwinds if the result is no longer wanted. Any thread may call it.
    pub(crate) check_cancelled: &'r (dyn Fn() + Sync),
}

impl Request<'_> {
    /// False only if the build is known and leaves `backend` out. This is the whole test for a
    /// backend that every build runs once the records that it reads exist.
    fn may_run(&self, backend: Backend) -> bool {
        let is_it = |name: &String| Backend::named(name) == Some(backend);
        self.backends.is_none_or(|names| names.iter().any(is_it))
    }
}

/// What a check may look at.
pub(crate) struct Context<'c, 'w> {
    pub(crate) records: Records<'w>,
    pub(crate) target: &'c Target<'w>,
    request: &'c Request<'c>,
}

impl<'w> Context<'_, 'w> {
    /// The records of a class that no error has touched, in the order of their definitions.
    pub(crate) fn sound_records(&self, class: &str) -> Vec<Record<'w>> {
        self.records.sound_members(class)
    }

    pub(crate) fn check_cancelled(&self) {
        (self.request.check_cancelled)();
    }
}

pub(crate) fn run(records: Records<'_>, request: &Request<'_>) -> Vec<Finding> {
    let wants_tables = request.families.contains(&Family::Tables);
    let (mut findings, more) = rayon::join(
        || check_target(records, request),
        || wants_tables.then(|| tables::check_any_root(records, request)),
    );
    findings.extend(more.into_iter().flatten());
    findings
}

fn check_target(records: Records<'_>, request: &Request<'_>) -> Vec<Finding> {
    let Some(mut target) = Target::new(records) else { return Vec::new() };
    if let Some(backends) = request.backends {
        target = target.built_with(backends);
    }
    let cx = Context { records, target: &target, request };
    let wanted = CHECKS.par_iter().filter(|(family, _)| request.families.contains(family));
    wanted.flat_map_iter(|(_, check)| check(&cx)).collect()
}
