//! Where an instruction's operands appear: in its text, and in the bits of one of its encodings.

use records::{Bit, Bits, Record, Value};
use smallvec::SmallVec;

use super::members::leaves_no_choice;
use crate::llvm::Target;
use crate::llvm::encodings::Encoding;
use crate::llvm::operands::{Instruction, asm_string};
use crate::td;
use crate::td::Instruction::{PostEncoderMethod, isAsmParserOnly, isCodeGenOnly, isPseudo};

pub(super) struct Placement<'t, 'w> {
    pub(super) encoding: Encoding<'w>,
    pub(super) instruction: &'t Instruction<'w>,
    pub(super) inst: Bits<'w>,
    pub(super) operands: SmallVec<[PlacedOperand<'w>; 8]>,
}

/// An operand, or a part of one that the instruction names.
pub(super) struct PlacedOperand<'w> {
    /// Of the whole operand.
    pub(super) index: usize,
    pub(super) name: &'w str,
    pub(super) ty: Record<'w>,
    pub(super) is_printed: bool,
    /// The bits of its value that are in `Inst`. The highest stands for all above it too.
    pub(super) mask: u64,
}

impl PlacedOperand<'_> {
    pub(super) fn has_bits(&self) -> bool {
        self.mask != 0
    }

    pub(super) fn has_bit(&self, index: usize) -> bool {
        self.mask & bit(index) != 0
    }
}

fn bit(index: usize) -> u64 {
    1 << index.min(u64::BITS as usize - 1)
}

impl<'t, 'w> Placement<'t, 'w> {
    /// Those of a real instruction that has no error, and whose `Inst` is bits.
    pub(super) fn all_of(target: &'t Target<'w>, record: Record<'w>) -> impl Iterator<Item = Self> {
        let flags = [isPseudo, isCodeGenOnly, isAsmParserOnly];
        let is_real = flags.into_iter().all(|flag| record.get(flag) == Some(false));
        let encodings = is_real.then(|| Encoding::all_of(record, target.modes()));
        encodings.into_iter().flatten().filter_map(|encoding| Placement::new(target, encoding))
    }

    /// `None` also if the text or `Inst` has a name that is no operand's, which may be misspelt.
    fn new(target: &'t Target<'w>, encoding: Encoding<'w>) -> Option<Self> {
        let inst = encoding.record.value(td::InstructionEncoding::Inst).and_then(Value::as_bits);
        let inst = inst.filter(|_| !encoding.record.is_broken())?;
        let instruction = target.instructions().get(encoding.instruction)?;
        let mut operands = SmallVec::<[PlacedOperand<'w>; 8]>::new();
        for (index, operand) in instruction.operands.iter().enumerate() {
            let placed = |name, ty| PlacedOperand { index, name, ty, is_printed: false, mask: 0 };
            let parts = operand.parts.iter().filter_map(|it| Some(placed(it.name?, it.record)));
            operands.extend(parts);
            if operands.last().is_none_or(|it| it.index != index) {
                operands.push(placed(operand.name, operand.record));
            }
        }
        for reference in asm_string::references(instruction.asm_string()) {
            let index = instruction.operand_named(reference.ok()?.name)?;
            operands.iter_mut().filter(|it| it.index == index).for_each(|it| it.is_printed = true);
        }
        for value in inst.iter() {
            match value {
                Bit::Field { name, index } => {
                    operands.iter_mut().find(|it| it.name == name)?.mask |= bit(index as usize);
                }
                Bit::Open => return None,
                Bit::Known(_) | Bit::Unset => {}
            }
        }
        Some(Placement { encoding, instruction, inst, operands })
    }

    /// Whether C++ may encode or decode what `Inst` does not.
    pub(super) fn has_custom_code(&self) -> bool {
        self.encoding.has_own_decoder()
            || self.instruction.record.get(PostEncoderMethod) != Some("")
    }

    /// Whether `Size` leaves room for operands that C++ emits after `Inst`.
    pub(super) fn has_trailing_bytes(&self) -> bool {
        let size = self.encoding.record.get(td::InstructionEncoding::Size);
        size.is_some_and(|bytes| bytes > self.inst.len().div_ceil(8) as i64)
    }

    /// Whether an operand has a value of its own, which no tie, default or class settles.
    pub(super) fn is_free(&self, target: &Target<'w>, operand: &PlacedOperand<'w>) -> bool {
        let mut tied = self.instruction.ties.iter().flat_map(|tie| [tie.output, tie.input]);
        let whole = self.instruction.operands[operand.index].record;
        let syntax = whole.get(td::Operand::ParserMatchClass);
        !tied.any(|slot| slot.operand == operand.index)
            && !whole.is_a(td::OperandWithDefaultOps)
            && syntax.is_none_or(|it| it.get(td::AsmOperandClass::IsOptional) != Some(true))
            && !leaves_no_choice(target, operand.ty)
    }
}
