//! Instructions that build, but whose operands, text and bits disagree. Each gets one warning.

mod bits;
mod members;
mod operands;
mod placement;
mod registers;
#[cfg(test)]
mod tests;

use records::{FieldName, Finding, Record, RecordId};
use rustc_hash::{FxHashMap, FxHashSet};

use self::placement::Placement;
use super::{decoders, invalid_encodings};
use crate::llvm::Target;
use crate::{Generator, Model, td, unexplained_by};

/// With more classes than this in narrow fields, we assume that the target's C++ renumbers them.
const MAX_NARROW_CLASSES: usize = 3;

/// An operand that more instructions than this may leave to C++ is taken to be its job in all.
const MAX_OMISSIONS: usize = 32;

/// What the lints that are on by default keep of one instruction.
#[derive(Default)]
struct Summary {
    /// The types of the operands that have bits.
    encoded_types: Vec<RecordId>,
    unencoded: Vec<Omission>,
    /// With its operand's type.
    narrow: Option<(RecordId, Finding)>,
    unprinted: Vec<Omission>,
}

/// An operand that the text or `Inst` lacks.
struct Omission {
    name: String,
    ty: RecordId,
    /// Whether the instruction declares a field for it.
    has_field: bool,
    /// `None` if the instruction shows a reason for it.
    finding: Option<Box<Finding>>,
}

/// Operands of which `Inst` has no bits, or too few to tell registers apart.
pub(super) fn lost_operands(target: &Target<'_>) -> Vec<Finding> {
    let summaries = summaries(target);
    let encoded: FxHashSet<_> = summaries.iter().flat_map(|it| &it.encoded_types).collect();
    let classes: FxHashSet<_> = summaries.iter().flat_map(|it| &it.narrow).map(|it| it.0).collect();
    let may_renumber = classes.len() > MAX_NARROW_CLASSES;
    // Only `Inst` reads a field, so one that is declared was not meant for C++.
    let fieldless = summaries.iter().flat_map(|it| &it.unencoded).filter(|it| !it.has_field);
    let conventions = conventions(fieldless);
    let findings = summaries.iter().filter_map(|Summary { unencoded, narrow, .. }| {
        let is_left_to_cpp = || {
            unencoded.iter().any(|it| !it.has_field && conventions.contains(it.name.as_str()))
                || !are_counts_whole(target)
        };
        // A type that no instruction encodes is there for the text alone.
        let lost = unencoded.iter().filter(|it| encoded.contains(&it.ty));
        let mut lost =
            lost.filter(|it| it.finding.is_some() && (it.has_field || !is_left_to_cpp()));
        let narrow = narrow.as_ref().filter(|_| !may_renumber && are_counts_whole(target));
        lost.find_map(|it| it.finding.as_deref()).or(narrow.map(|it| &it.1)).cloned()
    });
    unexplained_by(|| errors(target), findings.collect())
}

pub(super) fn unprinted_operands(target: &Target<'_>) -> Vec<Finding> {
    let summaries = summaries(target);
    // Only those with a reason count, or a mistake in a much-used class would excuse itself.
    let excused = summaries.iter().flat_map(|it| &it.unprinted).filter(|it| it.finding.is_none());
    let conventions = conventions(excused);
    let findings = summaries.iter().filter_map(|summary| {
        let mut lost = summary.unprinted.iter().filter(|it| !conventions.contains(&*it.name));
        lost.find_map(|it| it.finding.as_deref()).filter(|_| are_counts_whole(target)).cloned()
    });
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

/// The names of the operands that are left out many times.
fn conventions<'a>(omissions: impl Iterator<Item = &'a Omission>) -> FxHashSet<&'a str> {
    let mut counts = FxHashMap::<&str, usize>::default();
    omissions.for_each(|it| *counts.entry(&it.name).or_default() += 1);
    counts.into_iter().filter(|&(_, count)| count > MAX_OMISSIONS).map(|(name, _)| name).collect()
}

/// An error that hides some instructions would make a convention of the others look rare.
fn are_counts_whole(target: &Target<'_>) -> bool {
    target.records.is_complete()
}

fn errors(target: &Target<'_>) -> Vec<Finding> {
    [invalid_encodings(target), decoders::unencoded_operands(target)].concat()
}

fn without_other_findings(target: &Target<'_>, findings: Vec<Finding>) -> Vec<Finding> {
    let lost = || if target.runs(Generator::Emitter) { lost_operands(target) } else { Vec::new() };
    unexplained_by(|| [errors(target), lost()].concat(), findings)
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
            let ty = operand.ty.id();
            if operand.has_bits() {
                encoded_types.push(ty);
                if narrow.is_none() {
                    *narrow =
                        registers::narrow_field(target, &placement, operand).map(|it| (ty, it));
                }
            }
            if operand.has_bits() != operand.is_printed && placement.is_free(target, operand) {
                let (list, finding) = match operand.is_printed {
                    true => (&mut *unencoded, operands::unencoded(&placement, operand)),
                    false => (&mut *unprinted, operands::unprinted(&placement, operand)),
                };
                list.push(Omission {
                    name: operand.name.into(),
                    ty,
                    has_field: placement.encoding.record.value(FieldName(operand.name)).is_some(),
                    finding: finding.map(Box::new),
                });
            }
        }
    }
    summary
}
