//! The instructions that the assembler knows.

use records::{Finding, Place, Record, wording};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::parsers;
use super::text::Text;
use crate::llvm::Target;
use crate::llvm::aliases::{AliasCode, Assembler, Syntax, Word, is_parsed_in_parts, required_text};
use crate::llvm::operands::Instruction;
use crate::{Checked, ReadError, Version};

const BLANKS: [char; 2] = [' ', '\t'];
const TWO_OPERAND_FORM: &str = "TwoOperandAliasConstraint";

pub(super) fn check<'w>(
    cx: &Target<'w>,
    assembler: &Assembler<'w>,
    record: Record<'w>,
) -> Checked<()> {
    if record.flag("isCodeGenOnly") != Some(false) {
        return Ok(());
    }
    let instruction = cx.instructions().get(record).ok_or(ReadError::Inherited)?;
    let mut syntaxes = assembler.syntaxes_of(record)?;
    syntaxes.try_for_each(|syntax| check_in_syntax(cx, assembler, syntax, instruction))
}

fn check_in_syntax<'w>(
    cx: &Target<'w>,
    assembler: &Assembler<'w>,
    syntax: &Syntax<'w>,
    instruction: &Instruction<'w>,
) -> Checked<()> {
    let record = instruction.record;
    let source = record.str("AsmString").ok_or(ReadError::Inherited)?;
    let text = Text::new(record, source, assembler, syntax);
    let words = text.words()?;
    let has_converter = !required_text(record, "AsmMatchConverter")?.is_empty();
    let mut seen = FxHashSet::with_capacity_and_hasher(words.len(), Default::default());
    for &word in words.iter().filter(|word| word.text.starts_with('$')) {
        text.check_no_modifier(word)?;
        // The assembler leaves out an instruction that repeats an operand.
        if !has_converter && !seen.insert(word.text) {
            return Ok(());
        }
    }
    let mut shown = SmallVec::<[usize; 8]>::new();
    for &word in &words {
        let Some(name) = syntax.operand_name(word) else { continue };
        let operand = instruction.operand_named(name);
        let operand = operand.ok_or_else(|| unknown_operand(instruction, &text, word, name))?;
        check_parsable(assembler, instruction, operand, || text.place(word))?;
        shown.push(operand);
    }
    match required_text(record, TWO_OPERAND_FORM)? {
        "" => Ok(()),
        form => TwoOperandForm { instruction, form }.check(&shown, cx.version()),
    }
}

fn unknown_operand(
    instruction: &Instruction<'_>,
    text: &Text<'_, '_>,
    word: Word<'_>,
    name: &str,
) -> Finding {
    text.run_on_name(word, |name| instruction.operand_named(name).is_some()).unwrap_or_else(|| {
        let finding = instruction.unknown_operand(name, text.place(word));
        Finding { code: AliasCode::UnknownTextOperand.into(), ..finding }
    })
}

fn check_parsable(
    assembler: &Assembler<'_>,
    instruction: &Instruction<'_>,
    index: usize,
    used: impl Fn() -> Place,
) -> Checked<()> {
    let operand = &instruction.operands[index];
    if !is_parsed_in_parts(operand) {
        let declared = || instruction.place_of(index);
        return parsers::check_parsable(assembler, operand.record, declared, used);
    }
    operand.parts.iter().enumerate().try_for_each(|(index, part)| {
        let declared = || operand.record.place().field("MIOperandInfo").argument(index);
        parsers::check_parsable(assembler, part.record, declared, &used)
    })
}

/// `$source = $destination`, which lets the source be left out where it equals the destination.
struct TwoOperandForm<'a, 'w> {
    instruction: &'a Instruction<'w>,
    form: &'w str,
}

impl<'w> TwoOperandForm<'_, 'w> {
    /// `shown` has the operands in the assembly string.
    fn check(&self, shown: &[usize], version: Version) -> Checked<()> {
        let Some((left, right)) = self.form.split_once('=').filter(|(_, right)| !right.is_empty())
        else {
            let message = format!(
                "`{}` is no two-operand form; expected `$source = $destination`",
                self.form
            );
            return Err(self.fault(self.form, message));
        };
        let (mut source, destination) =
            (self.reference(left, version)?, self.reference(right, version)?);
        if version < Version::Llvm22 {
            source = source.strip_suffix(BLANKS).unwrap_or(source);
        }
        [source, destination].into_iter().try_for_each(|side| self.check_shown(side, shown))
    }

    /// Before LLVM 22, whatever precedes the dollar sign is ignored, and white space after it is not.
    fn reference(&self, side: &'w str, version: Version) -> Checked<&'w str> {
        let word = side.trim_matches(BLANKS);
        let reference = match version < Version::Llvm22 {
            true => side.find('$').map(|dollar| &side[dollar..]),
            false => word.starts_with('$').then_some(word),
        };
        reference.ok_or_else(|| match word {
            "" => self.fault(self.form, "each side of `=` needs an operand".to_owned()),
            _ => {
                self.fault(word, format!("an operand's name starts with a dollar sign: `${word}`"))
            }
        })
    }

    fn check_shown(&self, reference: &'w str, shown: &[usize]) -> Checked<()> {
        let instruction = self.instruction;
        let names = || shown.iter().map(|&operand| self.parsed_name(operand));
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
                self.parsed_name(operand)
            ),
            _ if shown.is_empty() => format!("the assembly string of `{record}` has no operands"),
            _ => format!(
                "the assembly string of `{record}` has no `{word}`; expected {}",
                wording::quoted_list(names().map(|name| format!("${name}")), "or"),
            ),
        };
        let text = record.place().field("AsmString");
        let finding = self.finding(reference, message);
        Err(finding.with_note(text, "the assembly string is here").into())
    }

    /// A tied input goes by the name of its output.
    fn parsed_name(&self, operand: usize) -> &'w str {
        let Instruction { operands, ties, .. } = self.instruction;
        let tie = ties.iter().find(|tie| tie.input.operand == operand);
        let tie = tie.filter(|_| operands[operand].slot_count() == 1);
        operands[tie.map_or(operand, |tie| tie.output.operand)].name
    }

    fn fault(&self, piece: &'w str, message: String) -> ReadError {
        self.finding(piece, message).into()
    }

    fn finding(&self, piece: &'w str, message: String) -> Finding {
        let start = piece.as_ptr().addr() - self.form.as_ptr().addr();
        let field = self.instruction.record.place().field(TWO_OPERAND_FORM);
        Finding::new(
            AliasCode::InvalidTwoOperandForm,
            field.text(start..start + piece.len()),
            message,
        )
    }
}
