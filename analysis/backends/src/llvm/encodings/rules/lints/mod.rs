//! Instructions that build, but whose operands, text and bits disagree. Each gets one warning.

mod bits;
mod operands;
mod placement;
mod registers;
#[cfg(test)]
mod tests;

use records::{Finding, Record, RecordId};
use rustc_hash::FxHashSet;

use self::placement::Placement;
use super::{decoders, invalid_encodings};
use crate::llvm::Target;
use crate::{Generator, Model, td, unexplained_by};

/// With more classes than this in narrow fields, we assume that the target's C++ renumbers them.
const MAX_NARROW_CLASSES: usize = 3;

/// What the lints that are on by default keep of one instruction.
#[derive(Default)]
struct Summary {
    /// The types of the operands that have bits.
    encoded_types: Vec<RecordId>,
    /// Each with its operand's type, as is `narrow`.
    unencoded: Vec<(RecordId, Finding)>,
    narrow: Option<(RecordId, Finding)>,
    unprinted: Option<Finding>,
}

/// Operands of which `Inst` has no bits, or too few to tell registers apart.
pub(super) fn lost_operands(target: &Target<'_>) -> Vec<Finding> {
    let summaries = summaries(target);
    // A type that no instruction encodes is there for the text alone.
    let encoded: FxHashSet<_> = summaries.iter().flat_map(|it| &it.encoded_types).collect();
    let narrow: FxHashSet<_> = summaries.iter().flat_map(|it| &it.narrow).map(|it| it.0).collect();
    let findings = summaries.iter().filter_map(|summary| {
        let unencoded = summary.unencoded.iter().find(|(ty, _)| encoded.contains(ty));
        let narrow = summary.narrow.as_ref().filter(|_| narrow.len() <= MAX_NARROW_CLASSES);
        unencoded.or(narrow).map(|(_, finding)| finding.clone())
    });
    without_errors(target, findings.collect())
}

pub(super) fn unprinted_operands(target: &Target<'_>) -> Vec<Finding> {
    let findings = summaries(target).into_iter().filter_map(|it| it.unprinted.clone());
    without_other_findings(target, findings.collect())
}

pub(super) fn partial_operands(target: &Target<'_>) -> Vec<Finding> {
    let found = target.each(&target.records.member_ids(td::Instruction), |target, record| {
        Placement::all_of(target, record).find_map(|it| bits::partial_operand(&it)).map(Box::new)
    });
    without_other_findings(
        target,
        found.into_iter().filter_map(|it| it.as_deref().cloned()).collect(),
    )
}

pub(super) fn unset_bits(target: &Target<'_>) -> Vec<Finding> {
    let found = target.each(&target.records.member_ids(td::Instruction), |target, record| {
        Placement::all_of(target, record).find_map(|it| bits::unset_in(&it)).map(Box::new)
    });
    without_other_findings(
        target,
        found.into_iter().filter_map(|it| it.as_deref().cloned()).collect(),
    )
}

fn without_errors(target: &Target<'_>, findings: Vec<Finding>) -> Vec<Finding> {
    if findings.is_empty() {
        return findings;
    }
    let errors = [invalid_encodings(target), decoders::unencoded_operands(target)];
    unexplained_by(errors.iter().flatten(), findings)
}

fn without_other_findings(target: &Target<'_>, findings: Vec<Finding>) -> Vec<Finding> {
    if findings.is_empty() || !target.runs(Generator::Emitter) {
        return without_errors(target, findings);
    }
    unexplained_by(&lost_operands(target), without_errors(target, findings))
}

fn summaries<'w>(target: &Target<'w>) -> Vec<&'w Summary> {
    let all = target.each(&target.records.member_ids(td::Instruction), summarize);
    all.into_iter().filter_map(Option::as_deref).collect()
}

fn summarize<'w>(target: &Target<'w>, record: Record<'w>) -> Option<Box<Summary>> {
    let mut summary = None::<Box<Summary>>;
    for placement in Placement::all_of(target, record) {
        let Summary { encoded_types, unencoded, narrow, unprinted } =
            &mut **summary.get_or_insert_default();
        for operand in &placement.operands {
            let typed = |finding| (operand.ty.id(), finding);
            let is_free = || placement.is_free(target, operand);
            if operand.has_bits() {
                encoded_types.push(operand.ty.id());
                if narrow.is_none() {
                    *narrow = registers::narrow_field(target, &placement, operand).map(typed);
                }
                if unprinted.is_none() && !operand.is_printed && is_free() {
                    *unprinted = operands::unprinted(&placement, operand);
                }
            } else if operand.is_printed && is_free() {
                unencoded.extend(operands::unencoded(&placement, operand).map(typed));
            }
        }
    }
    summary
}
