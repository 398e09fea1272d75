//! The rules of `llvm-tblgen`'s backends, one module a family.

mod aliases;
mod encodings;
mod fragments;
mod mlir;
mod operands;
mod patterns;
mod registers;
mod scheduling;
mod tables;

use crate::diagnostics::{Family, Finding};
use crate::records::{Record, RecordId, Records};
use crate::reuse::{self, KeptMemos, Memos};
use crate::target::{Backend, Target};

type Rule = for<'c, 'w> fn(&Context<'c, 'w>) -> Vec<Finding>;

#[derive(Clone, Copy)]
enum Check {
    Target(Rule),
    /// It also holds in a root that defines no `Target`.
    AnyRoot(fn(Root<'_, '_>) -> Vec<Finding>),
}

/// These run side by side, and their findings keep this order.
const CHECKS: &[(Family, Check)] = &[
    (Family::Operands, Check::Target(|cx| cx.once(operands::check))),
    (Family::Aliases, Check::Target(|cx| cx.once(aliases::check))),
    (Family::Registers, Check::Target(registers::check)),
    (Family::Patterns, Check::Target(patterns::check)),
    (Family::Fragments, Check::Target(patterns::check_fragments_alone)),
    (Family::Scheduling, Check::Target(|cx| cx.once(scheduling::check))),
    (Family::Tables, Check::Target(tables::check)),
    (Family::Encodings, Check::Target(|cx| cx.once(encodings::check))),
    (Family::Tables, Check::AnyRoot(|root| root.once(tables::check_intrinsics))),
    (Family::Tables, Check::AnyRoot(|root| root.once(tables::check_searchable))),
    (Family::Mlir, Check::AnyRoot(mlir::check)),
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

/// What a check of any root may look at.
#[derive(Clone, Copy)]
struct Root<'c, 'w> {
    records: Records<'w>,
    request: &'c Request<'c>,
    memos: &'c Memos,
}

impl<'c, 'w> Root<'c, 'w> {
    /// As [`Context::once`].
    fn once(
        self,
        rule: impl Fn(Records<'w>, &Request<'c>) -> Vec<Finding> + 'static,
    ) -> Vec<Finding> {
        reuse::once(self, move |root| rule(root.records, root.request))
    }
}

/// What a check of a target may look at.
pub(crate) struct Context<'c, 'w> {
    pub(crate) records: Records<'w>,
    pub(crate) target: &'c Target<'w>,
    request: &'c Request<'c>,
    memos: &'c Memos,
}

impl<'c, 'w> Context<'c, 'w> {
    /// The records of a class that no error has touched, in the order of their definitions.
    pub(crate) fn sound_records(&self, class: &str) -> Vec<Record<'w>> {
        self.records.sound_members(class)
    }

    /// Keeps what a rule finds until something that it has read changes.
    fn once<T: Clone + Send + Sync + 'static>(&self, rule: impl Fn(&Self) -> T + 'static) -> T {
        reuse::once(self, move |cx| {
            cx.check_cancelled();
            rule(cx)
        })
    }

    /// As [`Context::once`], for each sound record of a class, by name.
    fn each<T: IntoIterator<Item = Finding>>(
        &self,
        class: &str,
        rule: impl Fn(&Self, Record<'w>) -> T + Sync + 'static,
    ) -> Vec<Finding> {
        let found = self.map(&self.records.member_ids(class), move |cx, record| {
            let record = Some(record).filter(|record| !record.is_broken());
            record.into_iter().flat_map(|record| rule(cx, record)).collect::<Box<[Finding]>>()
        });
        found.into_iter().flatten().cloned().collect()
    }

    /// As [`Context::once`], for each of these records.
    fn map<T: Send + Sync + 'static>(
        &self,
        records: &[RecordId],
        rule: impl Fn(&Self, Record<'w>) -> T + Sync + 'static,
    ) -> Vec<&'c T> {
        self.memos.each(self, records, move |cx, id| {
            cx.check_cancelled();
            rule(cx, cx.records.record(id))
        })
    }

    pub(crate) fn check_cancelled(&self) {
        (self.request.check_cancelled)();
    }
}

/// Keeping results costs time and memory, which pays only if there will be edits.
pub(crate) fn run(
    records: Records<'_>,
    kept: Option<&KeptMemos>,
    request: &Request<'_>,
) -> Vec<Finding> {
    let target = Target::built_with(records, request.backends);
    let basis = (target.as_ref().map(Target::basis), request.backends);
    let memos = &kept.map_or_else(|| Memos::transient(records).into(), |it| it.on(records, basis));
    let cx = target.as_ref().map(|target| Context { records, target, request, memos });
    let mut wanted = CHECKS.to_vec();
    wanted.retain(|(family, _)| request.families.contains(family));
    let run = |(_, check): &(Family, Check)| match check {
        Check::Target(check) => cx.as_ref().map(check).unwrap_or_default(),
        Check::AnyRoot(check) => check(Root { records, request, memos }),
    };
    memos.serve(|| reuse::in_parallel(&wanted, run)).concat()
}
