//! Reads a `RegisterClass`.

use super::RegisterId;
use super::members::{self, Member, RegisterSets};
use crate::diagnostics::Finding;
use crate::diagnostics::codes::RegisterCode;
use crate::records::{List, Record};
use crate::target::fault::required_records;
use crate::target::{ByMode, Checked, Fault, Mode, Target, TypeId, sound};

#[derive(Debug)]
pub(crate) struct RegisterClass<'w> {
    pub(crate) record: Record<'w>,
    /// One for each of its `RegTypes`, of which there is at least one.
    pub(crate) types: Vec<ByMode<TypeId>>,
    /// Sorted.
    pub(crate) members: Vec<RegisterId>,
    /// One for each of its `AltOrders`. A faulty one is empty.
    pub(crate) alternative_orders: Vec<Vec<RegisterId>>,
    /// No member is a real register, which also holds if it has none.
    pub(crate) is_artificial: bool,
    sizes: ByMode<Size>,
}

#[derive(Clone, Copy, Debug)]
struct Size {
    register: i64,
    spill: i64,
    alignment: i64,
}

impl RegisterClass<'_> {
    pub(crate) fn contains(&self, register: RegisterId) -> bool {
        self.members.binary_search(&register).is_ok()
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
    let members = sets.members_of(sound(record)?);
    let types = types(target, record)?;
    let mut members: Vec<_> = members?.into_iter().filter_map(Member::as_register).collect();
    members.sort_unstable();
    let is_artificial =
        |&id| sets.domain.registers.prototype(id).flag("isArtificial") == Some(true);
    Ok(RegisterClass {
        record,
        is_artificial: members.iter().all(is_artificial),
        alternative_orders: alternative_orders(sets, record),
        sizes: sizes(target, record, &types[0]).ok_or(Fault::Inherited)?,
        types,
        members,
    })
}

fn types<'w>(target: &Target<'w>, record: Record<'w>) -> Checked<Vec<ByMode<TypeId>>> {
    let types = required_records(record, "RegTypes", RegisterCode::UnsetRegisterField)?;
    if types.is_empty() {
        let message =
            format!("`{record}` has no value type; expected at least one, if only `untyped`");
        let place = record.place().field("RegTypes");
        return Err(Finding::new(RegisterCode::InvalidClassTypes, place, message).into());
    }
    types.into_iter().map(|ty| target.types().by_mode(ty).ok_or(Fault::Inherited)).collect()
}

fn alternative_orders<'w>(sets: &mut RegisterSets<'w>, record: Record<'w>) -> Vec<Vec<RegisterId>> {
    let orders = record.list("AltOrders").into_iter().flat_map(List::iter).enumerate();
    let orders = orders.map(|(index, order)| {
        let order =
            members::evaluate(sets, order, &record.place().field("AltOrders").element(index));
        order.map_err(|fault| sets.findings.extend(fault.into_finding())).unwrap_or_default()
    });
    orders.collect()
}

/// `RegInfos`, with `Size` or else the first type's size for the default mode.
fn sizes<'w>(
    target: &Target<'w>,
    record: Record<'w>,
    first_type: &ByMode<TypeId>,
) -> Option<ByMode<Size>> {
    let mut sizes = Vec::new();
    if let Some(selection) = record.record("RegInfos") {
        for &(mode, info) in target.modes().select(selection)?.entries() {
            let [register, spill, alignment] =
                ["RegSize", "SpillSize", "SpillAlignment"].map(|f| info.int(f).unwrap_or(0));
            sizes.push((mode, Size { register, spill, alignment }));
        }
    }
    let of_type = first_type.entries().first().map(|&(_, ty)| target.types()[ty].bits.into());
    let size = record.int("Size").filter(|&size| size != 0).or(of_type).unwrap_or(0);
    let alignment = record.int("Alignment").unwrap_or(0);
    sizes.push((Mode::DEFAULT, Size { register: size, spill: size, alignment }));
    Some(sizes.into_iter().collect())
}
