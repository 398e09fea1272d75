//! Which generators read a target's encodings, and how.

use records::Value;

use super::fields;
use crate::llvm::Target;
use crate::llvm::encodings::{Encoding, Scope};
use crate::{Checked, Generator, Version};

/// `llvm-tblgen` picks the generator by the target's name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Disassembler {
    Common,
    X86,
    WebAssembly,
}

impl Disassembler {
    pub(crate) fn of(target: &Target<'_>) -> Disassembler {
        match target.record().given_name() {
            "X86" => Disassembler::X86,
            "WebAssembly" => Disassembler::WebAssembly,
            _ => Disassembler::Common,
        }
    }
}

pub(super) struct Build {
    pub(super) version: Version,
    pub(super) has_emitter: bool,
    pub(super) disassembler: Option<Disassembler>,
    /// `Inst` is a dag, not bits.
    pub(super) has_variable_length: bool,
    /// `Inst` is read backwards.
    pub(super) is_little_endian: bool,
    /// Up to LLVM 16, a target may have its fields matched with operands by their order.
    pub(super) emits_by_position: bool,
    pub(super) decodes_by_position: bool,
}

impl Build {
    /// `None` if the build runs neither generator.
    pub(super) fn new(cx: &Target<'_>, has_variable_length: bool) -> Option<Build> {
        let target = cx;
        let generator = Disassembler::of(target);
        let has_disassembler = target.runs(Generator::Disassembler);
        let has_emitter = target.runs(Generator::Emitter);
        let settings = target.record().record("InstructionSet")?;
        let is_set = |flag| settings.flag(flag) == Some(true);
        let emits_by_position = is_set("useDeprecatedPositionallyEncodedOperands");
        ((has_emitter || has_disassembler) && !settings.is_broken()).then(|| Build {
            version: target.version(),
            has_emitter,
            disassembler: has_disassembler.then_some(generator),
            has_variable_length,
            is_little_endian: is_set("isLittleEndianEncoding"),
            emits_by_position,
            decodes_by_position: emits_by_position && is_set("decodePositionallyEncodedOperands"),
        })
    }

    pub(super) fn emits(&self, encoding: Encoding<'_>) -> bool {
        self.has_emitter
            && encoding.scope != Scope::Additional
            && encoding.instruction.flag("isPseudo") == Some(false)
    }

    pub(super) fn decodes(&self, encoding: Encoding<'_>) -> Checked<bool> {
        let is_clear = |flag| encoding.instruction.flag(flag) == Some(false);
        let may_be_pseudo = encoding.scope == Scope::Additional && self.version >= Version::Llvm22;
        if self.disassembler != Some(Disassembler::Common)
            || !(may_be_pseudo || is_clear("isPseudo"))
        {
            return Ok(false);
        }
        fields::check_set(encoding.instruction, "isAsmParserOnly")?;
        Ok(is_clear("isAsmParserOnly") && is_clear("isCodeGenOnly"))
    }

    /// Older releases print a conflict and go on.
    pub(super) fn rejects_conflicts(&self) -> bool {
        self.version >= Version::Llvm21
    }
}

/// One dag is enough for the backends, and then every `Inst` of bits is wrong. It is the rarer
/// kind that the author must change.
pub(super) fn has_variable_length(cx: &Target<'_>) -> bool {
    let (mut dags, mut bits) = (0, 0);
    for record in cx.instructions().records() {
        match record.value("Inst") {
            Some(Value::Dag(_)) => dags += 1,
            Some(Value::Bits(_)) if record.flag("isPseudo") == Some(false) => bits += 1,
            _ => {}
        }
    }
    dags > bits
}
