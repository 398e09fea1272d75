//! The architectures, processors and aliases of AArch64's target parser.

use records::{Finding, Record};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::llvm::processors::ProcessorCode::*;
use crate::llvm::standalone::StandaloneCode::UnsetGeneratorField;
use crate::llvm::standalone::rules::listed;
use crate::schema::llvm::aarch64::Architecture64::{DefaultExts, Profile};
use crate::schema::llvm::aarch64::ProcessorAlias::Alias;
use crate::schema::llvm::aarch64::{
    Architecture64, Extension, ExtensionWithMArch, FEATURE_BIT, FMVExtension, ProcessorAlias,
};
use crate::td::Processor::{Features, Name};
use crate::{Checked, Context, ReadError, error_free, repeats, requirements, td};

pub(super) fn invalid_profile<'w>(_: &Context<'w>, architecture: Record<'w>) -> Vec<Finding> {
    let profile = architecture.get(Profile).filter(|&it| it != "a" && it != "r");
    Vec::from_iter(profile.map(|profile| {
        let message = format!("`{profile}` is not a profile; expected `a` or `r`");
        Finding::new(InvalidArchitectureProfile, architecture.place().field(Profile), message)
    }))
}

pub(super) fn processors(cx: &Context<'_>) -> Vec<Finding> {
    // The generator reads no processor of 32-bit ARM.
    if cx.records.class(Architecture64).is_none() {
        return Vec::new();
    }
    let (mut findings, mut in_use) = (invalid_aliases(cx), FxHashSet::default());
    let processors = cx.records.error_free_members(td::ProcessorModel).into_iter();
    for processor in processors.filter(|it| it.get(Name) != Some("apple-latest")) {
        match architecture_of(cx, processor) {
            Ok(architecture) => in_use.extend([architecture]),
            Err(error) => findings.extend(error.into_finding()),
        }
        findings.extend(repeated_extensions(processor));
    }
    // An architecture builds on the earlier ones, so only the first to lack an extension is blamed.
    let mut blamed = FxHashSet::default();
    let architectures = cx.records.error_free_members(Architecture64).into_iter();
    let architectures = architectures.filter(|it| in_use.contains(it));
    findings.extend(architectures.filter_map(|it| missing_default(it, &mut blamed)));
    findings
}

fn architecture_of<'w>(cx: &Context<'w>, processor: Record<'w>) -> Checked<Record<'w>> {
    if processor.get(Name).ok_or(ReadError::Inherited)? == "generic" {
        return cx.records.def("HasV8_0aOps").ok_or(ReadError::Inherited);
    }
    for feature in processor.get(Features).ok_or(ReadError::Inherited)?.iter() {
        error_free(feature.as_record().ok_or(ReadError::Inherited)?)?;
    }
    let mut architectures = listed(processor, Features);
    architectures.retain(|(feature, _)| feature.is_a(Architecture64));
    Err(ReadError::from(match &architectures[..] {
        [(only, _)] => return Ok(*only),
        [] => {
            let message = "a processor needs an `Architecture64` among its features";
            Finding::new(ProcessorArchitectureCount, processor.place().field(Features), message)
        }
        [(first, first_place), (_, place), ..] => {
            let message = format!("the processor already has the architecture `{first}`");
            Finding::new(ProcessorArchitectureCount, place.clone(), message)
                .with_note(first_place.clone(), "it is listed here")
        }
    }))
}

fn repeated_extensions(processor: Record<'_>) -> Vec<Finding> {
    let mut extensions = listed(processor, Features);
    extensions.retain(|(feature, _)| feature.is_a(Extension));
    let twice = repeats(&extensions, |(extension, _)| {
        extension.get(Extension::ArchExtKindSpelling).map(str::to_ascii_uppercase)
    });
    let findings = twice.map(|((first, first_place), (second, place))| {
        let message = match first == second {
            true => format!("the processor already has `{first}`"),
            false => format!("the processor already has `{first}`, whose enumerator is the same"),
        };
        Finding::new(RepeatedExtension, place.clone(), message)
            .with_note(first_place.clone(), "it is listed here")
    });
    findings.collect()
}

fn missing_default<'w>(
    architecture: Record<'w>,
    blamed: &mut FxHashSet<Record<'w>>,
) -> Option<Finding> {
    let defaults = architecture.get(DefaultExts)?.iter().map(|it| it.as_record());
    let defaults: FxHashSet<_> = defaults.collect::<Option<_>>()?;
    let mut missing = implied_by(architecture);
    missing
        .retain(|&it| it.is_a(ExtensionWithMArch) && !defaults.contains(&it) && blamed.insert(it));
    let extension = missing.first()?;
    let message =
        format!("`{architecture}` implies `{extension}`, so its `DefaultExts` need it too");
    let finding = Finding::new(MissingDefaultExtension, architecture.place(), message);
    Some(finding.with_note(architecture.place().field(DefaultExts), "its default extensions"))
}

/// The feature, and then all that it implies, the nearest first.
fn implied_by(feature: Record<'_>) -> Vec<Record<'_>> {
    let (mut all, mut seen, mut next) = (vec![feature], FxHashSet::from_iter([feature]), 0);
    while let Some(&feature) = all.get(next) {
        let implied = feature.records(td::SubtargetFeature::Implies);
        all.extend(implied.filter(|&it| !it.is_broken() && seen.insert(it)));
        next += 1;
    }
    all
}

fn invalid_aliases(cx: &Context<'_>) -> Vec<Finding> {
    let processors = cx.records.derived_from(td::ProcessorModel).into_iter();
    let processors: FxHashMap<_, _> = processors.map(|it| (it.get(Name), it)).collect();
    let (mut named, mut findings) = (processors.clone(), Vec::new());
    for alias in cx.records.error_free_members(ProcessorAlias) {
        let Some((name, meaning)) = alias.get(Name).zip(alias.get(Alias)) else { continue };
        let is_known = processors.contains_key(&Some(meaning)) || processors.contains_key(&None);
        if let Some(first) = named.insert(Some(name), alias) {
            let message = format!("there is already a processor or an alias named `{name}`");
            let finding = Finding::new(InvalidProcessorAlias, alias.place().field(Name), message);
            findings.push(finding.with_note(first.place().field(Name), "it is named here"));
        } else if !is_known && cx.records.is_complete() {
            let message = format!("no `ProcessorModel` is named `{meaning}`");
            findings.push(Finding::new(InvalidProcessorAlias, alias.place().field(Alias), message));
        }
    }
    findings
}

/// From 22, only a version that stands for an extension has a bit.
pub(super) fn unset_feature_bit<'w>(cx: &Context<'w>, version: Record<'w>) -> Vec<Finding> {
    let feature = version.get(FMVExtension::BackendFeature);
    let is_meant = |it: Record<'_>| {
        let shown = it.get(Extension::UserVisibleName).filter(|name| !name.is_empty());
        shown.or(it.get(td::SubtargetFeature::Name)) == feature
    };
    let mut findings = requirements::unset(version, FEATURE_BIT, UnsetGeneratorField.into());
    findings.retain(|_| cx.records.derived_unordered(Extension).into_iter().any(is_meant));
    findings
}
