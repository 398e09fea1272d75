//! The disassembler must be able to rebuild each operand.

use records::{FieldName, Finding, Record, Value, wording};
use rustc_hash::FxHashSet;

use super::DECODER;
use super::build::Build;
use crate::llvm::Target;
use crate::llvm::encodings::EncodingCode::*;
use crate::llvm::encodings::{Encoding, has_decoder_method};
use crate::llvm::operands::{Instruction, Slot};
use crate::{Checked, StepOption, release, td};

/// With more names than this, and no build file to ask, we assume that the build allows them.
const MAX_UNENCODED_NAMES: usize = 2;

/// An operand with parts is decoded either whole, by a method, or part by part, by their names.
pub(super) fn check_complex_operands(build: &Build, instruction: &Instruction<'_>) -> Checked<()> {
    let fewest_parts =
        if build.release.has(release::SINGLE_PART_OPERANDS_ARE_COMPLEX) { 1 } else { 2 };
    for (index, operand) in instruction.operands.iter().enumerate() {
        let Some(first) = operand.parts.first() else { continue };
        let (record, ty, name) = (instruction.record, operand.record, operand.name);
        let (code, message, note, causes) = match (first.name.is_some(), has_decoder_method(ty)) {
            (true, true) => (
                DecoderWithNamedParts,
                format!(
                    "`{record}` names the parts of `${name}`, but `{ty}` has a `DecoderMethod` for \
                     the whole; drop the names or the method"
                ),
                format!("the `DecoderMethod` of `{ty}`"),
                vec![ty.place().field(td::Operand::DecoderMethod)],
            ),
            (false, false) if operand.parts.len() >= fewest_parts => (
                MissingOperandDecoder,
                format!(
                    "`${name}` of `{record}` cannot be decoded: `{ty}` has {} and no \
                     `DecoderMethod`; give it one, or name each part in the instruction",
                    wording::count(operand.parts.len(), "part"),
                ),
                format!("`{ty}` is defined here"),
                vec![ty.place(), ty.place().field(td::Operand::MIOperandInfo)],
            ),
            _ => continue,
        };
        let finding = Finding::new(code, instruction.place_of(index), message);
        let finding = finding.with_note(causes[0].clone(), note);
        return Err(Finding { causes, ..finding }.into());
    }
    Ok(())
}

/// Every operand needs a field, unless the build waives that.
pub(super) fn unencoded_operands(target: &Target<'_>) -> Vec<Finding> {
    let encodings = super::checked_encodings(target);
    let all: Vec<_> = encodings.filter_map(|it| it.unencoded.as_deref()).collect();
    let names: FxHashSet<_> = all.iter().map(|it| &it.name).collect();
    let mut steps = target.config.steps_of(DECODER);
    if steps.all(|step| step.has_flag(StepOption::IgnoreNonDecodableOperands))
        || !target.config.build.knows_all_steps && names.len() > MAX_UNENCODED_NAMES
    {
        return Vec::new();
    }
    all.iter().map(|it| it.finding.clone()).collect()
}

/// A decoder for each width needs encodings of fixed widths.
pub(super) fn unspecializable(target: &Target<'_>) -> Vec<Finding> {
    let option = StepOption::SpecializeDecodersPerBitwidth;
    if !target.config.steps_of(DECODER).any(|step| step.has_flag(option))
        || !Build::of_inst(target).is_some_and(|build| build.has_variable_length)
    {
        return Vec::new();
    }
    let message = format!(
        "the encodings of `{}` have variable lengths, so the build cannot pass `--{}`",
        target.record(),
        option.name()
    );
    vec![Finding::new(EncodingSize, target.record().place(), message)]
}

pub(super) struct Unencoded {
    name: String,
    finding: Finding,
}

/// The first operand of a decoded instruction that has no field.
pub(super) fn first_unencoded<'w>(
    encoding: Encoding<'w>,
    instruction: &Instruction<'w>,
) -> Option<Box<Unencoded>> {
    let operands = instruction.operands.iter().enumerate();
    let mut slots = operands
        .flat_map(|(operand, it)| (0..it.slot_count()).map(move |part| Slot { operand, part }));
    slots.find_map(|slot| {
        let (name, ty) = decoded_as(instruction, slot);
        let it = DecodedOperand { encoding, instruction, operand: slot.operand, name, ty };
        (!it.is_encoded()).then(|| Box::new(Unencoded { name: name.into(), finding: it.finding() }))
    })
}

/// An operand, or a named part of one, as the disassembler decodes it.
struct DecodedOperand<'i, 'w> {
    encoding: Encoding<'w>,
    instruction: &'i Instruction<'w>,
    operand: usize,
    name: &'w str,
    ty: Record<'w>,
}

impl DecodedOperand<'_, '_> {
    fn is_encoded(&self) -> bool {
        let (record, instruction) = (self.encoding.record, self.instruction);
        let tied = instruction.ties.iter().filter_map(|tie| {
            let [output, input] =
                [tie.output, tie.input].map(|slot| decoded_as(instruction, slot).0);
            (output == self.name).then_some(input).or((input == self.name).then_some(output))
        });
        let mut names = std::iter::once(self.name).chain(tied);
        match names.clone().find_map(|name| record.value(FieldName(name))) {
            None => false,
            Some(Value::Bit(_)) => true,
            Some(Value::Bits(bits)) if bits.len() == 0 => {
                has_decoder_method(self.ty) || !self.ty.is_a(td::Operand)
            }
            Some(Value::Bits(bits)) if bits.known().any(|bit| bit.is_some()) => true,
            Some(_) => names.any(|wanted| {
                let inst = record.value(td::InstructionEncoding::Inst).and_then(Value::as_bits);
                inst.is_some_and(|inst| inst.has_bit_of(FieldName(wanted)))
            }),
        }
    }

    fn finding(&self) -> Finding {
        let DecodedOperand { encoding, instruction, operand, name, ty } = *self;
        let value = encoding.record.value(FieldName(name));
        let (code, problem) = match value {
            Some(Value::Bits(bits)) if bits.len() == 0 => (
                MissingOperandDecoder,
                format!("its field has no bits, so `{ty}` needs a `DecoderMethod`"),
            ),
            Some(_) => (
                OperandWithoutField,
                format!("`Inst` takes no bits from the field `{name}`; place it there"),
            ),
            None => (
                OperandWithoutField,
                format!("there is no field `{name}`; declare one and place it in `Inst`"),
            ),
        };
        let message = format!("`${name}` of {encoding} cannot be decoded: {problem}");
        let finding = Finding::new(code, instruction.name_place_of(operand), message);
        let field = value.map(|_| encoding.place_of(FieldName(name)));
        Finding { causes: field.into_iter().collect(), ..finding }
    }
}

/// The name and type of a part if the instruction names it, and else those of its operand.
fn decoded_as<'w>(instruction: &Instruction<'w>, slot: Slot) -> (&'w str, Record<'w>) {
    let operand = &instruction.operands[slot.operand];
    let part = operand.parts.get(slot.part).and_then(|part| Some((part.name?, part.record)));
    part.unwrap_or((operand.name, operand.record))
}
