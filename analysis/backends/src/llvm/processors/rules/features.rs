//! The features of a target and of its processors.

use records::{Finding, Record};

use crate::llvm::processors::ProcessorCode::TooManyFeatures;
use crate::llvm::processors::codes::ProcessorLint::RepeatedProcessorFeature;
use crate::llvm::standalone::StandaloneCode::UnsetGeneratorField;
use crate::llvm::standalone::rules::listed;
use crate::release::{self, Difference};
use crate::schema::llvm::{aarch64, riscv};
use crate::td::Processor::{Features, Name, TuneFeatures};
use crate::{Context, Generator, fields, repeats, td, unset_fields};

/// The bits of a set of features, where LLVM's C++ header is not there to tell. One is reserved.
const CAPACITIES: [(Difference, usize); 3] = [
    (release::FEATURE_SETS_HAVE_256_BITS, 256),
    (release::FEATURE_SETS_HAVE_320_BITS, 320),
    (release::FEATURE_SETS_HAVE_384_BITS, 384),
];

pub(super) fn too_many(cx: &Context<'_>) -> Vec<Finding> {
    let count = cx.records.member_ids(td::SubtargetFeature).len();
    let of_release = CAPACITIES.into_iter().find(|&(sets, _)| cx.release().surely_has(sets));
    let bits = cx.config.build.feature_bits.or(of_release.map(|(_, bits)| bits));
    let Some(bits) = bits.filter(|bits| (1..=count).contains(bits)) else { return Vec::new() };
    let limit = bits - 1;
    let message = format!(
        "the target has {count} features, but `MAX_SUBTARGET_FEATURES` leaves room for {limit}"
    );
    let surplus = cx.records.error_free_members(td::SubtargetFeature).into_iter().nth(limit);
    Vec::from_iter(surplus.map(|it| Finding::new(TooManyFeatures, it.place(), message)))
}

/// With `-gen-subtarget`, the rules of tables report these.
pub(super) fn unset<'w>(cx: &Context<'w>, processor: Record<'w>) -> Vec<Finding> {
    let is_read = cx.runs(Generator::TargetFeatures)
        || processor.is_a(riscv::RISCVProcessorModel)
        || processor.is_a(td::ProcessorModel)
            && cx.records.class(aarch64::Architecture64).is_some();
    if cx.runs(Generator::Subtarget) || !is_read {
        return Vec::new();
    }
    unset_fields(processor, fields![td::Processor: Name, Features], UnsetGeneratorField)
}

pub(super) fn repeated<'w>(cx: &Context<'w>, processor: Record<'w>) -> Vec<Finding> {
    let Some(name) = processor.get(Name) else { return Vec::new() };
    let lists = [(Features, false), (TuneFeatures, true)];
    let listed = Vec::from_iter(lists.into_iter().flat_map(|(field, is_tuned)| {
        listed(processor, field).into_iter().map(move |(it, place)| (it, place, is_tuned))
    }));
    let twice = repeats(&listed, |(feature, ..)| Some(*feature));
    let findings = twice.filter_map(|((_, first, was_tuned), (feature, place, is_tuned))| {
        // `repeated-extension` speaks for these.
        let is_error =
            !is_tuned && feature.is_a(aarch64::Extension) && cx.runs(Generator::ArmTargetDef);
        let message = match was_tuned == is_tuned {
            true => format!("the processor `{name}` lists `{feature}` twice"),
            false => format!(
                "the processor `{name}` has `{feature}` both as a feature and as a tune feature, \
                 so tuning for another processor does not turn it off"
            ),
        };
        let finding = Finding::new(RepeatedProcessorFeature, place.clone(), message);
        (!is_error).then(|| finding.with_note(first.clone(), "it is first listed here"))
    });
    findings.collect()
}
