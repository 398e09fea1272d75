//! The instructions that the assembler knows.

use records::{Finding, Record};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::text::AsmText;
use super::two_operand;
use crate::llvm::Target;
use crate::llvm::aliases::AliasCode::*;
use crate::llvm::aliases::is_parsed_in_parts;
use crate::llvm::operands::{Instruction, has_own_opcode};
use crate::td::Instruction::{AsmMatchConverter, isCodeGenOnly};
use crate::{Checked, ReadError, findings_of, required};

pub(super) fn check<'w>(target: &Target<'w>, record: Record<'w>) -> Vec<Finding> {
    let is_matched = has_own_opcode(record) && record.get(isCodeGenOnly) == Some(false);
    let mut assemblers = target.assemblers().iter().filter(|it| is_matched && it.matches(record));
    findings_of([assemblers.try_for_each(|assembler| {
        let instruction = target.instructions().get(record).ok_or(ReadError::Inherited)?;
        let mut syntaxes = assembler.syntaxes_of(record)?;
        syntaxes.try_for_each(|syntax| {
            check_text(target, instruction, &AsmText::new(record, assembler, syntax)?)
        })
    })])
}

fn check_text(
    target: &Target<'_>,
    instruction: &Instruction<'_>,
    text: &AsmText<'_, '_>,
) -> Checked<()> {
    let tokens = text.tokens()?;
    let converter = required(instruction.record, AsmMatchConverter, UnsetAssemblyField)?;
    let mut seen = FxHashSet::with_capacity_and_hasher(tokens.len(), Default::default());
    for &token in tokens.iter().filter(|token| token.text.starts_with('$')) {
        text.check_no_modifier(token)?;
        // The assembler leaves out an instruction that repeats an operand.
        if converter.is_empty() && !seen.insert(token.text) {
            return Ok(());
        }
    }
    let mut shown = SmallVec::<[usize; 8]>::new();
    for &token in &tokens {
        let Some(name) = text.syntax.operand_name(token) else { continue };
        let index = instruction.operand_named(name).ok_or_else(|| {
            let unknown = instruction.unknown_operand(name, text.place(token));
            let run_on = text.run_on_name(token, |name| instruction.operand_named(name).is_some());
            run_on.unwrap_or(Finding { code: UnknownTextOperand.into(), ..unknown })
        })?;
        let operand = &instruction.operands[index];
        if is_parsed_in_parts(operand) {
            for (at, part) in operand.parts.iter().enumerate() {
                text.check_parsable(token, part.record, || operand.place_of_part(at))?;
            }
        } else {
            text.check_parsable(token, operand.record, || instruction.place_of(index))?;
        }
        shown.push(index);
    }
    two_operand::check(instruction, &shown, target.release())
}
