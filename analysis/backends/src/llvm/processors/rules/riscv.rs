//! The processors, profiles and extensions of RISC-V's target parser.

use records::{Field, Finding, Record, kind};

use crate::llvm::processors::ProcessorCode::*;
use crate::schema::llvm::riscv::RISCVExtensionBitmask::{BitPos, GroupID};
use crate::schema::llvm::riscv::RISCVProcessorModel::DefaultMarch;
use crate::schema::llvm::riscv::RISCVTuneFeature::{NegativeDirectiveName, PositiveDirectiveName};
use crate::schema::llvm::riscv::{
    RISCVExtensionBitmask, RISCVProcessorModel, RISCVProfile, RISCVTuneFeature,
};
use crate::{Context, repeats, td};

pub(super) fn widths(cx: &Context<'_>) -> Vec<Finding> {
    let mut processors = cx.records.error_free_members(RISCVProcessorModel);
    processors.retain(|it| it.get(DefaultMarch) == Some(""));
    let processors = processors.into_iter().map(|it| width(it, td::Processor::Features));
    let profiles = cx.records.error_free_members(RISCVProfile).into_iter();
    let profiles = profiles.map(|it| width(it, td::SubtargetFeature::Implies));
    processors.chain(profiles).flatten().collect()
}

/// The architecture string is made from the features that are listed, not from those they imply.
fn width(record: Record<'_>, features: Field<kind::list>) -> Option<Finding> {
    let names = record.get(features)?.iter();
    let names = names.map(|it| it.as_record()?.get(td::SubtargetFeature::Name));
    let mut widths: Vec<_> = names.collect::<Option<_>>()?;
    widths.retain(|name| ["32bit", "64bit"].contains(name));
    let message = match widths.len() {
        0 => format!(
            "`{record}` lists neither the feature `32bit` nor `64bit`, so its architecture string \
             starts with `rv0`"
        ),
        1 => return None,
        _ => format!("`{record}` states its width twice; expected one `32bit` or `64bit`"),
    };
    Some(Finding::new(ProcessorWidthCount, record.place().field(features), message))
}

pub(super) fn duplicate_bits(cx: &Context<'_>) -> Vec<Finding> {
    let extensions = cx.records.error_free_members(RISCVExtensionBitmask);
    let twice = repeats(extensions, |it| it.value(GroupID)?.as_int().zip(it.get(BitPos)));
    let findings = twice.map(|(first, second)| {
        let message = format!("`{first}` already has this bit of the group");
        Finding::new(DuplicateExtensionBit, second.place().field(BitPos), message)
            .with_note(first.place().field(BitPos), format!("the bit of `{first}`"))
    });
    findings.collect()
}

pub(super) fn duplicate_directives(cx: &Context<'_>) -> Vec<Finding> {
    let features = cx.records.error_free_members(RISCVTuneFeature).into_iter();
    let directives =
        features.flat_map(|it| [(it, PositiveDirectiveName), (it, NegativeDirectiveName)]);
    let mut twice = Vec::from_iter(repeats(directives, |(feature, field)| feature.get(field)));
    // The negative directive is mostly made from the positive one.
    twice.dedup_by_key(|(_, (feature, _))| *feature);
    let findings = twice.into_iter().map(|((first, first_field), (second, field))| {
        let name = second.get(field).unwrap_or_default();
        let message = format!("`{first}` already has a directive named `{name}`");
        Finding::new(DuplicateTuneDirective, second.place().field(field), message)
            .with_note(first.place().field(first_field), "it is named here")
    });
    findings.collect()
}
