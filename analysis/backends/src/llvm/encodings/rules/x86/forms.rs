//! How each `Format` encodes an instruction's operands and its ModR/M byte.

use std::fmt;

use records::Record;
use smallvec::SmallVec;

use crate::llvm::operands::Operand;
use crate::td;
use crate::td::X86Inst::{Form, OpMap, hasEVEX_B, hasEVEX_K, hasVEX_4V};

/// The place of an operand in the machine code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OperandRole {
    /// A register in the `reg` field of ModR/M.
    Reg,
    /// A register in its `r/m` field.
    Rm,
    /// A register in `VVVV`, in a form that always has one.
    Extra,
    /// A second source, if the instruction has `VVVV`.
    Vvvv,
    /// The result of an instruction in map 4, which `VVVV` holds there.
    NewResult,
    /// If the instruction has `EVEX_K`.
    WriteMask,
    Memory,
    /// An immediate, or a vector register in its upper bits.
    Immediate,
    /// An immediate, a branch target or a bare address.
    Constant,
    /// A register or a condition that is added to the opcode.
    InOpcode,
}

impl OperandRole {
    /// A type of the wrong kind fails in every release, whatever its generator lists.
    pub(super) fn fits(self, operand: &Operand<'_>) -> bool {
        const ADDRESS_PARTS: usize = 5;
        let (is_register, parts) = (!operand.record.is_a(td::Operand), operand.parts.len());
        let is_general = || is_register && operand.record.given_name().starts_with("GR");
        match self {
            OperandRole::Reg
            | OperandRole::Rm
            | OperandRole::Extra
            | OperandRole::Vvvv
            | OperandRole::NewResult => is_register,
            OperandRole::WriteMask => operand.record.given_name().ends_with("WM"),
            OperandRole::Memory => parts > 0,
            OperandRole::Immediate => parts == 0 && !is_general(),
            OperandRole::Constant => !is_register && parts < ADDRESS_PARTS,
            OperandRole::InOpcode => is_general() || operand.record.given_name() == "ccode",
        }
    }
}

impl fmt::Display for OperandRole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            OperandRole::Reg | OperandRole::Rm | OperandRole::Extra => "a register",
            OperandRole::Vvvv | OperandRole::NewResult => "a register for `VVVV`",
            OperandRole::WriteMask => "a write mask for `EVEX_K`",
            OperandRole::Memory => "a memory operand",
            OperandRole::Immediate | OperandRole::Constant => "an immediate",
            OperandRole::InOpcode => "a general register or a condition code",
        })
    }
}

/// The values of the ModR/M byte that a form takes. `None` stands for any.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct ModRm {
    is_register: Option<bool>,
    reg: Option<u8>,
    rm: Option<u8>,
}

impl ModRm {
    pub(super) fn overlaps(self, other: ModRm) -> bool {
        fn agree<T: PartialEq>(own: Option<T>, other: Option<T>) -> bool {
            own.is_none() || other.is_none() || own == other
        }
        agree(self.is_register, other.is_register)
            && agree(self.reg, other.reg)
            && agree(self.rm, other.rm)
    }
}

/// As it follows the opcode.
impl fmt::Display for ModRm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(is_register) = self.is_register else { return Ok(()) };
        let [reg, rm] =
            [self.reg, self.rm].map(|bits| bits.map_or("...".to_owned(), |it| format!("{it:03b}")));
        write!(f, " {}:{reg}:{rm}", if is_register { "11" } else { "mem" })
    }
}

pub(super) struct Form<'w> {
    pub(super) record: Record<'w>,
    pub(super) required: SmallVec<[OperandRole; 5]>,
    pub(super) optional: &'static [OperandRole],
    pub(super) mod_rm: ModRm,
    /// How many opcodes it spans.
    pub(super) opcodes: i64,
}

impl<'w> Form<'w> {
    /// `None` for a form that we do not know.
    pub(super) fn of(instruction: Record<'w>) -> Option<Form<'w>> {
        let record = instruction.get(Form)?;
        let name = record.name();
        let (family, mod_rm) = classify(&name)?;
        let (required, optional) = roles(family)?;

        let is_set = |flag| instruction.get(flag) == Some(true);
        let has_new_result = is_set(hasVEX_4V)
            && is_set(hasEVEX_B)
            && instruction.get(OpMap).is_some_and(|map| map.given_name() == "T_MAP4")
            && required.contains(&OperandRole::NewResult);
        let is_present = |role: &OperandRole| match role {
            OperandRole::NewResult => has_new_result,
            OperandRole::Vvvv => is_set(hasVEX_4V) && !has_new_result,
            OperandRole::WriteMask => is_set(hasEVEX_K),
            _ => true,
        };
        let required = required.iter().copied().filter(is_present).collect();
        let opcodes = match family {
            "AddRegFrm" => 8,
            _ if family.contains("CC") => 16,
            _ => 1,
        };
        Some(Form { record, required, optional, mod_rm, opcodes })
    }
}

/// Forms that differ only in the bits of ModR/M that they fix are one family.
fn classify(name: &str) -> Option<(&str, ModRm)> {
    let with = |is_register, reg, rm| ModRm { is_register: Some(is_register), reg, rm };
    let Some(rest) = name.strip_prefix("MRM") else { return Some((name, ModRm::default())) };
    Some(match *rest.as_bytes() {
        [b'_', ..] => {
            let byte = u8::from_str_radix(&rest[1..], 16).ok()?;
            ("RawFrm", with(true, Some(byte >> 3 & 7), Some(byte & 7)))
        }
        [digit @ b'0'..=b'7', kind] => {
            let family = match kind {
                b'r' => "MRMXr",
                b'm' => "MRMXm",
                _ => "RawFrm",
            };
            (family, with(kind != b'm', Some(digit - b'0'), None))
        }
        [b'r', b'0'] => (name, with(true, None, Some(0))),
        _ => (name, with(!rest.contains("Mem") && !rest.starts_with("Xm"), None, None)),
    })
}

/// The operands that a family needs, and those that may follow.
fn roles(family: &str) -> Option<(&'static [OperandRole], &'static [OperandRole])> {
    use OperandRole::*;
    Some(match family {
        "PrefixByte" => (&[], &[]),
        "RawFrm" => (&[], &[Constant]),
        "RawFrmSrc" | "RawFrmDst" | "RawFrmMemOffs" => (&[Constant], &[]),
        "RawFrmDstSrc" => (&[Constant, Constant], &[]),
        "RawFrmImm8" | "RawFrmImm16" => (&[Immediate, Immediate], &[]),
        "AddRegFrm" => (&[InOpcode], &[Constant]),
        "AddCCFrm" => (&[Constant, InOpcode], &[]),
        "MRMDestReg" => (&[NewResult, Rm, WriteMask, Vvvv, Reg], &[Immediate]),
        "MRMDestMem" | "MRMDestMemFSIB" => {
            (&[NewResult, Memory, WriteMask, Vvvv, Reg], &[Immediate])
        }
        "MRMSrcReg" => (&[NewResult, Reg, WriteMask, Vvvv, Rm], &[Immediate; 2]),
        "MRMSrcMem" | "MRMSrcMemFSIB" => {
            (&[NewResult, Reg, WriteMask, Vvvv, Memory], &[Immediate; 2])
        }
        "MRMSrcReg4VOp3" => (&[Reg, Rm, Extra], &[]),
        "MRMSrcMem4VOp3" => (&[Reg, Memory, Extra], &[]),
        "MRMSrcRegOp4" => (&[Reg, Extra, Immediate, Rm], &[Immediate]),
        "MRMSrcMemOp4" => (&[Reg, Extra, Immediate, Memory], &[Immediate]),
        "MRMDestRegCC" => (&[Rm, Reg, InOpcode], &[]),
        "MRMDestMemCC" => (&[Memory, Reg, InOpcode], &[]),
        "MRMDestMem4VOp3CC" => (&[Reg, Memory, Extra, InOpcode], &[]),
        "MRMSrcRegCC" => (&[NewResult, Reg, Rm, InOpcode], &[]),
        "MRMSrcMemCC" => (&[NewResult, Reg, Memory, InOpcode], &[]),
        "MRMXrCC" => (&[Rm, InOpcode], &[]),
        "MRMXmCC" => (&[Memory, InOpcode], &[]),
        "MRMr0" => (&[Reg], &[]),
        "MRMXr" => (&[Vvvv, WriteMask], &[Rm, Constant, Immediate]),
        "MRMXm" => (&[Vvvv, WriteMask, Memory], &[Constant]),
        _ => return None,
    })
}
