//! The smaller backends, each of which turns the records of one class into a table or a function.

mod codes;
mod compression;
mod conventions;
mod entries;
mod expansions;
mod features;
mod fusions;
mod intrinsics;
mod mappings;
mod searchable;
#[cfg(test)]
mod tests;

use records::{Finding, Record};

pub use self::codes::TableCode;
use crate::llvm::{Target, TargetRule};
use crate::{Checked, Generator, Model, ReadError, RootRule, distinct, repeats, unset_fields_str};

pub(crate) static RULES: &[TargetRule] = {
    use crate::llvm::tables::TableCode::*;
    &[TargetRule::root(check).reports(&[
        &UnsetTableField,
        &DuplicateFeatureName,
        &DuplicateProcessorName,
        &UnknownConventionAction,
        &ShadowRegisterCount,
        &UnknownConventionRegister,
        &InvalidConventionType,
        &UnknownFilterClass,
        &UnknownEntryField,
        &MappingColumnCount,
        &AmbiguousMapping,
        &InvalidExpansionResult,
        &ExpansionOperandCount,
        &ExpansionOperandMismatch,
        &UnknownExpansionOperand,
        &MisreadOperand,
        &InvalidCompressionPair,
        &CompressionOperandCount,
        &CompressionOperandMismatch,
        &UnmatchedCompressionName,
        &MissingImmediateTest,
        &NestedCompressionCondition,
        &CompressionWithoutSubtarget,
        &EmptyTable,
        &InvalidColumnType,
        &InvalidTableKey,
        &InvalidIntrinsicName,
        &ConflictingIntrinsicNames,
        &DuplicateBuiltinName,
        &InvalidIntrinsicProperty,
        &InvalidIntrinsicSignature,
        &UnsupportedFusionPredicate,
    ])]
};

pub(crate) static ROOT_RULES: &[RootRule] = {
    use crate::llvm::tables::TableCode::*;
    &[RootRule::root(|cx| [intrinsics::check(cx), searchable::check(cx)].concat()).reports(&[
        &UnsetTableField,
        &DuplicateFeatureName,
        &DuplicateProcessorName,
        &UnknownConventionAction,
        &ShadowRegisterCount,
        &UnknownConventionRegister,
        &InvalidConventionType,
        &UnknownFilterClass,
        &UnknownEntryField,
        &MappingColumnCount,
        &AmbiguousMapping,
        &InvalidExpansionResult,
        &ExpansionOperandCount,
        &ExpansionOperandMismatch,
        &UnknownExpansionOperand,
        &MisreadOperand,
        &InvalidCompressionPair,
        &CompressionOperandCount,
        &CompressionOperandMismatch,
        &UnmatchedCompressionName,
        &MissingImmediateTest,
        &NestedCompressionCondition,
        &CompressionWithoutSubtarget,
        &EmptyTable,
        &InvalidColumnType,
        &InvalidTableKey,
        &InvalidIntrinsicName,
        &ConflictingIntrinsicNames,
        &DuplicateBuiltinName,
        &InvalidIntrinsicProperty,
        &InvalidIntrinsicSignature,
        &UnsupportedFusionPredicate,
    ])]
};

fn check(cx: &Target<'_>) -> Vec<Finding> {
    let rules: [(Generator, fn(&Target<'_>) -> Vec<Finding>); 6] = [
        (Generator::Subtarget, |cx| cx.once(features::check)),
        (Generator::CallingConv, |cx| cx.once(conventions::check)),
        (Generator::InstrInfo, |cx| cx.once(mappings::check)),
        (Generator::PseudoLowering, |cx| cx.once(expansions::check)),
        (Generator::CompressInst, |cx| cx.once(compression::check)),
        (Generator::MacroFusion, |cx| cx.once(fusions::check)),
    ];
    let rules = rules.iter().filter(|&&(backend, _)| cx.runs(backend));
    rules.flat_map(|(_, check)| check(cx)).collect()
}

fn require_values(record: Record<'_>, fields: &[&str]) -> Checked<()> {
    let first = unset_fields_str(record, fields, TableCode::UnsetTableField).into_iter().next();
    first.map_or(Ok(()), |finding| Err(finding.into()))
}

fn faults<T>(results: impl IntoIterator<Item = Checked<T>>) -> Vec<Finding> {
    results.into_iter().filter_map(Result::err).filter_map(ReadError::into_finding).collect()
}
