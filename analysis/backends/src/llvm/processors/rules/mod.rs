//! The rules about processors, one module a generator.

mod aarch64;
mod counters;
mod features;
mod riscv;
#[cfg(test)]
mod tests;
mod units;

use super::ProcessorCode::*;
use super::codes::ProcessorLint::RepeatedProcessorFeature;
use crate::Generator::*;
use crate::llvm::standalone::StandaloneCode::UnsetGeneratorField;
use crate::llvm::standalone::rules::requires;
use crate::schema::llvm::{aarch64 as arm, counters as pfm, packetizer, riscv as rv};
use crate::{RootRule, release, td};

#[rustfmt::skip]
pub(crate) static RULES: &[RootRule] = &[
    RootRule::root(features::too_many).enforced_by(&[Subtarget, TargetFeatures])
        .reports(&[&TooManyFeatures]),
    RootRule::each(td::Processor, features::unset)
        .enforced_by(&[ArmTargetDef, RiscvTargetDef, TargetFeatures])
        .reports(&[&UnsetGeneratorField]),
    RootRule::each(td::Processor, features::repeated).enforced_by(&[Subtarget])
        .reports(&[&RepeatedProcessorFeature]),

    requires(arm::Architecture64, &arm::ARCHITECTURE).enforced_by(&[ArmTargetDef]),
    requires(arm::Extension, &arm::EXTENSION).enforced_by(&[ArmTargetDef]),
    requires(arm::FMVExtension, &arm::FUNCTION_VERSION).enforced_by(&[ArmTargetDef]),
    RootRule::each(arm::FMVExtension, aarch64::unset_feature_bit).enforced_by(&[ArmTargetDef])
        .reports(&[&UnsetGeneratorField]),
    requires(arm::ProcessorAlias, &arm::ALIAS).enforced_by(&[ArmTargetDef]),
    RootRule::each(arm::Architecture64, aarch64::invalid_profile).enforced_by(&[ArmTargetDef])
        .reports(&[&InvalidArchitectureProfile]),
    RootRule::root(aarch64::processors).enforced_by(&[ArmTargetDef]).reports(&[
        &ProcessorArchitectureCount, &RepeatedExtension, &MissingDefaultExtension,
        &InvalidProcessorAlias,
    ]),

    requires(rv::RISCVProcessorModel, &rv::PROCESSOR).enforced_by(&[RiscvTargetDef]),
    requires(rv::RISCVExtension, &rv::EXTENSION).enforced_by(&[RiscvTargetDef]),
    requires(rv::RISCVExtensionBitmask, &rv::BITMASK).enforced_by(&[RiscvTargetDef]),
    requires(rv::RISCVTuneFeature, &rv::TUNE_FEATURE).enforced_by(&[RiscvTargetDef]),
    RootRule::root(riscv::widths).enforced_by(&[RiscvTargetDef])
        .only_if(release::RISCV_HAS_NO_DEFAULT_WIDTH)
        .reports(&[&ProcessorWidthCount]),
    RootRule::root(riscv::duplicate_bits).enforced_by(&[RiscvTargetDef])
        .reports(&[&DuplicateExtensionBit]),
    RootRule::root(riscv::duplicate_directives).enforced_by(&[RiscvTargetDef])
        .reports(&[&DuplicateTuneDirective]),

    requires(packetizer::ComboFuncUnits, &packetizer::COMBINATIONS).enforced_by(&[DfaPacketizer]),
    RootRule::each(td::ProcessorItineraries, units::unlisted)
        .enforced_by(&[DfaPacketizer, Subtarget])
        .reports(&[&UnlistedFunctionalUnit]),

    requires(pfm::ProcPfmCounters, &pfm::COUNTERS).enforced_by(&[Exegesis]),
    requires(pfm::PfmCountersBinding, &pfm::BINDING).enforced_by(&[Exegesis]),
    RootRule::each(pfm::ProcPfmCounters, counters::check).enforced_by(&[Exegesis])
        .reports(&[&InvalidCounter]),
];
