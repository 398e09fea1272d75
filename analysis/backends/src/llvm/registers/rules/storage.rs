//! The storage that a register's sub-registers give it: some, and no more than it has room for.

use records::{Finding, Record};

use crate::llvm::Target;
use crate::llvm::registers::RegisterCode::{HollowClass, SubregisterOverflow};
use crate::llvm::registers::subregisters::members;
use crate::llvm::registers::{Mode, RegisterClass, RegisterId, Registers};
use crate::td::Register::{Aliases, CoveredBySubRegs, SubRegIndices, isArtificial};
use crate::td::RegisterClass::isAllocatable;
use crate::td::SubRegIndex::{Offset, Size, SubRegRanges};

/// Allocatable classes whose members are real, but consist of artificial registers alone.
pub(super) fn hollow_classes(target: &Target<'_>) -> Vec<Finding> {
    let registers = target.registers();
    let is_real = real_storage(registers);
    let is_hollow = |class: &RegisterClass<'_>| class.members.iter().all(|it| !is_real[it.index()]);
    let allocatable =
        registers.classes.iter().filter(|it| it.record.get(isAllocatable) == Some(true));
    let (hollow, solid): (Vec<_>, Vec<_>) = allocatable.partition(|class| is_hollow(class));
    // The generator fails as it compares two classes. It makes up storage for a register that
    // shares a class with real ones.
    if registers.has_invalid_class || !solid.iter().any(|class| class.has_pressure_set()) {
        return Vec::new();
    }
    let is_shared = |&member: &RegisterId| solid.iter().any(|class| class.contains(member));
    let faulty =
        hollow.iter().filter(|it| it.has_pressure_set() && !it.members.iter().any(is_shared));
    let findings = faulty.map(|RegisterClass { record, .. }| {
        let message = format!(
            "`{record}` has nothing to allocate, as its members consist of artificial registers \
             alone; make one of those real, or clear `isAllocatable`"
        );
        Finding::new(HollowClass, record.place(), message)
    });
    findings.collect()
}

/// For each register, whether it ends in a real one. In doubt, it does.
fn real_storage(registers: &Registers<'_>) -> Vec<bool> {
    let mut is_real: Vec<bool> = Vec::new();
    for (id, register) in registers.iter() {
        let record = register.record;
        let real = match members(registers, id).as_deref() {
            _ if record.is_broken() || record.records(Aliases).next().is_some() => true,
            Ok([]) => record.get(isArtificial) != Some(true),
            Ok(parts) => parts.iter().any(|part| is_real.get(part.index()) != Some(&false)),
            Err(_) => true,
        };
        is_real.push(real);
    }
    // An alias gives storage to both of its ends.
    for (_, register) in registers.iter() {
        for alias in register.record.records(Aliases).filter_map(|it| registers.id(it)) {
            is_real[alias.index()] = true;
        }
    }
    is_real
}

/// A register is as wide as the widest typed class that holds it.
pub(super) fn overflowing_subregisters(target: &Target<'_>) -> Vec<Finding> {
    let registers = target.registers();
    if registers.has_invalid_class {
        return Vec::new();
    }
    let mut widths = vec![0; registers.registers.len()];
    for class in &registers.classes {
        let is_typed =
            class.types[0].single().is_some_and(|&it| target.types()[it].name != "Untyped");
        let Some(size) = class.sizes.get(Mode::DEFAULT).filter(|_| is_typed) else { continue };
        for member in &class.members {
            widths[member.index()] = size.register.max(widths[member.index()]);
        }
    }
    let findings = registers.iter().zip(widths).filter_map(|((id, register), width)| {
        let record = register.record;
        let is_covered = register.tuple.is_some() || record.get(CoveredBySubRegs) == Some(true);
        if width == 0 || !is_covered || record.is_broken() {
            return None;
        }
        let covered = tiled_width(record).filter(|&covered| covered > width)?;
        let message = format!(
            "`{}` has {width} bits, but the indices of its sub-registers cover {covered}",
            registers.label(id)
        );
        Some(Finding::new(SubregisterOverflow, record.place().field(SubRegIndices), message))
    });
    let mut findings: Vec<_> = findings.collect();
    findings.dedup_by_key(|finding| finding.place.record);
    super::if_complete(target, findings)
}

/// `None` if the indices leave a gap or overlap, as those of a strided tuple do.
fn tiled_width(register: Record<'_>) -> Option<i64> {
    let ranges = register.records(SubRegIndices).map(|index| {
        let is_plain = !index.is_broken() && index.get(SubRegRanges).is_none();
        Some((index.get(Offset)?, index.get(Size)?)).filter(|&(_, size)| is_plain && size >= 0)
    });
    let mut ranges: Vec<_> = ranges.collect::<Option<_>>()?;
    ranges.sort_unstable();
    ranges
        .into_iter()
        .try_fold(0, |end: i64, (offset, size)| end.checked_add(size).filter(|_| offset == end))
}
