//! The registers that an operand's bits must tell apart.

use records::{FieldName, Finding};

use super::members::members;
use super::placement::{PlacedOperand, Placement};
use crate::llvm::Target;
use crate::llvm::encodings::EncodingLint::NarrowRegisterField;
use crate::llvm::encodings::has_decoder_method;
use crate::td;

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
    let [first, second] = members.first_alike(mask)?;
    let encoding = placement.encoding;
    let message = format!(
        "the bits that {encoding} takes from `${name}` are equal for `{first}` and `{second}`; use \
         a smaller class than `{ty}`, or place more bits in `Inst`"
    );
    let place = placement.instruction.place_of(operand.index);
    let finding = Finding::new(NarrowRegisterField, place, message);
    Some(finding.with_note(encoding.place_of(FieldName(name)), "its field is declared here"))
}
