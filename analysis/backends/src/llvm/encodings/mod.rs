//! The machine code of instructions, as their `Inst` fields describe it.

mod codes;
mod pattern;
pub(crate) mod rules;
mod segments;

use records::{Place, Record};
use smallvec::{SmallVec, smallvec};

pub use self::codes::EncodingCode;
pub use self::pattern::{Mask, Pattern};
pub use self::segments::Segments;
use super::registers::{Mode, Modes};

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
    /// Empty if the instruction's `EncodingInfos` are faulty.
    pub fn all_of(instruction: Record<'w>, modes: &Modes<'w>) -> SmallVec<[Self; 1]> {
        let Some(selection) = instruction.record("EncodingInfos") else {
            return smallvec![Self { instruction, record: instruction, scope: Scope::EveryMode }];
        };
        let by_mode = modes.select(selection);
        let entries = by_mode.iter().flat_map(|by_mode| by_mode.entries());
        let encoding = |&(mode, record)| Self { instruction, record, scope: Scope::Mode(mode) };
        entries.map(encoding).collect()
    }

    pub fn additional(record: Record<'w>) -> Option<Self> {
        Some(Self { instruction: record.record("AliasOf")?, record, scope: Scope::Additional })
    }

    pub fn place_of(self, field: &str) -> Place {
        self.record.place().field(field)
    }

    /// A `DecoderMethod` takes the decoding of all operands out of the generator's hands.
    pub fn has_own_decoder(self) -> bool {
        self.record.str("DecoderMethod").is_some_and(|method| !method.is_empty())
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
