//! Single bits that an encoding leaves out, which many targets do on purpose.

use records::{Bit, FieldName, Finding};

use super::placement::Placement;
use crate::llvm::encodings::EncodingLint::{OperandBitsLeftOut, UnsetEncodingBits};
use crate::td;

/// An immediate of which `Inst` has only some bits.
pub(super) fn partial_operand(placement: &Placement<'_, '_>) -> Option<Finding> {
    let encoding = placement.encoding;
    let immediates =
        placement.operands.iter().filter(|it| it.has_bits() && it.ty.is_a(td::Operand));
    immediates.filter(|_| !placement.has_custom_code()).find_map(|operand| {
        let field = encoding.record.value(FieldName(operand.name))?.as_bits()?;
        let open = field.iter().enumerate().filter(|(_, bit)| bit.known().is_none());
        let missing = open.map(|(index, _)| index).filter(|&it| !operand.has_bit(it));
        let message = format!(
            "the `Inst` of {encoding} leaves out `{}{{{}}}`, so values that differ only there give \
             one encoding",
            operand.name,
            bit_ranges(missing)?,
        );
        Some(Finding::new(OperandBitsLeftOut, encoding.place_of(FieldName(operand.name)), message))
    })
}

pub(super) fn unset_in(placement: &Placement<'_, '_>) -> Option<Finding> {
    let encoding = placement.encoding;
    let bits = placement.inst.iter().enumerate().filter(|_| !placement.has_custom_code());
    // `Inst` may be as wide as the target's longest instruction.
    let size = encoding.record.get(td::InstructionEncoding::Size).filter(|&it| it > 0);
    let used = bits.take(size.map_or(usize::MAX, |bytes| (bytes as usize).saturating_mul(8)));
    let unset = used.filter(|&(_, bit)| bit == Bit::Unset).map(|(index, _)| index);
    let message = format!(
        "{encoding} leaves `Inst{{{}}}` unset, so those bits are emitted as 0 and ignored in decoding",
        bit_ranges(unset)?,
    );
    Some(Finding::new(UnsetEncodingBits, encoding.record.place(), message))
}

/// `7...4, 1`, from rising positions. `None` if there are none.
fn bit_ranges(positions: impl Iterator<Item = usize>) -> Option<String> {
    let positions = Vec::from_iter(positions);
    let ranges = positions.chunk_by(|low, high| low + 1 == *high).rev().map(|run| match run {
        [low, .., high] => format!("{high}...{low}"),
        _ => run[0].to_string(),
    });
    (!positions.is_empty()).then(|| Vec::from_iter(ranges).join(", "))
}
