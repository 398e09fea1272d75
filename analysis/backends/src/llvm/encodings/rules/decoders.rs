//! The disassembler must be able to rebuild each operand.

use records::{Bit, Finding, Record, Value, wording};
use rustc_hash::FxHashSet;

use super::build::Build;
use crate::llvm::Target;
use crate::llvm::encodings::{Encoding, EncodingCode};
use crate::llvm::operands::{Instruction, Slot};
use crate::{Checked, StepOption, Version};

/// With more names than this, and no build file to ask, we take it that the build allows them.
const MOST_UNENCODED_NAMES: usize = 2;

/// An operand with parts is decoded either whole, by a method, or part by part, by their names.
pub(super) fn check_complex_operands(build: &Build, instruction: &Instruction<'_>) -> Checked<()> {
    let fewest_parts = if build.version >= Version::Llvm22 { 1 } else { 2 };
    for (index, operand) in instruction.operands.iter().enumerate() {
        let Some(first) = operand.parts.first() else { continue };
        let (record, ty, name) = (instruction.record, operand.record, operand.name);
        let (code, message, note, causes) = match (first.name.is_some(), has_method(ty)) {
            (true, true) => (
                EncodingCode::DecoderWithNamedParts,
                format!(
                    "`{record}` names the parts of `${name}`, but `{ty}` has a `DecoderMethod` for \
                     the whole; drop the names or the method"
                ),
                format!("the `DecoderMethod` of `{ty}`"),
                vec![ty.place().field("DecoderMethod")],
            ),
            (false, false) if operand.parts.len() >= fewest_parts => (
                EncodingCode::MissingOperandDecoder,
                format!(
                    "`${name}` of `{record}` cannot be decoded: `{ty}` has {} and no \
                     `DecoderMethod`; give it one, or name each part in the instruction",
                    wording::count(operand.parts.len(), "part"),
                ),
                format!("`{ty}` is defined here"),
                vec![ty.place(), ty.place().field("MIOperandInfo")],
            ),
            _ => continue,
        };
        let finding = Finding::new(code, instruction.place_of(index), message);
        let finding = finding.with_note(causes[0].clone(), note);
        return Err(Finding { causes, ..finding }.into());
    }
    Ok(())
}

/// From LLVM 22 on, every operand needs a field, unless the build waives that.
pub(super) struct Unencoded {
    name: String,
    finding: Finding,
}

impl Unencoded {
    pub(super) fn first<'w>(
        build: &Build,
        encoding: Encoding<'w>,
        instruction: &Instruction<'w>,
    ) -> Option<Unencoded> {
        if build.version < Version::Llvm22
            || build.has_variable_length
            || encoding.has_own_decoder()
        {
            return None;
        }
        let gap = Gap::first(encoding, instruction)?;
        Some(Unencoded { name: gap.name.to_owned(), finding: gap.finding() })
    }
}

pub(super) fn unencoded_operands(cx: &Target<'_>, all: &[&Unencoded]) -> Vec<Finding> {
    let names: FxHashSet<_> = all.iter().map(|it| &it.name).collect();
    let is_waived = cx.config.has_option(StepOption::IgnoreNonDecodableOperands);
    if is_waived.unwrap_or(names.len() > MOST_UNENCODED_NAMES) {
        return Vec::new();
    }
    all.iter().map(|it| it.finding.clone()).collect()
}

/// An operand, or a named part of one, whose value the bits do not give.
struct Gap<'i, 'w> {
    encoding: Encoding<'w>,
    instruction: &'i Instruction<'w>,
    operand: usize,
    name: &'w str,
    ty: Record<'w>,
}

impl<'i, 'w> Gap<'i, 'w> {
    fn first(encoding: Encoding<'w>, instruction: &'i Instruction<'w>) -> Option<Self> {
        let operands = instruction.operands.iter().enumerate();
        let mut slots = operands
            .flat_map(|(operand, it)| (0..it.slot_count()).map(move |part| Slot { operand, part }));
        slots.find_map(|slot| {
            let (name, ty) = decoded_as(instruction, slot);
            let gap = Gap { encoding, instruction, operand: slot.operand, name, ty };
            (!gap.is_filled()).then_some(gap)
        })
    }

    fn is_filled(&self) -> bool {
        let (record, instruction) = (self.encoding.record, self.instruction);
        let tied = instruction.ties.iter().filter_map(|tie| {
            let [output, input] =
                [tie.output, tie.input].map(|slot| decoded_as(instruction, slot).0);
            (output == self.name).then_some(input).or((input == self.name).then_some(output))
        });
        let mut names = std::iter::once(self.name).chain(tied);
        match names.clone().find_map(|name| record.value(name)) {
            None => false,
            Some(Value::Bit(_)) => true,
            Some(Value::Bits(bits)) if bits.len() == 0 => {
                has_method(self.ty) || !self.ty.is_a("Operand")
            }
            Some(Value::Bits(bits)) if bits.iter().any(|bit| bit.known().is_some()) => true,
            Some(_) => names.any(|wanted| {
                let mut inst = record.bits("Inst").into_iter().flat_map(|bits| bits.iter());
                inst.any(|bit| matches!(bit, Bit::Field { name, .. } if name == wanted))
            }),
        }
    }

    fn finding(&self) -> Finding {
        let Gap { encoding, instruction, operand, name, ty } = *self;
        let (code, problem) = match encoding.record.value(name) {
            Some(Value::Bits(bits)) if bits.len() == 0 => (
                EncodingCode::MissingOperandDecoder,
                format!("its field has no bits, so `{ty}` needs a `DecoderMethod`"),
            ),
            Some(_) => (
                EncodingCode::OperandWithoutField,
                format!("`Inst` takes no bits from the field `{name}`; place it there"),
            ),
            None => (
                EncodingCode::OperandWithoutField,
                format!("there is no field `{name}`; declare one and place it in `Inst`"),
            ),
        };
        let message = format!("`${name}` of {encoding} cannot be decoded: {problem}");
        let finding = Finding::new(code, instruction.name_place_of(operand), message);
        let field = encoding.record.value(name).map(|_| encoding.place_of(name));
        Finding { causes: field.into_iter().collect(), ..finding }
    }
}

/// The name and type of a part if the instruction names it, and else those of its operand.
fn decoded_as<'w>(instruction: &Instruction<'w>, slot: Slot) -> (&'w str, Record<'w>) {
    let operand = &instruction.operands[slot.operand];
    let part = operand.parts.get(slot.part).and_then(|part| Some((part.name?, part.record)));
    part.unwrap_or((operand.name, operand.record))
}

fn has_method(ty: Record<'_>) -> bool {
    ty.str("DecoderMethod").is_some_and(|method| !method.is_empty())
}
