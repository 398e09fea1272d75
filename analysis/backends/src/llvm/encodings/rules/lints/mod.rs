//! Instructions that build, but whose operands, text and bits disagree. Each gets one warning.

mod placement;
mod registers;
#[cfg(test)]
mod tests;

use records::{Bit, FieldName, Finding, Fix, Record, RecordId, Value};
use rustc_hash::FxHashSet;

use self::placement::{PlacedOperand, Placement};
use super::{decoders, invalid_encodings};
use crate::llvm::Target;
use crate::llvm::encodings::EncodingLint::*;
use crate::td::Instruction::AsmString;
use crate::td::InstructionEncoding::Inst;
use crate::{Generator, Model, td, unexplained_by};

/// What the lints that are on by default keep of one instruction.
#[derive(Default)]
struct Summary {
    /// The types of the operands that have bits.
    encoded_types: Vec<RecordId>,
    /// Each with its operand's type.
    unencoded: Vec<(RecordId, Finding)>,
    narrow: Option<Finding>,
    unprinted: Option<Finding>,
}

/// Operands of which `Inst` has no bits, or too few to tell registers apart.
pub(super) fn lost_operands(target: &Target<'_>) -> Vec<Finding> {
    let summaries = summaries(target);
    // A type that no instruction encodes is there for the text alone.
    let encoded: FxHashSet<_> = summaries.iter().flat_map(|it| &it.encoded_types).collect();
    let findings = summaries.iter().filter_map(|summary| {
        let unencoded = summary.unencoded.iter().find(|(ty, _)| encoded.contains(ty));
        unencoded.map(|(_, finding)| finding).or(summary.narrow.as_ref()).cloned()
    });
    without_errors(target, findings.collect())
}

pub(super) fn unprinted_operands(target: &Target<'_>) -> Vec<Finding> {
    let findings = summaries(target).into_iter().filter_map(|it| it.unprinted.clone());
    without_other_findings(target, findings.collect())
}

pub(super) fn partial_operands(target: &Target<'_>) -> Vec<Finding> {
    let found = target.each(&target.records.member_ids(td::Instruction), |target, record| {
        Placement::all_of(target, record).find_map(|it| partial_operand(&it)).map(Box::new)
    });
    without_other_findings(target, found.into_iter().filter_map(|it| it.as_deref().cloned()).collect())
}

pub(super) fn unset_bits(target: &Target<'_>) -> Vec<Finding> {
    let found = target.each(&target.records.member_ids(td::Instruction), |target, record| {
        Placement::all_of(target, record).find_map(|it| unset_in(&it)).map(Box::new)
    });
    without_other_findings(target, found.into_iter().filter_map(|it| it.as_deref().cloned()).collect())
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
        let summary = summary.get_or_insert_default();
        for operand in &placement.operands {
            if operand.has_bits() {
                summary.encoded_types.push(operand.ty.id());
                let narrow = || registers::narrow_field(target, &placement, operand);
                summary.narrow = summary.narrow.take().or_else(narrow);
            }
            if operand.has_bits() == operand.is_printed || !placement.is_free(target, operand) {
                continue;
            }
            if operand.has_bits() {
                summary.unprinted = summary.unprinted.take().or_else(|| unprinted(&placement, operand));
            } else if !placement.has_custom_code() {
                summary.unencoded.push((operand.ty.id(), unencoded(&placement, operand)));
            }
        }
    }
    summary
}

fn unencoded(placement: &Placement<'_, '_>, operand: &PlacedOperand<'_>) -> Finding {
    let (encoding, name) = (placement.encoding, operand.name);
    let field = encoding.record.value(FieldName(name));
    let is_fixed = field.and_then(Value::as_int).is_some();
    let advice = match field {
        None => format!("declare a field `{name}` and place it in `Inst`"),
        Some(_) if is_fixed => format!("leave the field `{name}` unset"),
        Some(_) => format!("place the field `{name}` in `Inst`"),
    };
    let message = format!(
        "the text of {encoding} shows `${name}`, but `Inst` has no bit of it, so all its values \
         give one encoding; {advice}"
    );
    let declared = placement.instruction.name_place_of(operand.index);
    match is_fixed {
        true => Finding::new(OperandNotEncoded, encoding.place_of(FieldName(name)), message)
            .with_note(declared, format!("`${name}` is declared here")),
        false => Finding::new(OperandNotEncoded, declared, message),
    }
}

fn unprinted(placement: &Placement<'_, '_>, operand: &PlacedOperand<'_>) -> Option<Finding> {
    let instruction = placement.instruction;
    let (text, name) = (instruction.asm_string(), instruction.operands[operand.index].name);
    // A text of one word may be a placeholder, which C++ replaces.
    let (_, operands) = text.trim().split_once([' ', '\t'])?;
    let bare = operands.split(|it: char| !it.is_alphanumeric() && it != '_').find(|&it| it == name);
    let (place, advice) = match bare {
        Some(word) => (instruction.text_place(AsmString, word), "it lacks its dollar sign"),
        None => (instruction.record.place().field(AsmString), "add it"),
    };
    let message = format!(
        "`${name}` has bits in `Inst`, but is not in the text of `{}`, so it is neither printed nor \
         parsed; {advice}",
        instruction.record
    );
    let fix = bare.map(|_| Fix::Rename { wrong: name.into(), right: format!("${name}") });
    let note = format!("`${name}` is declared here");
    let finding = Finding::new(OperandNotPrinted, place, message).with_fixes(fix);
    Some(finding.with_note(instruction.name_place_of(operand.index), note))
}

/// An immediate of which `Inst` has only some bits.
fn partial_operand(placement: &Placement<'_, '_>) -> Option<Finding> {
    let encoding = placement.encoding;
    let immediates = placement.operands.iter().filter(|it| it.has_bits() && it.ty.is_a(td::Operand));
    immediates.filter(|_| !placement.has_custom_code()).find_map(|operand| {
        let field = encoding.record.value(FieldName(operand.name))?.as_bits()?;
        let open = field.iter().enumerate().filter(|(_, bit)| bit.known().is_none());
        let missing = open.map(|(index, _)| index).filter(|&it| !operand.has_bit(it));
        let message = format!(
            "the `Inst` of {encoding} leaves out `{}{{{}}}`, so values that differ only there give \
             one encoding",
            operand.name,
            bit_ranges(missing)?,
        );
        Some(Finding::new(OperandBitsLeftOut, encoding.place_of(FieldName(operand.name)), message))
    })
}

fn unset_in(placement: &Placement<'_, '_>) -> Option<Finding> {
    let encoding = placement.encoding;
    let bits = placement.inst.iter().enumerate().filter(|_| !placement.has_custom_code());
    // `Inst` may be as wide as the target's longest instruction.
    let size = encoding.record.get(td::InstructionEncoding::Size).filter(|&it| it > 0);
    let used = bits.take(size.map_or(usize::MAX, |bytes| (bytes as usize).saturating_mul(8)));
    let unset = used.filter(|&(_, bit)| bit == Bit::Unset).map(|(index, _)| index);
    let message = format!(
        "{encoding} leaves `{}{{{}}}` unset, so those bits are emitted as 0 and ignored in decoding",
        Inst.name().0,
        bit_ranges(unset)?,
    );
    Some(Finding::new(UnsetEncodingBits, encoding.record.place(), message))
}

/// `7...4, 1`, from rising positions. `None` if there are none.
fn bit_ranges(positions: impl Iterator<Item = usize>) -> Option<String> {
    let positions = Vec::from_iter(positions);
    let ranges = positions.chunk_by(|low, high| low + 1 == *high).rev().map(|run| match run {
        [low, .., high] => format!("{high}...{low}"),
        _ => run[0].to_string(),
    });
    (!positions.is_empty()).then(|| Vec::from_iter(ranges).join(", "))
}
