//! The registers that an operand's bits must tell apart.

use records::{FieldName, Finding, Record};

use super::placement::{PlacedOperand, Placement};
use crate::llvm::Target;
use crate::llvm::encodings::EncodingLint::NarrowRegisterField;
use crate::llvm::encodings::has_decoder_method;
use crate::{Model, repeats, td};

/// The registers of an operand's type.
struct Members {
    count: usize,
    /// Each `HWEncoding`, with the first register that has it.
    encodings: Vec<(u64, String)>,
    /// The bits in which some of them differ.
    varying: u64,
}

pub(super) fn narrow_field<'w>(
    target: &Target<'w>,
    placement: &Placement<'_, 'w>,
    operand: &PlacedOperand<'w>,
) -> Option<Finding> {
    let PlacedOperand { name, ty, mask, .. } = *operand;
    let members = members(target, ty).filter(|it| it.varying & !mask != 0)?;
    let has_encoder = ty.get(td::RegisterOperand::EncoderMethod).is_some_and(|it| !it.is_empty());
    if has_encoder || has_decoder_method(ty) || placement.has_custom_code() {
        return None;
    }
    let ((_, first), (_, second)) = repeats(&members.encodings, |it| Some(it.0 & mask)).next()?;
    let encoding = placement.encoding;
    let message = format!(
        "the bits that {encoding} takes from `${name}` are equal for `{first}` and `{second}`; use \
         a smaller class than `{ty}`, or place more bits in `Inst`"
    );
    let place = placement.instruction.place_of(operand.index);
    let finding = Finding::new(NarrowRegisterField, place, message);
    Some(finding.with_note(encoding.place_of(FieldName(name)), "its field is declared here"))
}

/// Whether it is a class of one register, or an invalid class that may be one.
pub(super) fn leaves_no_choice<'w>(target: &Target<'w>, ty: Record<'w>) -> bool {
    let is_class = [td::RegisterClass, td::RegisterOperand, td::RegClassByHwMode];
    is_class.into_iter().any(|class| ty.is_a(class))
        && members(target, ty).is_none_or(|it| it.count < 2)
}

/// `None` for a type that is no valid register class. Of classes by mode, the first counts.
fn members<'w>(target: &Target<'w>, ty: Record<'w>) -> Option<&'w Members> {
    let members = target.of_record(ty, |target, ty| {
        let class = target.classes_by_mode(ty)?.entries().first()?.1.id;
        let registers = target.registers();
        let order = &registers.class(target.records.record(class))?.order;
        let known = order.iter().filter_map(|&id| Some((registers.encoding(id)? as u64, id)));
        let mut encodings = Vec::from_iter(known);
        encodings.sort_by_key(|it| it.0);
        encodings.dedup_by_key(|it| it.0);
        let varying = encodings.iter().fold(0, |bits, it| bits | it.0 ^ encodings[0].0);
        let labelled = encodings.into_iter().map(|(encoding, id)| (encoding, registers.label(id)));
        Some(Members { count: order.len(), encodings: labelled.collect(), varying })
    });
    members.as_ref()
}
