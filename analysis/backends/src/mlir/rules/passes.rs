//! Passes. Their header stands alone, so a root with passes need not have a dialect's.

use records::{Field, Finding, Record, kind};

use crate::Generator::{PassCapiHeader, PassCapiImpl, PassDecls, PassDoc};
use crate::mlir::MlirCode::{DuplicatePassName, UnsetField};
use crate::mlir::text;
use crate::schema::mlir::passes::{self, CONSTRUCTOR, CPP, DESCRIPTION, HELP, LISTS, PassBase};
use crate::{Context, RootRule, repeats};

#[rustfmt::skip]
pub(crate) static RULES: &[RootRule] = &[
    RootRule::requires(PassBase, &LISTS)
        .reports(&[&UnsetField]).enforced_by(&[PassDecls, PassDoc, PassCapiHeader, PassCapiImpl]),
    RootRule::requires(PassBase, &HELP).reports(&[&UnsetField]).enforced_by(&[PassDecls, PassDoc]),
    RootRule::requires(PassBase, &CPP).reports(&[&UnsetField]).enforced_by(&[PassDecls]),
    RootRule::requires(PassBase, &CONSTRUCTOR)
        .reports(&[&UnsetField]).enforced_by(&[PassDecls, PassCapiImpl]),
    RootRule::requires(PassBase, &DESCRIPTION).reports(&[&UnsetField]).enforced_by(&[PassDoc]),
    RootRule::each(PassBase, duplicate_member)
        .reports(&[&DuplicatePassName]).enforced_by(&[PassDecls]),
    RootRule::root(duplicate_passes).reports(&[&DuplicatePassName]).enforced_by(&[PassDecls]),
];

fn duplicate_member<'w>(_: &Context<'w>, pass: Record<'w>) -> Vec<Finding> {
    let options = || pass.records(PassBase::options);
    let members = options().chain(pass.records(PassBase::statistics));
    let flag = clashes(options(), passes::Option::argument).next().map(|(name, finding)| {
        finding(format!("`{pass}` has two options `{name}`, so making the pass aborts the program"))
    });
    let variable = clashes(members, passes::Option::cppName).next().map(|(name, finding)| {
        finding(format!("`{pass}` has two variables `{name}`, so its C++ will not compile"))
    });
    Vec::from_iter(flag.or(variable))
}

fn duplicate_passes(cx: &Context<'_>) -> Vec<Finding> {
    let mut all = cx.records.error_free_members(PassBase);
    all.sort_by_key(|&pass| cx.records.rank(pass));
    let findings = clashes(all, PassBase::argument).map(|(name, finding)| {
        finding(format!(
            "two passes have the flag `{name}`, so registering both aborts the program"
        ))
    });
    findings.collect()
}

/// Each name that a record repeats in `field`, with what makes a finding of a message about it.
fn clashes<'w>(
    records: impl IntoIterator<Item = Record<'w>>,
    field: Field<kind::string>,
) -> impl Iterator<Item = (&'w str, impl FnOnce(String) -> Finding)> {
    let named = records.into_iter().filter_map(move |it| Some((it, text(it, field)?)));
    repeats(named, |(_, name)| Some(name)).map(move |((first, _), (second, name))| {
        let finding = move |message: String| {
            Finding::new(DuplicatePassName, second.place().field(field), message)
                .with_note(first.place().field(field), "the other is here")
        };
        (name, finding)
    })
}
