//! Checks that the assembly writer can print an instruction's `AsmString`.

use records::{Finding, Place};

use super::asm_string::{self, Malformed};
use super::{Instruction, OperandCode};
use crate::{Checked, td};

pub(super) fn check(instruction: &Instruction<'_>, variant: usize) -> Checked<()> {
    let flattened = asm_string::flatten(instruction.asm_string(), variant);
    let field = || instruction.record.place().field(td::Instruction::AsmString);
    let place = |range| field().text(flattened.source_range(range));
    for reference in asm_string::references(flattened.text()) {
        let reference = reference.map_err(|Malformed { range, message }| {
            Finding::new(OperandCode::MalformedAsmString, place(range), message)
        })?;
        if instruction.operand_named(reference.name).is_none() {
            return Err(unprintable(instruction, reference.name, place(reference.range)).into());
        }
    }
    Ok(())
}

fn unprintable(instruction: &Instruction<'_>, name: &str, place: Place) -> Finding {
    let Some(slot) = instruction.part_named(name) else {
        return instruction.unknown_operand(name, place);
    };
    let whole = instruction.operands[slot.operand].name;
    let message = format!(
        "`${name}` is a part of `${whole}`, and only whole operands are printed; write `${whole}`"
    );
    Finding::new(OperandCode::InvalidPartReference, place, message)
}
