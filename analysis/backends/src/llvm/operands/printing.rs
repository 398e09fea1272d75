//! What the assembly writer demands of an instruction's `AsmString`.

use records::{Finding, Place};

use super::Instruction;
use crate::Checked;
use crate::llvm::operands::asm_string::MalformedKind;
use crate::llvm::operands::{OperandCode, asm_string};

pub(super) fn check(instruction: &Instruction<'_>, variant: usize) -> Checked<()> {
    let flattened = asm_string::flatten(instruction.asm_string(), variant);
    let place =
        |range| instruction.record.place().field("AsmString").text(flattened.source_range(range));
    for reference in asm_string::references(flattened.text()) {
        let reference = reference.map_err(|malformed| {
            let message = describe(malformed.kind, &flattened.text()[malformed.range.clone()]);
            Finding::new(OperandCode::MalformedAsmString, place(malformed.range), message)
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

fn describe(kind: MalformedKind, text: &str) -> String {
    match kind {
        MalformedKind::UnknownEscape => format!(
            "`{}` is not an escape; in an assembly string a backslash goes only before `n`, `t`, \
             `$`, `{{`, `|`, `}}` or another backslash",
            text.replace(char::is_control, " ")
        ),
        MalformedKind::TrailingBackslash => {
            "this backslash has nothing to escape; double it to print it".to_owned()
        }
        MalformedKind::LoneDollar => {
            format!("`{text}` names no operand; write `$$` to print a dollar sign")
        }
        MalformedKind::EmptyModifier => {
            format!("the modifier after the colon in `{text}` is missing")
        }
        MalformedKind::UnclosedBrace => format!("`{text}` lacks its closing `}}`"),
        MalformedKind::JunkInBraces => {
            format!("`{text}` is not an operand; expected `${{name}}` or `${{name:modifier}}`")
        }
    }
}
