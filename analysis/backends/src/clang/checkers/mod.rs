//! The checkers and packages of Clang's static analyzer.

#[cfg(test)]
mod tests;

use records::{Finding, Record};

use self::CheckerCode::*;
use crate::Generator::Checkers;
use crate::clang::links::{lineage, listed};
use crate::schema::clang::checkers::{self, Checker, CmdLineOption, Package};
use crate::{Context, RootRule, repeats, unset_fields};

records::codes! {
    CheckerCode in Clang {
        InvalidChecker = "invalid-checker",
        DuplicateChecker = "duplicate-checker" as Warning,
    }
}

pub(crate) static RULES: &[RootRule] = &[
    RootRule::requires(Checker, &checkers::CHECKER)
        .reports(&[&InvalidChecker])
        .enforced_by(&[Checkers]),
    RootRule::requires(Package, &checkers::PACKAGE)
        .reports(&[&InvalidChecker])
        .enforced_by(&[Checkers]),
    RootRule::each(Checker, undocumented).reports(&[&InvalidChecker]).enforced_by(&[Checkers]),
    RootRule::each(Checker, unset_dependencies)
        .reports(&[&InvalidChecker])
        .enforced_by(&[Checkers]),
    RootRule::each(Package, in_itself).reports(&[&InvalidChecker]).enforced_by(&[Checkers]),
    RootRule::each(Checker, options)
        .reports(&[&InvalidChecker, &DuplicateChecker])
        .enforced_by(&[Checkers]),
    RootRule::each(Package, options)
        .reports(&[&InvalidChecker, &DuplicateChecker])
        .enforced_by(&[Checkers]),
    RootRule::root(namesakes).reports(&[&DuplicateChecker]).enforced_by(&[Checkers]),
];

fn undocumented<'w>(_: &Context<'w>, checker: Record<'w>) -> Vec<Finding> {
    let unset = checker.value(Checker::Documentation).filter(|it| it.as_int().is_none());
    Vec::from_iter(unset.map(|_| {
        let message = format!(
            "`{checker}` must derive from `Documentation<HasDocumentation>` or \
             `Documentation<NotDocumented>`"
        );
        Finding::new(InvalidChecker, checker.place(), message)
    }))
}

/// The lists themselves may be unset.
fn unset_dependencies<'w>(_: &Context<'w>, checker: Record<'w>) -> Vec<Finding> {
    let lists = [Checker::Dependencies, Checker::WeakDependencies].into_iter();
    let given = lists.filter(|&it| checker.get(it).is_some()).map(|it| it.name());
    unset_fields(checker, &Vec::from_iter(given), InvalidChecker)
}

fn in_itself<'w>(_: &Context<'w>, package: Record<'w>) -> Vec<Finding> {
    let outermost = lineage(package, Package::ParentPackage).pop();
    let is_cyclic = outermost.and_then(|it| it.get(Package::ParentPackage)) == Some(package);
    Vec::from_iter(is_cyclic.then(|| {
        let place = package.place().field(Package::ParentPackage);
        Finding::new(InvalidChecker, place, format!("the package `{package}` is inside itself"))
    }))
}

fn options<'w>(_: &Context<'w>, owner: Record<'w>) -> Vec<Finding> {
    let fields = [Checker::CheckerOptions, Package::PackageOptions];
    let options = Vec::from_iter(fields.into_iter().flat_map(|it| listed(owner, it)));
    let untyped = options.iter().filter(|(option, _)| {
        option.value(CmdLineOption::Type).is_some_and(|it| !matches!(it.as_int(), Some(0..=2)))
    });
    let untyped = untyped.map(|(option, _)| {
        let message = "an option's type is `Integer`, `String` or `Boolean`";
        Finding::new(InvalidChecker, option.place().field(CmdLineOption::Type), message)
    });
    let repeated = repeats(&options, |(option, _)| option.get(CmdLineOption::CmdFlag));
    let repeated = repeated.map(|((_, first), (_, place))| {
        let message = format!("`{owner}` already has an option with this flag");
        Finding::new(DuplicateChecker, place.clone(), message)
            .with_note(first.clone(), "the first one")
    });
    untyped.chain(repeated).collect()
}

fn namesakes(cx: &Context<'_>) -> Vec<Finding> {
    let name = |checker: Record<'_>| checker.place().field(Checker::CheckerName);
    let repeated = repeats(cx.records.error_free_members(Checker), |it| {
        Some((it.get(Checker::ParentPackage), it.get(Checker::CheckerName)?))
    });
    let findings = repeated.map(|(first, again)| {
        let message =
            format!("`{first}` has this name in the same package, so users can name only one");
        Finding::new(DuplicateChecker, name(again), message).with_note(name(first), "the first one")
    });
    findings.collect()
}
