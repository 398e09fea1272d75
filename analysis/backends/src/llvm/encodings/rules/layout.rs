//! `Inst`, `Size` and `SoftFail` must fit each other.

use records::{Bit, Bits, Field, Finding, Place, Value, kind, wording};

use super::build::Build;
use super::check_set;
use crate::llvm::Target;
use crate::llvm::encodings::EncodingCode::*;
use crate::llvm::encodings::{BitPattern, Encoding, Scope, Segments};
use crate::td::InstructionEncoding::{Inst, Size, SoftFail};
use crate::{Checked, ReadError, fields, release, td};

/// For an `Inst` that is absent, or not of the kind that the target uses.
pub(super) fn without_encoding(
    build: &Build,
    encoding: Encoding<'_>,
    inst: Option<Value<'_>>,
) -> Checked<()> {
    let has_size = build.has_variable_length || encoding.record.get(Size) != Some(0);
    let crashes_decoder = build.release.has(release::DECODER_CRASHES_WITHOUT_INST);
    let is_decoded = crashes_decoder && has_size && build.decodes(encoding)?;
    // Even a pseudo's dag makes the emitter take every `Inst` for one.
    let misleads = build.has_emitter
        && encoding.scope == Scope::EveryMode
        && matches!(inst, Some(Value::Dag(_)));
    if !build.emits(encoding) && !is_decoded && !misleads {
        return Ok(());
    }
    let kind = if build.has_variable_length { "a dag" } else { "bits" };
    let (place, message) = match (inst, encoding.scope) {
        (Some(value), _) => (
            encoding.place_of(Inst),
            format!(
                "the `Inst` of {encoding} is `{value}`; expected {kind}, as elsewhere in the target"
            ),
        ),
        (None, Scope::EveryMode) => (
            encoding.place_of(td::Instruction::isPseudo),
            format!("{encoding} has no `Inst` field; give it an encoding, or set `isPseudo`"),
        ),
        (None, _) => {
            (encoding.record.place(), format!("{encoding} has no `Inst` field; expected {kind}"))
        }
    };
    Err(Finding::new(MissingEncoding, place, message).into())
}

/// To reverse the bits, the backends take every `InstructionEncoding` for an instruction.
pub(super) fn irreversible(target: &Target<'_>) -> Option<Finding> {
    let mut records = target.records.derived_unordered(td::InstructionEncoding);
    records.retain(|it| !it.is_broken() && it.get(td::Instruction::isPseudo) != Some(true));
    records.retain(|record| record.get(td::Instruction::Namespace) != Some("TargetOpcode"));
    let lacking = records.into_iter().filter_map(|record| {
        let needed = fields![td::Instruction: Namespace, isPseudo, Inst];
        Some((record, *needed.iter().find(|&&field| record.value(field).is_none())?))
    });
    let (record, field) = lacking.min_by_key(|&(record, _)| target.records.rank(record))?;
    let message = format!(
        "`{record}` has no `{field}` field; with `isLittleEndianEncoding`, every instruction and \
         encoding needs `Namespace`, `isPseudo` and `Inst`"
    );
    Some(Finding::new(MissingEncoding, record.place(), message))
}

/// `None` if the disassembler leaves the encoding out.
pub(super) fn fixed_pattern<'w>(
    build: &Build,
    encoding: Encoding<'w>,
    inst: Bits<'w>,
) -> Checked<Option<BitPattern>> {
    let size = size(encoding)?;
    if size == 0 || inst.iter().all(|bit| bit == Bit::Unset) {
        return Ok(None);
    }
    let width = usize::try_from(size).map_or(usize::MAX, |size| size.saturating_mul(8));
    let layout = Layout { encoding, inst, size, width, is_reversed: build.is_little_endian };
    let soft_fail = encoding.record.value(SoftFail);
    if build.release.has(release::CHECKS_ENCODING_WIDTHS) {
        layout.check_strictly(soft_fail)?;
    } else {
        layout.check_bounds(soft_fail.and_then(Value::as_bits))?;
    }
    let mut soft_fail = soft_fail.and_then(Value::as_bits).map(Bits::known);
    let bits = layout.ordered(inst.known()).take(width).map(|bit| {
        let may_differ = soft_fail.as_mut().and_then(Iterator::next) == Some(Some(true));
        bit.filter(|_| !may_differ)
    });
    Ok(Some(bits.collect()))
}

/// `None` if the disassembler leaves the encoding out.
pub(super) fn variable_pattern(
    build: &Build,
    encoding: Encoding<'_>,
    segments: &Segments<'_>,
) -> Checked<Option<BitPattern>> {
    let pattern = &segments.pattern;
    if build.release.has(release::VARIABLE_ENCODINGS_NEED_ONLY_INST) {
        return Ok((pattern.width > 0).then(|| pattern.clone()));
    }
    size(encoding)?;
    if pattern.fixed.is_empty() {
        return Ok(None);
    }
    if encoding.record.value(SoftFail).and_then(Value::as_bits).is_some() {
        let message = format!("{encoding} has a variable length, so it cannot have `SoftFail`");
        return Err(invalid_soft_fail(encoding.place_of(SoftFail), message));
    }
    Ok(Some(pattern.clone()))
}

fn size(encoding: Encoding<'_>) -> Checked<i64> {
    // The rules on operands report an instruction's own unset `Size`.
    if encoding.scope != Scope::EveryMode {
        check_set(encoding.record, Size)?;
    }
    encoding.record.get(Size).ok_or(ReadError::Inherited)
}

struct Layout<'w> {
    encoding: Encoding<'w>,
    inst: Bits<'w>,
    size: i64,
    /// The size in bits.
    width: usize,
    is_reversed: bool,
}

impl<'w> Layout<'w> {
    /// The bits of `Inst`, as the disassembler numbers them.
    fn ordered<T>(&self, mut bits: impl DoubleEndedIterator<Item = T>) -> impl Iterator<Item = T> {
        let is_reversed = self.is_reversed;
        std::iter::from_fn(move || if is_reversed { bits.next_back() } else { bits.next() })
    }

    /// Before LLVM 22 nothing is checked, but with a `SoftFail` the generator reads `Size` bytes
    /// of both fields, and crashes where one is shorter.
    fn check_bounds(&self, soft_fail: Option<Bits<'w>>) -> Checked<()> {
        match soft_fail {
            _ if self.size < 0 => Err(self.too_short()),
            Some(_) if self.inst.len() < self.width => Err(self.too_short()),
            Some(bits) if bits.len() < self.width => Err(self.unlike_inst()),
            _ => Ok(()),
        }
    }

    fn check_strictly(&self, soft_fail: Option<Value<'w>>) -> Checked<()> {
        if self.inst.len() < self.width {
            return Err(self.too_short());
        }
        self.check_unused_bits(Inst, self.ordered(self.inst.iter()))?;
        let soft_fail = match soft_fail {
            None => return Ok(()),
            Some(Value::Bits(bits)) if bits.len() == self.inst.len() => bits,
            Some(_) => return Err(self.unlike_inst()),
        };
        self.check_unused_bits(SoftFail, soft_fail.iter())?;
        let mut pairs = soft_fail.known().zip(self.ordered(self.inst.known()));
        let open = pairs.position(|(soft, bit)| soft == Some(true) && bit.is_none());
        let Some(index) = open else { return Ok(()) };
        let message = format!(
            "`SoftFail{{{index}}}` of {} is 1, but `Inst{{{index}}}` is not fixed; expected 0 or 1 there",
            self.encoding
        );
        Err(invalid_soft_fail(self.encoding.place_of(SoftFail).bit(index), message))
    }

    fn check_unused_bits(
        &self,
        field: Field<kind::any>,
        bits: impl Iterator<Item = Bit<'w>>,
    ) -> Checked<()> {
        let mut beyond = bits.enumerate().skip(self.width);
        let used = beyond.find(|(_, bit)| !matches!(bit, Bit::Known(false) | Bit::Unset));
        let Some((mut index, _)) = used else { return Ok(()) };
        if self.is_reversed && field == Inst {
            index = self.inst.len() - 1 - index;
        }
        let message = format!(
            "{} has a `Size` of {}, but uses `{field}{{{index}}}`; the bits beyond its size must \
             be 0 or `?`",
            self.encoding,
            wording::count(self.width / 8, "byte"),
        );
        let bit = self.encoding.place_of(field).bit(index);
        Err(self.wrong_size(message).with_note(bit, "that bit is set here").into())
    }

    fn too_short(&self) -> ReadError {
        let (encoding, size, bits) = (self.encoding, self.size, self.inst.len());
        let message = format!(
            "{encoding} has a `Size` of {size}, but its `Inst` has {}; expected a size from 0 to {}",
            wording::count(bits, "bit"),
            bits / 8,
        );
        self.wrong_size(message).into()
    }

    fn wrong_size(&self, message: String) -> Finding {
        Finding::new(EncodingSize, self.encoding.place_of(Size), message)
    }

    fn unlike_inst(&self) -> ReadError {
        let Layout { encoding, inst, .. } = *self;
        let message = format!(
            "the `SoftFail` of {encoding} is `{}`; expected `bits<{}>`, like its `Inst`",
            encoding.record.field_type(SoftFail).unwrap_or_default(),
            inst.len(),
        );
        invalid_soft_fail(encoding.place_of(SoftFail), message)
    }
}

fn invalid_soft_fail(place: Place, message: String) -> ReadError {
    Finding::new(InvalidSoftFail, place, message).into()
}
