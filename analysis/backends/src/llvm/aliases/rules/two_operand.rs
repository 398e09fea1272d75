//! `TwoOperandAliasConstraint = "$source = $destination"` lets the source be left out of the text.

use records::{Finding, wording};

use crate::llvm::aliases::AliasCode::*;
use crate::llvm::operands::Instruction;
use crate::td::Instruction::TwoOperandAliasConstraint;
use crate::{Checked, ReadError, Release, release, required, td};

const BLANKS: [char; 2] = [' ', '\t'];

/// `shown` has the operands in the assembly string.
pub(super) fn check(
    instruction: &Instruction<'_>,
    shown: &[usize],
    release: Release,
) -> Checked<()> {
    let form = required(instruction.record, TwoOperandAliasConstraint, UnsetAssemblyField)?;
    if form.is_empty() {
        return Ok(());
    }
    let Some((left, right)) = form.split_once('=').filter(|(_, right)| !right.is_empty()) else {
        let message = format!("`{form}` is no two-operand form; expected `$source = $destination`");
        return Err(invalid(instruction, form, message).into());
    };
    let trims = release.has(release::TRIMS_TWO_OPERAND_CONSTRAINTS);
    let [source, destination] = [left, right].map(|side| {
        let name = side.trim_matches(BLANKS);
        let (piece, message) = match side.find('$') {
            Some(dollar) if !trims => return Ok(&side[dollar..]),
            _ if name.starts_with('$') => return Ok(name),
            _ if name.is_empty() => (form, "each side of `=` needs an operand".to_owned()),
            _ => (name, format!("an operand's name starts with a dollar sign: `${name}`")),
        };
        Err(ReadError::from(invalid(instruction, piece, message)))
    });
    let (source, destination) = (source?, destination?);
    // Even a release that does not trim drops one blank before the `=`.
    check_shown(instruction, source.strip_suffix(BLANKS).unwrap_or(source), shown)?;
    check_shown(instruction, destination, shown)
}

fn check_shown(instruction: &Instruction<'_>, reference: &str, shown: &[usize]) -> Checked<()> {
    // A tied input goes by the name of its output.
    let parsed_name = |operand| {
        instruction.operands[instruction.tied_output(operand).map_or(operand, |it| it.operand)].name
    };
    let names = || shown.iter().map(|&operand| parsed_name(operand));
    if names().any(|name| name == &reference[1..]) {
        return Ok(());
    }
    let (record, word) = (instruction.record, reference.trim_end());
    let message = match instruction.operand_named(&word[1..]) {
        Some(_) if word.len() < reference.len() => {
            format!("the white space after `{word}` counts as part of the name; remove it")
        }
        Some(operand) if shown.contains(&operand) => format!(
            "`{word}` of `{record}` is tied, and the assembler knows it as `${}`",
            parsed_name(operand)
        ),
        _ if shown.is_empty() => format!("the assembly string of `{record}` has no operands"),
        _ => format!(
            "the assembly string of `{record}` has no `{word}`; expected {}",
            wording::quoted_list(names().map(|name| format!("${name}")), "or"),
        ),
    };
    let text = record.place().field(td::Instruction::AsmString);
    let finding = invalid(instruction, reference, message);
    Err(finding.with_note(text, "the assembly string is here").into())
}

fn invalid(instruction: &Instruction<'_>, piece: &str, message: String) -> Finding {
    let place = instruction.text_place(TwoOperandAliasConstraint, piece);
    Finding::new(InvalidTwoOperandForm, place, message)
}
