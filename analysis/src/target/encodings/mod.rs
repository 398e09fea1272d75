//! The machine code of instructions, as their `Inst` fields describe it.

mod pattern;
mod segments;

use smallvec::{SmallVec, smallvec};

pub(crate) use self::pattern::{Mask, Pattern};
pub(crate) use self::segments::Segments;
use super::{Mode, Modes};
use crate::diagnostics::Place;
use crate::records::Record;

/// One way to write an instruction in bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Encoding<'w> {
    pub(crate) instruction: Record<'w>,
    /// The record that has `Inst`, which is mostly the instruction itself.
    pub(crate) record: Record<'w>,
    pub(crate) scope: Scope,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    EveryMode,
    /// It is one of the instruction's `EncodingInfos`.
    Mode(Mode),
    /// It is an `AdditionalEncoding`, which is decoded and never emitted.
    Additional,
}

impl<'w> Encoding<'w> {
    /// Empty if the instruction's `EncodingInfos` are faulty.
    pub(crate) fn all_of(instruction: Record<'w>, modes: &Modes<'w>) -> SmallVec<[Self; 1]> {
        let Some(selection) = instruction.record("EncodingInfos") else {
            return smallvec![Self { instruction, record: instruction, scope: Scope::EveryMode }];
        };
        let by_mode = modes.select(selection);
        let entries = by_mode.iter().flat_map(|by_mode| by_mode.entries());
        let encoding = |&(mode, record)| Self { instruction, record, scope: Scope::Mode(mode) };
        entries.map(encoding).collect()
    }

    pub(crate) fn additional(record: Record<'w>) -> Option<Self> {
        Some(Self { instruction: record.record("AliasOf")?, record, scope: Scope::Additional })
    }

    pub(crate) fn place_of(self, field: &str) -> Place {
        self.record.place().field(field)
    }

    /// A `DecoderMethod` takes the decoding of all operands out of the generator's hands.
    pub(crate) fn has_own_decoder(self) -> bool {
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
