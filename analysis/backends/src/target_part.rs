//! The parts of a target that many generators read alike, and so reject alike.

use records::Records;

use crate::generator::Generator::{self, *};
use crate::release::{self, Release};
use crate::schema::td;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TargetPart {
    /// The `Target` record and the hardware modes.
    Outline,
    Registers,
    /// The operands, constraints and flags of every instruction.
    Instructions,
    /// The `InstrInfo` that the target names.
    InstructionSet,
    Patterns,
}

impl TargetPart {
    pub(crate) const ALL: [TargetPart; 5] = {
        use TargetPart::*;
        [Outline, Registers, Instructions, InstructionSet, Patterns]
    };

    pub(crate) fn is_read_by(
        self,
        generator: Generator,
        records: Records<'_>,
        release: Release,
    ) -> bool {
        use TargetPart::*;
        let parts: &[TargetPart] = match generator {
            InstrInfo | InstrDocs | DagIsel | FastIsel | GlobalIsel => &TargetPart::ALL,
            RegisterInfo | RegisterBank => &[Outline, Registers],
            AsmWriter | AsmMatcher => &[Outline, Registers, Instructions],
            Emitter | Disassembler => &[Outline, Instructions, InstructionSet],
            Subtarget | DfaPacketizer | X86FoldTables | X86InstrMapping | X86MnemonicTables => {
                &[Outline, Instructions]
            }
            GlobalIselCombiner | GlobalIselCombinerMatchTable => &[Outline, Instructions],
            CompressInst if !records.member_ids(td::CompressPat).is_empty() => {
                &[Outline, Registers]
            }
            CompressInst | PseudoLowering | MacroFusion | SdNodeInfo | Exegesis => &[Outline],
            CallingConv if release.has(release::CONVENTIONS_READ_REGISTERS) => {
                &[Outline, Registers]
            }
            SearchableTables if release.has(release::TABLES_READ_THE_TARGET) => &[Outline],
            _ => &[],
        };
        parts.contains(&self)
    }
}
