//! The prefixes by which the disassembler tells instructions with one opcode apart.

use records::{Finding, Record};

use crate::llvm::encodings::EncodingCode;
use crate::{Checked, ReadError};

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
pub(super) struct Context {
    family: Family,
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
enum Family {
    #[default]
    Legacy,
    Legacy64,
    Vex,
    Evex,
}

pub(super) struct Prefixes {
    pub(super) context: Context,
    /// It needs 64-bit mode, and rules that mode out.
    pub(super) is_impossible: bool,
    /// It also stands in other contexts: in 64-bit mode, or for any width or length.
    spreads: bool,
}

impl Prefixes {
    pub(super) fn of(record: Record<'_>) -> Checked<Prefixes> {
        let fields = Fields(record);
        if record.int("OpEncBits").ok_or(ReadError::Inherited)? != LEGACY {
            let spreads =
                ["ignoresVEX_L", "IgnoresW", "IgnoresVEX_W"].iter().any(|it| fields.has(it));
            let spreads = spreads || fields.has_rounding();
            return Ok(Prefixes { context: fields.vector()?, is_impossible: false, spreads });
        }
        let is_64_bit = record.records("Predicates").find_map(|predicate| {
            let name = predicate.name();
            let is_32_bit = name.contains("Not64Bit") || name.contains("In32Bit");
            (is_32_bit || name.contains("In64Bit")).then_some(!is_32_bit)
        });
        let address = fields.number("AdSizeBits");
        let needs_64 = is_64_bit == Some(true) || fields.has("hasREX_W") || address == ADDRESS_64;
        let forbids_64 = is_64_bit == Some(false) || address == ADDRESS_16;
        let context = if needs_64 { fields.legacy_64() } else { fields.legacy() };
        Ok(Prefixes { context, is_impossible: needs_64 && forbids_64, spreads: !forbids_64 })
    }

    /// Whether it can hold a place that `other` wants. A general context gives way to a special
    /// one, but for a few that rank alike; there the later instruction wins without a word.
    pub(super) fn displaces(&self, other: &Prefixes) -> bool {
        let (own, other) = (self.context, other.context);
        let ranks_alike = match other.family {
            Family::Legacy64 => {
                other.has_operand_size && own == Context { family: Family::Legacy, ..other }
            }
            Family::Evex if other.is_wide && other.length > 0 => {
                own == Context { is_wide: false, ..other } || own == Context { length: 0, ..other }
            }
            _ => false,
        };
        own == other || (self.spreads && ranks_alike)
    }
}

struct Fields<'w>(Record<'w>);

impl Fields<'_> {
    fn has(&self, flag: &str) -> bool {
        self.0.flag(flag) == Some(true)
    }

    fn number(&self, field: &str) -> i64 {
        self.0.int(field).unwrap_or(0)
    }

    /// Between registers, `EVEX_B` turns the length bits into a rounding mode.
    fn has_rounding(&self) -> bool {
        let form = self.0.record("Form").filter(|_| self.has("hasEVEX_B"));
        form.is_some_and(|form| matches!(form.given_name(), "MRMDestReg" | "MRMSrcReg"))
    }

    fn plain(&self, family: Family) -> Context {
        let prefix = self.number("OpPrefixBits");
        let repeat = if matches!(prefix, XS | XD) { prefix } else { 0 };
        let is_legacy = matches!(family, Family::Legacy | Family::Legacy64);
        let has_operand_size =
            prefix == PD || (is_legacy && self.number("OpSizeBits") == OPERAND_16);
        Context { family, repeat, has_operand_size, ..Context::default() }
    }

    fn legacy(&self) -> Context {
        let plain = self.plain(Family::Legacy);
        let is_full = plain.has_operand_size && plain.repeat != 0;
        Context { has_address_size: self.number("AdSizeBits") == ADDRESS_16 && !is_full, ..plain }
    }

    fn legacy_64(&self) -> Context {
        let plain = self.plain(Family::Legacy64);
        let is_wide = self.has("hasREX_W");
        let has_address_size = self.number("AdSizeBits") == ADDRESS_32;
        match (plain.has_operand_size, has_address_size) {
            (true, _) if is_wide => Context { is_wide, repeat: 0, ..plain },
            (true, _) if plain.repeat != 0 => plain,
            (_, true) => Context { is_wide, has_address_size, repeat: 0, ..plain },
            (true, false) => plain,
            (false, false) => {
                let has_rex2 = plain.repeat == 0 && self.number("explicitOpPrefixBits") == REX2;
                Context { is_wide, has_rex2, ..plain }
            }
        }
    }

    fn vector(&self) -> Checked<Context> {
        let (record, is_evex) = (self.0, self.number("OpEncBits") == EVEX);
        let (is_256, is_512) = (self.has("hasVEX_L"), is_evex && self.has("hasEVEX_L2"));
        let has_no_flags = is_evex && self.has("hasEVEX_NF");
        if is_256 && is_512 {
            let problem = "is both 256 and 512 bits long; expected one of `VEX_L` and `EVEX_V512`";
            return Err(self.invalid("hasEVEX_L2", problem));
        }
        if self.number("OpPrefixBits") == NO_PREFIX && !has_no_flags {
            let problem =
                "has a vector encoding but no `OpPrefix`; expected `PS`, `PD`, `XS` or `XD`";
            return Err(self.invalid("OpPrefix", problem));
        }
        // LLVM 16 keeps the width of vector instructions in a field of its own.
        let is_wide = record.flag("HasVEX_W").unwrap_or_else(|| self.has("hasREX_W"));
        if !is_evex {
            return Ok(Context { is_wide, length: is_256.into(), ..self.plain(Family::Vex) });
        }
        let (plain, has_b) = (self.plain(Family::Evex), self.has("hasEVEX_B"));
        if has_no_flags {
            let is_wide = is_wide && !plain.has_operand_size;
            return Ok(Context { repeat: 0, is_wide, has_b, has_no_flags, ..plain });
        }
        let length = if self.has_rounding() { 0 } else { u8::from(is_256) + 2 * u8::from(is_512) };
        let is_prefixed = self.number("OpPrefixBits") != PS;
        if length == 0 && !is_wide && is_prefixed && self.number("AdSizeBits") == ADDRESS_32 {
            return Ok(Context { has_address_size: true, ..plain });
        }
        let masking = if self.has("hasEVEX_Z") { 2 } else { self.has("hasEVEX_K").into() };
        Ok(Context { is_wide, length, masking, has_b, has_u: self.has("hasEVEX_U"), ..plain })
    }

    fn invalid(&self, field: &str, problem: &str) -> ReadError {
        let (place, message) = (self.0.place().field(field), format!("`{}` {problem}", self.0));
        Finding::new(EncodingCode::InvalidVectorPrefix, place, message).into()
    }
}
