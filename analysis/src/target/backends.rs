//! Which of `llvm-tblgen`'s backends a target's build runs, and so whose rules hold.

use crate::records::{RecordId, Records};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Backend {
    RegisterInfo,
    RegisterBank,
    InstrInfo,
    DagIsel,
    Subtarget,
    AsmWriter,
    AsmMatcher,
    Emitter,
    Disassembler,
    CallingConv,
    PseudoLowering,
    CompressInst,
    MacroFusion,
    SearchableTables,
    IntrinsicEnums,
    IntrinsicImpl,
}

impl Backend {
    pub(crate) fn named(name: &str) -> Option<Backend> {
        Some(match name {
            "gen-register-info" => Backend::RegisterInfo,
            "gen-register-bank" => Backend::RegisterBank,
            "gen-instr-info" => Backend::InstrInfo,
            "gen-dag-isel" => Backend::DagIsel,
            "gen-subtarget" => Backend::Subtarget,
            "gen-asm-writer" => Backend::AsmWriter,
            "gen-asm-matcher" => Backend::AsmMatcher,
            "gen-emitter" => Backend::Emitter,
            "gen-disassembler" => Backend::Disassembler,
            "gen-callingconv" => Backend::CallingConv,
            "gen-pseudo-lowering" => Backend::PseudoLowering,
            "gen-compress-inst-emitter" => Backend::CompressInst,
            "gen-macro-fusion-pred" => Backend::MacroFusion,
            "gen-searchable-tables" => Backend::SearchableTables,
            "gen-intrinsic-enums" => Backend::IntrinsicEnums,
            "gen-intrinsic-impl" => Backend::IntrinsicImpl,
            _ => return None,
        })
    }

    /// The backends of a build that we cannot see.
    pub(super) fn implied_by(records: Records<'_>) -> Vec<Backend> {
        use Backend::*;
        let mut backends = vec![RegisterInfo, InstrInfo, DagIsel, Subtarget, AsmWriter];
        if is_defined(records, "RegisterBank") {
            backends.push(RegisterBank);
        }
        if has_assembler(records) {
            backends.push(AsmMatcher);
            let is_encoded = |&id: &RecordId| records.record(id).get("Inst").is_some();
            if records.member_ids("Instruction").iter().any(is_encoded) {
                backends.extend([Emitter, Disassembler]);
            }
        }
        backends
    }
}

fn has_assembler(records: Records<'_>) -> bool {
    records.derived_from("AsmParser").iter().any(|parser| parser.given_name() != "DefaultAsmParser")
        || ["InstAlias", "MnemonicAlias", "TokenAlias"]
            .iter()
            .any(|class| is_defined(records, class))
}

fn is_defined(records: Records<'_>, class: &str) -> bool {
    !records.member_ids(class).is_empty()
}
