//! The registers that an operand's type allows, with their encodings.

use records::Record;

use crate::llvm::Target;
use crate::{repeats, td};

#[derive(PartialEq)]
pub(super) struct Members {
    count: usize,
    /// Each `HWEncoding`, with the first register that has it.
    encodings: Vec<(u64, String)>,
    /// The bits in which some of them differ.
    pub(super) varying: u64,
}

impl Members {
    /// Two registers whose encodings agree in these bits.
    pub(super) fn first_alike(&self, mask: u64) -> Option<[&str; 2]> {
        let masked = |it: &(u64, String)| it.0 & mask;
        // Mostly the field only drops high bits, and leaves the encodings in their order.
        if self.encodings.is_sorted_by(|left, right| masked(left) < masked(right)) {
            return None;
        }
        let (first, second) = repeats(&self.encodings, |it| Some(masked(it))).next()?;
        Some([&first.1, &second.1])
    }
}

/// Whether it is a class of one register, or an invalid class that may be one.
pub(super) fn leaves_no_choice<'w>(target: &Target<'w>, ty: Record<'w>) -> bool {
    let is_class = [td::RegisterClass, td::RegisterOperand, td::RegClassByHwMode];
    is_class.into_iter().any(|class| ty.is_a(class))
        && members(target, ty).is_none_or(|it| it.count < 2)
}

/// `None` for a type that is no valid register class. Of classes by mode, the first counts.
pub(super) fn members<'w>(target: &Target<'w>, ty: Record<'w>) -> Option<&'w Members> {
    let members = target.stable(ty, |target, ty| {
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
