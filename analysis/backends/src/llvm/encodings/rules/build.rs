//! Which generators read a target's encodings, and how.

use records::Value;

use super::check_set;
use crate::generator::Disassembler;
use crate::llvm::Target;
use crate::llvm::encodings::{Encoding, Scope};
use crate::td::Instruction::{isAsmParserOnly, isCodeGenOnly, isPseudo};
use crate::{Checked, Generator, Model, Release, release, td};

pub(super) struct Build {
    pub(super) release: Release,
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
    /// `None` if the target's `InstrInfo` has an error.
    pub(super) fn new(target: &Target<'_>, has_variable_length: bool) -> Option<Build> {
        let settings =
            target.record().get(td::Target::InstructionSet).filter(|it| !it.is_broken())?;
        let is_set = |flag| settings.get(flag) == Some(true);
        let emits_by_position = is_set(td::InstrInfo::useDeprecatedPositionallyEncodedOperands);
        Some(Build {
            release: target.release(),
            has_emitter: target.runs(Generator::Emitter),
            disassembler: target
                .runs(Generator::Disassembler)
                .then(|| Disassembler::of(target.record())),
            has_variable_length,
            is_little_endian: is_set(td::InstrInfo::isLittleEndianEncoding),
            emits_by_position,
            decodes_by_position: emits_by_position
                && is_set(td::InstrInfo::decodePositionallyEncodedOperands),
        })
    }

    /// `None` also if no generator reads `Inst`. This depends on all instructions.
    pub(super) fn of_inst(target: &Target<'_>) -> Option<Build> {
        let build = Build::new(target, target.once(has_variable_length))?;
        (build.has_emitter || build.disassembler == Some(Disassembler::Common)).then_some(build)
    }

    pub(super) fn emits(&self, encoding: Encoding<'_>) -> bool {
        self.has_emitter
            && encoding.scope != Scope::Additional
            && encoding.instruction.get(isPseudo) == Some(false)
    }

    pub(super) fn decodes(&self, encoding: Encoding<'_>) -> Checked<bool> {
        let is_clear = |flag| encoding.instruction.get(flag) == Some(false);
        let may_be_pseudo = encoding.scope == Scope::Additional
            && self.release.has(release::DECODES_ADDITIONAL_ENCODINGS_OF_PSEUDOS);
        if self.disassembler != Some(Disassembler::Common) || !(may_be_pseudo || is_clear(isPseudo))
        {
            return Ok(false);
        }
        check_set(encoding.instruction, isAsmParserOnly)?;
        Ok(is_clear(isAsmParserOnly) && is_clear(isCodeGenOnly))
    }
}

/// Whether the build makes this kind of disassembler.
pub(super) fn uses(target: &Target<'_>, disassembler: Disassembler) -> bool {
    Build::new(target, false).is_some_and(|build| build.disassembler == Some(disassembler))
}

/// One dag is enough for the backends, and then every `Inst` of bits is wrong. We go by the
/// majority, so that the error is on the rarer kind.
fn has_variable_length(target: &Target<'_>) -> bool {
    let (mut dags, mut bits) = (0, 0);
    for record in target.instructions().records() {
        match record.value(td::InstructionEncoding::Inst) {
            Some(Value::Dag(_)) => dags += 1,
            Some(Value::Bits(_)) if record.get(isPseudo) == Some(false) => bits += 1,
            _ => {}
        }
    }
    dags > bits
}
