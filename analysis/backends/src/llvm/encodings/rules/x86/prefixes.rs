//! The prefixes by which the disassembler tells instructions with one opcode apart.

use records::{Field, Finding, Record, kind};

use super::number;
use crate::llvm::encodings::EncodingCode;
use crate::td::X86Inst::*;
use crate::{Checked, ReadError, td};

// The values of `OpPrefixBits`, `OpEncBits`, `OpSizeBits`, `AdSizeBits` and `explicitOpPrefixBits`.
const NO_PREFIX: i64 = 0;
const PD: i64 = 1;
const XS: i64 = 2;
const XD: i64 = 3;
const PS: i64 = 4;
const LEGACY: i64 = 0;
const EVEX: i64 = 3;
const OPERAND_16: i64 = 1;
const ADDRESS_16: i64 = 1;
const ADDRESS_32: i64 = 2;
const ADDRESS_64: i64 = 3;
const REX2: i64 = 1;

/// What the disassembler keeps of an instruction's prefixes. It has no table for most mixtures,
/// and drops the weaker prefix.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct PrefixSet {
    scheme: Scheme,
    /// `XS` or `XD`, or 0.
    repeat: i64,
    has_operand_size: bool,
    has_address_size: bool,
    is_wide: bool,
    /// 0 to 2, for 128 to 512 bits.
    length: u8,
    /// 0 for none, 1 for merging and 2 for zeroing.
    masking: u8,
    has_b: bool,
    has_u: bool,
    has_no_flags: bool,
    has_rex2: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Scheme {
    #[default]
    Legacy,
    Legacy64,
    Vex,
    Evex,
}

pub(super) struct Prefixes {
    pub(super) context: PrefixSet,
    /// It needs 64-bit mode, and rules that mode out.
    pub(super) is_impossible: bool,
    /// It also stands in other contexts: in 64-bit mode, or for any width or length.
    spreads: bool,
}

impl Prefixes {
    pub(super) fn of(record: Record<'_>) -> Checked<Prefixes> {
        let fields = PrefixFields(record);
        if number(record, OpEncBits).ok_or(ReadError::Inherited)? != LEGACY {
            let spreads =
                [ignoresVEX_L, IgnoresW, IgnoresVEX_W].into_iter().any(|it| fields.has(it));
            let spreads = spreads || fields.has_rounding();
            return Ok(Prefixes { context: fields.vector()?, is_impossible: false, spreads });
        }
        let is_64_bit = record.records(td::Instruction::Predicates).find_map(|predicate| {
            let name = predicate.name();
            let is_32_bit = name.contains("Not64Bit") || name.contains("In32Bit");
            (is_32_bit || name.contains("In64Bit")).then_some(!is_32_bit)
        });
        let address = fields.number(AdSizeBits);
        let needs_64 = is_64_bit == Some(true) || fields.has(hasREX_W) || address == ADDRESS_64;
        let forbids_64 = is_64_bit == Some(false) || address == ADDRESS_16;
        let context = if needs_64 { fields.legacy_64() } else { fields.legacy() };
        Ok(Prefixes { context, is_impossible: needs_64 && forbids_64, spreads: !forbids_64 })
    }

    /// Whether it can hold a place that `other` wants. A general context gives way to a special
    /// one, but for a few that rank alike; there the later instruction wins silently.
    pub(super) fn displaces(&self, other: &Prefixes) -> bool {
        let (own, other) = (self.context, other.context);
        let ranks_alike = match other.scheme {
            Scheme::Legacy64 => {
                other.has_operand_size && own == PrefixSet { scheme: Scheme::Legacy, ..other }
            }
            Scheme::Evex if other.is_wide && other.length > 0 => {
                own == PrefixSet { is_wide: false, ..other }
                    || own == PrefixSet { length: 0, ..other }
            }
            _ => false,
        };
        own == other || (self.spreads && ranks_alike)
    }
}

struct PrefixFields<'w>(Record<'w>);

impl PrefixFields<'_> {
    fn has(&self, flag: Field<kind::bit>) -> bool {
        self.0.get(flag) == Some(true)
    }

    fn number(&self, field: Field<kind::bits>) -> i64 {
        number(self.0, field).unwrap_or(0)
    }

    /// Between registers, `EVEX_B` turns the length bits into a rounding mode.
    fn has_rounding(&self) -> bool {
        let form = self.0.get(Form).filter(|_| self.has(hasEVEX_B));
        form.is_some_and(|form| matches!(form.given_name(), "MRMDestReg" | "MRMSrcReg"))
    }

    fn plain(&self, scheme: Scheme) -> PrefixSet {
        let prefix = self.number(OpPrefixBits);
        let repeat = if matches!(prefix, XS | XD) { prefix } else { 0 };
        let is_legacy = matches!(scheme, Scheme::Legacy | Scheme::Legacy64);
        let has_operand_size = prefix == PD || (is_legacy && self.number(OpSizeBits) == OPERAND_16);
        PrefixSet { scheme, repeat, has_operand_size, ..PrefixSet::default() }
    }

    fn legacy(&self) -> PrefixSet {
        let plain = self.plain(Scheme::Legacy);
        let is_full = plain.has_operand_size && plain.repeat != 0;
        PrefixSet { has_address_size: self.number(AdSizeBits) == ADDRESS_16 && !is_full, ..plain }
    }

    fn legacy_64(&self) -> PrefixSet {
        let plain = self.plain(Scheme::Legacy64);
        let is_wide = self.has(hasREX_W);
        let has_address_size = self.number(AdSizeBits) == ADDRESS_32;
        match (plain.has_operand_size, has_address_size) {
            (true, _) if is_wide => PrefixSet { is_wide, repeat: 0, ..plain },
            (true, _) if plain.repeat != 0 => plain,
            (_, true) => PrefixSet { is_wide, has_address_size, repeat: 0, ..plain },
            (true, false) => plain,
            (false, false) => {
                let has_rex2 = plain.repeat == 0 && self.number(explicitOpPrefixBits) == REX2;
                PrefixSet { is_wide, has_rex2, ..plain }
            }
        }
    }

    fn vector(&self) -> Checked<PrefixSet> {
        let (record, is_evex) = (self.0, self.number(OpEncBits) == EVEX);
        let (is_256, is_512) = (self.has(hasVEX_L), is_evex && self.has(hasEVEX_L2));
        let has_no_flags = is_evex && self.has(hasEVEX_NF);
        if is_256 && is_512 {
            let problem = "is both 256 and 512 bits long; expected one of `VEX_L` and `EVEX_V512`";
            return Err(self.invalid(hasEVEX_L2, problem));
        }
        if self.number(OpPrefixBits) == NO_PREFIX && !has_no_flags {
            let problem =
                "has a vector encoding but no `OpPrefix`; expected `PS`, `PD`, `XS` or `XD`";
            return Err(self.invalid(OpPrefix, problem));
        }
        // LLVM 16 keeps the width of vector instructions in a field of its own.
        let is_wide = record.get(HasVEX_W).unwrap_or_else(|| self.has(hasREX_W));
        if !is_evex {
            return Ok(PrefixSet { is_wide, length: is_256.into(), ..self.plain(Scheme::Vex) });
        }
        let (plain, has_b) = (self.plain(Scheme::Evex), self.has(hasEVEX_B));
        if has_no_flags {
            let is_wide = is_wide && !plain.has_operand_size;
            return Ok(PrefixSet { repeat: 0, is_wide, has_b, has_no_flags, ..plain });
        }
        let length = if self.has_rounding() { 0 } else { u8::from(is_256) + 2 * u8::from(is_512) };
        let is_prefixed = self.number(OpPrefixBits) != PS;
        if length == 0 && !is_wide && is_prefixed && self.number(AdSizeBits) == ADDRESS_32 {
            return Ok(PrefixSet { has_address_size: true, ..plain });
        }
        let masking = if self.has(hasEVEX_Z) { 2 } else { self.has(hasEVEX_K).into() };
        Ok(PrefixSet { is_wide, length, masking, has_b, has_u: self.has(hasEVEX_U), ..plain })
    }

    fn invalid<K>(&self, field: Field<K>, problem: &str) -> ReadError {
        let (place, message) = (self.0.place().field(field), format!("`{}` {problem}", self.0));
        Finding::new(EncodingCode::InvalidVectorPrefix, place, message).into()
    }
}
