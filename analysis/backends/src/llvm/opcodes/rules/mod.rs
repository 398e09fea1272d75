//! The rules about the opcodes of nodes, and about X86's tables of instructions.

mod nodes;
#[cfg(test)]
mod tests;
mod x86;

use super::OpcodeCode::*;
use super::codes::OpcodeLint::UnqualifiedNodeOpcode;
use crate::Generator::*;
use crate::llvm::TargetRule;
use crate::td;

#[rustfmt::skip]
pub(crate) static RULES: &[TargetRule] = &[
    TargetRule::root(nodes::inconsistent_opcodes).enforced_by(&[SdNodeInfo])
        .reports(&[&InconsistentNodeOpcode]),
    TargetRule::each(td::SDNode, nodes::unqualified_opcode).enforced_by(&[SdNodeInfo])
        .reports(&[&UnqualifiedNodeOpcode]),
    // One rule for both generators, as it visits each of over 20,000 instructions.
    TargetRule::each(td::X86Inst, x86::check).enforced_by(&[X86InstrMapping, X86MnemonicTables])
        .reports(&[&InvalidX86Mnemonic, &InconsistentFlagVariant]),
];
