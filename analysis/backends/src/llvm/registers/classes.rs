//! Reads a `RegisterClass`.

use records::{Finding, Record};

use super::RegisterCode::*;
use super::members::{Member, RegisterSets};
use super::{ByMode, Mode, RegisterId, TypeId, members};
use crate::llvm::Target;
use crate::td::RegInfo::{RegSize, SpillAlignment, SpillSize};
use crate::{Checked, ReadError, error_free, required, required_records, td};

#[derive(Debug)]
pub struct RegisterClass<'w> {
    pub record: Record<'w>,
    /// One for each of its `RegTypes`, of which there is at least one.
    pub types: Vec<ByMode<TypeId>>,
    /// Sorted.
    pub(crate) members: Vec<RegisterId>,
    /// The members as they are written, which is how they are allocated.
    pub order: Vec<RegisterId>,
    /// One for each of its `AltOrders`. An invalid one is empty.
    pub alternative_orders: Vec<Vec<RegisterId>>,
    /// No member is a real register, which also holds if it has none.
    pub(crate) is_artificial: bool,
    pub sizes: ByMode<Size>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    pub register: i64,
    pub spill: i64,
    pub alignment: i64,
}

impl RegisterClass<'_> {
    pub(crate) fn contains(&self, register: RegisterId) -> bool {
        self.members.binary_search(&register).is_ok()
    }

    /// Whether the register allocator tracks how many of its members are in use.
    pub(super) fn has_pressure_set(&self) -> bool {
        let is_on = |field| self.record.get(field) != Some(false);
        !self.is_artificial
            && is_on(td::RegisterClass::isAllocatable)
            && is_on(td::RegisterClass::GeneratePressureSet)
    }

    /// Whether a register of `other` will do wherever one of this class is wanted.
    pub(crate) fn has_subclass(&self, other: &RegisterClass<'_>) -> bool {
        let sizes_fit = self.sizes.entries().first().is_some_and(|&(mode, ours)| {
            other.sizes.get(mode).is_some_and(|theirs| {
                ours.register <= theirs.register
                    && ours.spill <= theirs.spill
                    && theirs.alignment.checked_rem(ours.alignment) == Some(0)
            })
        });
        self.record == other.record
            || sizes_fit && !self.is_artificial && other.members.iter().all(|&m| self.contains(m))
    }
}

pub(super) fn read<'w>(
    target: &Target<'w>,
    sets: &mut RegisterSets<'w>,
    record: Record<'w>,
) -> Checked<RegisterClass<'w>> {
    let members = sets.members_of(error_free(record)?);
    let types = types(target, record)?;
    let order: Vec<_> = members?.into_iter().filter_map(Member::as_register).collect();
    let mut members = order.clone();
    members.sort_unstable();
    let is_artificial =
        |&id| sets.domain.registers.prototype(id).get(td::Register::isArtificial) == Some(true);
    Ok(RegisterClass {
        record,
        is_artificial: members.iter().all(is_artificial),
        alternative_orders: alternative_orders(sets, record)?,
        sizes: sizes(target, record, &types[0])?,
        types,
        members,
        order,
    })
}

fn types<'w>(target: &Target<'w>, record: Record<'w>) -> Checked<Vec<ByMode<TypeId>>> {
    let types = required_records(record, td::RegisterClass::RegTypes, UnsetRegisterField)?;
    if types.is_empty() {
        let message =
            format!("`{record}` has no value type; expected at least one, if only `untyped`");
        let place = record.place().field(td::RegisterClass::RegTypes);
        return Err(Finding::new(InvalidClassTypes, place, message).into());
    }
    types.into_iter().map(|ty| target.types().by_mode(ty).ok_or(ReadError::Inherited)).collect()
}

fn alternative_orders<'w>(
    sets: &mut RegisterSets<'w>,
    record: Record<'w>,
) -> Checked<Vec<Vec<RegisterId>>> {
    let orders = required(record, td::RegisterClass::AltOrders, UnsetRegisterField)?;
    let orders = orders.iter().enumerate().map(|(index, order)| {
        let place = record.place().field(td::RegisterClass::AltOrders).element(index);
        let order = members::evaluate(sets, order, &place);
        order.map_err(|error| sets.findings.extend(error.into_finding())).unwrap_or_default()
    });
    Ok(orders.collect())
}

/// `RegInfos`, with `Size` or else the first type's size for the default mode.
fn sizes<'w>(
    target: &Target<'w>,
    record: Record<'w>,
    first_type: &ByMode<TypeId>,
) -> Checked<ByMode<Size>> {
    let int = |record, field| required(record, field, UnsetRegisterField);
    let mut sizes = Vec::new();
    if let Some(selection) = record.get(td::RegisterClass::RegInfos) {
        let infos = target.modes().select(selection).ok_or(ReadError::Inherited)?;
        for &(mode, info) in infos.entries() {
            let (register, spill) = (int(error_free(info)?, RegSize)?, int(info, SpillSize)?);
            sizes.push((mode, Size { register, spill, alignment: int(info, SpillAlignment)? }));
        }
    }
    if sizes.first().is_none_or(|&(mode, _)| mode != Mode::DEFAULT) {
        let size = match (int(record, td::RegisterClass::Size)?, first_type.entries().first()) {
            (0, Some(&(_, ty))) => target.types()[ty].bits.into(),
            (size, _) => size,
        };
        let alignment = int(record, td::RegisterClass::Alignment)?;
        sizes.push((Mode::DEFAULT, Size { register: size, spill: size, alignment }));
    }
    Ok(sizes.into_iter().collect())
}
