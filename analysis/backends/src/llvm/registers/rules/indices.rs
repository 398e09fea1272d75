//! A sub-register index must select bits that its register has.

use records::{Finding, Record, grouped};

use super::storage::overflowing_subregisters;
use super::{if_complete, invalid_subregisters};
use crate::llvm::Target;
use crate::llvm::registers::codes::RegisterLint::IndexPastRegister;
use crate::td::Register::SubRegIndices;
use crate::td::SubRegIndex::{Offset, Size, SubRegRanges};
use crate::{release, unless_any_error};

/// One entry of a register's `SubRegIndices`.
struct IndexUse<'w> {
    register: Record<'w>,
    position: usize,
    index: Record<'w>,
    /// Of the register's largest class.
    width: i64,
}

pub(super) fn past_registers(target: &Target<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, uses) in grouped(index_uses(target), |it| it.index) {
        let Some((offset, end)) = lowest_range(target, index) else { continue };
        let past = Vec::from_iter(uses.iter().filter(|it| end > it.width));
        // An index that fits no register is wrong in itself.
        let fits_none = past.len() == uses.len();
        for &&IndexUse { register, position, width, .. } in &past {
            let message = format!(
                "`{index}` selects bits {offset} to {} of `{register}`, which has only {width}; an \
                 index takes its size first, and then its offset",
                end - 1
            );
            let used = register.place().field(SubRegIndices).element(position);
            let (place, note) = match fits_none {
                true => (index.place().field(Offset), (used, "it is used here")),
                false => (used, (index.place(), "it is defined here")),
            };
            findings
                .push(Finding::new(IndexPastRegister, place, message).with_note(note.0, note.1));
        }
    }
    unless_any_error(|| errors(target), if_complete(target, findings))
}

fn errors(target: &Target<'_>) -> Vec<Finding> {
    let mut errors = [target.registers().findings(), &invalid_subregisters(target)].concat();
    if target.release().has(release::SUBREGISTERS_MUST_FIT) {
        errors.extend(overflowing_subregisters(target));
    }
    errors
}

/// Leaves out tuples, whose indices may stride, and registers of unknown width.
fn index_uses<'w>(target: &Target<'w>) -> Vec<IndexUse<'w>> {
    let registers = target.registers();
    let mut widths = vec![0; registers.registers.len()];
    for class in registers.classes().iter().filter(|_| !registers.has_invalid_class) {
        let sizes = class.sizes.entries().iter().map(|(_, size)| size.register.max(size.spill));
        let width = sizes.max().unwrap_or(0);
        class.members.iter().for_each(|it| widths[it.index()] = width.max(widths[it.index()]));
    }
    let known =
        registers.iter().zip(widths).filter(|((_, it), width)| it.tuple.is_none() && *width > 0);
    let uses = known.flat_map(|((_, register), width)| {
        let (register, indices) = (register.record, register.record.records(SubRegIndices));
        indices.enumerate().map(move |(position, index)| IndexUse {
            register,
            position,
            index,
            width,
        })
    });
    uses.collect()
}

/// The offset and the end of an index, in the mode in which it ends first. `None` if one is unknown.
fn lowest_range<'w>(target: &Target<'w>, index: Record<'w>) -> Option<(i64, i64)> {
    let range = |record: Record<'_>| {
        let (offset, size) = (record.get(Offset)?, record.get(Size)?);
        (offset >= 0 && size > 0).then_some((offset, offset.saturating_add(size)))
    };
    let Some(by_mode) = index.get(SubRegRanges) else { return range(index) };
    let ranges = target.modes().select(by_mode)?.try_map(|_, &it| range(it))?;
    ranges.entries().iter().map(|it| it.1).min_by_key(|&(_, end)| end)
}
