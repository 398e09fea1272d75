//! Operands that are only in the text, or only in the bits.

use records::{FieldName, Finding, Fix, Value};

use super::placement::{PlacedOperand, Placement};
use crate::llvm::encodings::EncodingLint::{OperandNotEncoded, OperandNotPrinted};
use crate::td;
use crate::td::Instruction::{AsmMatchConverter, AsmString};

pub(super) fn unencoded(
    placement: &Placement<'_, '_>,
    operand: &PlacedOperand<'_>,
) -> Option<Finding> {
    let (encoding, name) = (placement.encoding, operand.name);
    let field = encoding.record.value(FieldName(name));
    // A `let` may fix just those bits of it that `Inst` takes.
    let has_fixed_bit =
        field.and_then(Value::as_bits).is_some_and(|it| it.iter().any(|bit| bit.known().is_some()));
    let is_fixed = has_fixed_bit || field.and_then(Value::as_int).is_some();
    // Some texts show one immediate twice, and the assembler requires the two to agree.
    let is_immediate = |it: &PlacedOperand<'_>| it.ty.is_a(td::Operand);
    let may_repeat = field.is_none()
        && is_immediate(operand)
        && placement.operands.iter().any(|it| it.has_bits() && is_immediate(it));
    if is_fixed || may_repeat || placement.has_custom_code() || placement.has_trailing_bytes() {
        return None;
    }
    let advice = match field {
        None => format!("declare a field `{name}` and place it in `Inst`"),
        Some(_) => format!("place the field `{name}` in `Inst`"),
    };
    let message = format!(
        "the text of {encoding} shows `${name}`, but `Inst` has no bit of it, so all its values \
         give one encoding; {advice}"
    );
    let place = placement.instruction.name_place_of(operand.index);
    let mut finding = Finding::new(OperandNotEncoded, place, message);
    let note = |_| (encoding.place_of(FieldName(name)), "its field is declared here".to_owned());
    finding.notes.extend(field.map(note));
    Some(finding)
}

pub(super) fn unprinted(
    placement: &Placement<'_, '_>,
    operand: &PlacedOperand<'_>,
) -> Option<Finding> {
    let instruction = placement.instruction;
    let (text, name) = (instruction.asm_string(), instruction.operands[operand.index].name);
    // A text of one word may be a placeholder, which C++ replaces.
    let (_, operands) = text.trim().split_once([' ', '\t'])?;
    let bare = operands.split(|it: char| !it.is_alphanumeric() && it != '_').find(|&it| it == name);
    let (place, advice) = match bare {
        Some(word) => (instruction.text_place(AsmString, word), "it lacks its dollar sign"),
        // A converter may fill any operand.
        None if instruction.record.get(AsmMatchConverter) != Some("") => return None,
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
