//! The operands and fields that `Inst` refers to must exist.

use records::{Bit, Bits, FieldName, Finding, wording};

use super::build::Build;
use super::check_set;
use crate::llvm::encodings::EncodingCode::*;
use crate::llvm::encodings::{Encoding, Segments};
use crate::llvm::operands::{Instruction, OperandCode, Slot};
use crate::td::Instruction::{DisableEncoding, InOperandList};
use crate::td::InstructionEncoding::{DecoderMethod, DecoderNamespace, hasCompleteDecoder};
use crate::{Checked, release};

/// Each open field in `Inst` is filled from the operand of the same name.
pub(super) fn check_fields<'w>(
    build: &Build,
    encoding: Encoding<'w>,
    instruction: &Instruction<'w>,
    inst: Bits<'w>,
) -> Checked<()> {
    let may_disable = build.release.has(release::HAS_DISABLE_ENCODING)
        && instruction.record.get(DisableEncoding) != Some("");

    let mut previous = "";
    for bit in inst.iter() {
        let Bit::Field { name, .. } = bit else { continue };
        if std::mem::replace(&mut previous, name) == name {
            continue;
        }
        let finding = match slot_named(instruction, name) {
            Some(slot) if may_disable => disabled_operand(instruction, name, slot),
            None if !build.emits_by_position => Some(without_operand(encoding, instruction, name)),
            _ => None,
        };
        // The emitter leaves alone what is declared with `field`.
        if let Some(finding) = finding
            && encoding.record.has_plain_field(FieldName(name))
        {
            return Err(finding.into());
        }
    }
    Ok(())
}

/// Each `(operand "$name", …)` and `(slice "$name", …)` names an operand, or a part of one.
pub(super) fn check_references(
    encoding: Encoding<'_>,
    instruction: &Instruction<'_>,
    segments: &Segments<'_>,
) -> Checked<()> {
    let mut references = segments.references().enumerate();
    let Some((index, reference)) = references.find(|(_, it)| resolve(instruction, it).is_none())
    else {
        return Ok(());
    };
    let place = segments.place_of_reference(index);
    let Some(path) = reference.strip_prefix('$') else {
        let message = format!("`{reference}` lacks its dollar sign; write `${reference}`");
        return Err(Finding::new(MalformedSegment, place, message).into());
    };
    let (name, part) = path.split_once('.').unwrap_or((path, ""));
    let Some(operand) = instruction.operand_named(name) else {
        return Err(instruction.unknown_operand(name, place).into());
    };
    let parts = instruction.operands[operand].parts.iter().filter_map(|part| part.declared_name);
    let known = match wording::quoted_list(parts, "and") {
        none if none.is_empty() => "no named parts".to_owned(),
        parts => parts,
    };
    let message = format!("`${name}` of {encoding} has no part `{part}`; it has {known}");
    let note = format!("`${name}` is declared here, as `{}`", instruction.operands[operand].record);
    let finding = Finding::new(OperandCode::InvalidPartReference, place, message);
    Err(finding.with_note(instruction.place_of(operand), note).into())
}

pub(super) fn check_decoder_settings(encoding: Encoding<'_>) -> Checked<()> {
    check_set(encoding.record, DecoderNamespace)?;
    check_set(encoding.record, DecoderMethod)?;
    if encoding.has_own_decoder() {
        check_set(encoding.record, hasCompleteDecoder)?;
    }
    Ok(())
}

fn without_operand(encoding: Encoding<'_>, instruction: &Instruction<'_>, field: &str) -> Finding {
    let names = instruction.operands.iter().flat_map(|operand| {
        let parts = operand.parts.iter().filter_map(|part| part.name);
        let whole = operand.parts.first().is_none_or(|part| part.name.is_none());
        parts.chain(whole.then_some(operand.name))
    });
    let spare: Vec<_> =
        names.filter(|name| encoding.record.value(FieldName(name)).is_none()).collect();
    let advice = match wording::quoted_list(spare.iter().map(|name| format!("${name}")), "or") {
        none if none.is_empty() => "give the field a value, or add that operand".to_owned(),
        spare => format!("give the field a value, or give it and {spare} one name"),
    };
    let message = format!(
        "the `Inst` of {encoding} takes bits from `{field}`, but there is no operand `${field}`; \
         {advice}"
    );
    let finding = Finding::new(FieldWithoutOperand, encoding.place_of(FieldName(field)), message);
    match spare.first().and_then(|name| Some((name, slot_named(instruction, name)?))) {
        Some((name, slot)) => finding
            .with_note(instruction.name_place_of(slot.operand), format!("`${name}` has no field")),
        None => {
            let inputs = instruction.record.place().field(InOperandList);
            finding.with_note(inputs, "its inputs are named here")
        }
    }
}

fn disabled_operand(instruction: &Instruction<'_>, field: &str, slot: Slot) -> Option<Finding> {
    let record = instruction.record;
    let mut references = record.get(DisableEncoding)?.split([' ', '\t', ',']);
    let reference = references.find(|reference| resolve(instruction, reference) == Some(slot))?;
    let place = instruction.text_place(DisableEncoding, reference);
    let message = format!(
        "`{reference}` of `{record}` is listed in `DisableEncoding`, but `Inst` takes bits from \
         `{field}`; list only operands that are not encoded"
    );
    Some(Finding::new(DisabledOperandEncoded, place, message))
}

/// A whole operand stands for its first part.
fn slot_named(instruction: &Instruction<'_>, name: &str) -> Option<Slot> {
    let whole = instruction.operand_named(name).map(|operand| Slot { operand, part: 0 });
    whole.or_else(|| instruction.part_named(name))
}

/// `$name` or `$operand.part`.
fn resolve(instruction: &Instruction<'_>, reference: &str) -> Option<Slot> {
    let path = reference.strip_prefix('$')?;
    let Some((name, wanted)) = path.split_once('.') else { return slot_named(instruction, path) };
    let operand = instruction.operand_named(name)?;
    let mut parts = instruction.operands[operand].parts.iter();
    Some(Slot { operand, part: parts.position(|part| part.declared_name == Some(wanted))? })
}
