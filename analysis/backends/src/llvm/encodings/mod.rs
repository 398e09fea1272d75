//! The machine code of instructions, as their `Inst` fields describe it.

mod codes;
mod pattern;
pub(crate) mod rules;
mod segments;

use records::{FieldName, Place, Record};
use smallvec::{SmallVec, smallvec};

use self::codes::EncodingCode;
pub(crate) use self::codes::EncodingLint;
use self::pattern::{BitPattern, Mask};
use self::segments::Segments;
use super::registers::{Mode, Modes};
use crate::td;

/// One way to write an instruction in bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Encoding<'w> {
    pub instruction: Record<'w>,
    /// The record that has `Inst`, which is mostly the instruction itself.
    pub record: Record<'w>,
    pub scope: Scope,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    EveryMode,
    /// It is one of the instruction's `EncodingInfos`.
    Mode(Mode),
    /// It is an `AdditionalEncoding`, which is decoded and never emitted.
    Additional,
}

impl<'w> Encoding<'w> {
    /// Empty if the instruction's `EncodingInfos` are invalid.
    pub fn all_of(instruction: Record<'w>, modes: &Modes<'w>) -> SmallVec<[Self; 1]> {
        let Some(selection) = instruction.get(td::Instruction::EncodingInfos) else {
            return smallvec![Self { instruction, record: instruction, scope: Scope::EveryMode }];
        };
        let by_mode = modes.select(selection);
        let entries = by_mode.iter().flat_map(|by_mode| by_mode.entries());
        let encoding = |&(mode, record)| Self { instruction, record, scope: Scope::Mode(mode) };
        entries.map(encoding).collect()
    }

    fn additional(record: Record<'w>) -> Option<Self> {
        let instruction = record.get(td::AdditionalEncoding::AliasOf)?;
        Some(Self { instruction, record, scope: Scope::Additional })
    }

    fn place_of<'n>(self, field: impl Into<FieldName<'n>>) -> Place {
        self.record.place().field(field)
    }

    /// With a `DecoderMethod`, the generator decodes none of the operands itself.
    fn has_own_decoder(self) -> bool {
        has_decoder_method(self.record)
    }
}

/// With its own backticks.
impl std::fmt::Display for Encoding<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.scope {
            Scope::EveryMode => write!(f, "`{}`", self.instruction),
            _ => write!(f, "the encoding `{}` of `{}`", self.record, self.instruction),
        }
    }
}

/// For an encoding or an operand type.
fn has_decoder_method(record: Record<'_>) -> bool {
    record.get(td::InstructionEncoding::DecoderMethod).is_some_and(|method| !method.is_empty())
}
