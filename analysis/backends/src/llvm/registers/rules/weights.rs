//! Registers that share an allocatable class must come to weigh the same in register pressure. A
//! register never can with one of its own parts, if it has more storage than that part.

use std::cell::LazyCell;

use records::{Finding, Value};

use crate::llvm::Target;
use crate::llvm::registers::RegisterCode::RunawayWeights;
use crate::llvm::registers::sets::place_of_member;
use crate::llvm::registers::{RegisterClass, RegisterId};
use crate::td;
use crate::td::RegisterClass::{MemberList, isAllocatable};

pub(super) fn runaway(target: &Target<'_>) -> Vec<Finding> {
    let (registers, subregisters) = (target.registers(), target.subregisters());
    let classes = registers.classes.iter().filter(|it| it.record.get(isAllocatable) == Some(true));
    let classes = Vec::from_iter(classes);
    let groups = groups(registers.registers.len(), &classes);
    let group = |register: RegisterId| groups[register.index()];
    let mut pairs = registers.iter().flat_map(|(whole, _)| {
        let parts = subregisters.within(whole);
        parts.filter(move |&part| group(part) == group(whole)).map(move |part| (whole, part))
    });
    let units = LazyCell::new(|| Vec::from_iter(registers.iter().map(|(id, _)| units(target, id))));
    let found = pairs.find(|(whole, part)| units[whole.index()] > units[part.index()]);
    let finding = found.and_then(|(whole, part)| {
        let grouped =
            classes.iter().filter(|it| it.members.iter().any(|&m| group(m) == group(whole)));
        let mixed = grouped.filter_map(|&class| Some((class, odd_member(class, &units)?)));
        let (class, odd) =
            mixed.min_by_key(|(it, _)| !(it.contains(whole) && it.contains(part)))?;
        let [name, whole, part] = [odd, whole, part].map(|it| registers.label(it));
        let message = format!(
            "with `{name}` in `{}`, `{whole}` must weigh as much as its own part `{part}`, so \
             `-gen-register-info` may never finish; remove it, or clear `isAllocatable`",
            class.record
        );
        let place = class.record.place().field(MemberList);
        let written = Value::Dag(class.record.get(MemberList)?);
        let place = place_of_member(written, registers[odd].record, &place).unwrap_or(place);
        Some(Finding::new(RunawayWeights, place, message))
    });
    Vec::from_iter(finding)
}

/// For each register, a number that it shares with those that a chain of classes connects it to.
fn groups(registers: usize, classes: &[&RegisterClass<'_>]) -> Vec<usize> {
    fn leader(parents: &mut [usize], mut at: usize) -> usize {
        while parents[at] != at {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        at
    }
    let mut parents = Vec::from_iter(0..registers);
    for pair in classes.iter().flat_map(|class| class.members.windows(2)) {
        let [first, second] = [pair[0], pair[1]].map(|it| leader(&mut parents, it.index()));
        parents[second] = first;
    }
    (0..registers).map(|at| leader(&mut parents, at)).collect()
}

/// How many real registers without parts it consists of.
fn units(target: &Target<'_>, register: RegisterId) -> usize {
    let (registers, subregisters) = (target.registers(), target.subregisters());
    let mut units = Vec::from_iter(subregisters.within(register).chain([register]));
    units.retain(|&it| {
        subregisters.within(it).next().is_none()
            && registers[it].record.get(td::Register::isArtificial) != Some(true)
    });
    units.sort_unstable();
    units.dedup();
    units.len()
}

/// The first that has another size than the one in the middle, which most are likely to have.
fn odd_member(class: &RegisterClass<'_>, units: &[usize]) -> Option<RegisterId> {
    let usual = units[class.order.get(class.order.len().saturating_sub(1) / 2)?.index()];
    class.order.iter().copied().find(|it| units[it.index()] != usual)
}
