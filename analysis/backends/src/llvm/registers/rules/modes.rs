//! Selections by hardware mode.

use std::cell::LazyCell;

use records::{Finding, Record, wording};
use rustc_hash::FxHashSet;

use crate::llvm::Target;
use crate::llvm::registers::RegisterCode;
use crate::td::HwModeSelect::{Modes, Objects};
use crate::{Generator, TargetPart, repeats, td};

/// Newer headers assert this themselves, which breaks the record.
pub(super) fn miscounted(target: &Target<'_>) -> Vec<Finding> {
    let selections = target.records.error_free_members(td::HwModeSelect).into_iter();
    let findings = selections.filter_map(|selection| {
        let (modes, values) = (selection.get(Modes)?.len(), selection.get(Objects)?.len());
        (modes != values).then(|| {
            let (modes, values) = (wording::count(modes, "mode"), wording::count(values, "value"));
            let message = format!("`{selection}` has {values} for {modes}; expected one for each");
            Finding::new(RegisterCode::ModeCount, selection.place().field(Objects), message)
        })
    });
    findings.collect()
}

/// A selection is checked only if something uses it.
pub(super) fn repeated(target: &Target<'_>) -> Vec<Finding> {
    repeated_among(target, || used_selections(target))
}

/// `used` is called only if some selection lists a mode twice.
pub(crate) fn repeated_among<'w>(
    target: &Target<'w>,
    used: impl FnOnce() -> FxHashSet<Record<'w>>,
) -> Vec<Finding> {
    let (selections, used) =
        (target.records.error_free_members(td::HwModeSelect), LazyCell::new(used));
    let finding = |selection| repeated_mode(selection).filter(|_| used.contains(&selection));
    selections.into_iter().filter_map(finding).collect()
}

fn used_selections<'w>(target: &Target<'w>) -> FxHashSet<Record<'w>> {
    let mut used = FxHashSet::default();
    if target.config.reads(TargetPart::Registers) {
        for class in target.records.error_free_members(td::RegisterClass) {
            used.extend(class.records(td::RegisterClass::RegTypes));
            used.extend(class.get(td::RegisterClass::RegInfos));
        }
        let indices = target.records.error_free_members(td::SubRegIndex).into_iter();
        used.extend(indices.filter_map(|index| index.get(td::SubRegIndex::SubRegRanges)));
    }
    if target.runs(Generator::RegisterInfo) {
        used.extend(target.records.error_free_members(td::RegisterByHwMode));
    }
    if target.runs(Generator::Emitter) {
        let encoded = target.instructions().records().iter();
        let encoded = encoded.filter(|record| record.get(td::Instruction::isPseudo) == Some(false));
        used.extend(encoded.filter_map(|record| record.get(td::Instruction::EncodingInfos)));
    }
    used
}

fn repeated_mode(selection: Record<'_>) -> Option<Finding> {
    let modes = selection.records(Modes).enumerate();
    let (_, (index, mode)) = repeats(modes, |(_, mode)| Some(mode)).next()?;
    let message = format!("`{selection}` lists the mode `{mode}` twice; a mode has one value");
    let place = selection.place().field(Modes).element(index);
    Some(Finding::new(RegisterCode::DuplicateMode, place, message))
}

/// A `RegisterByHwMode` picks, in each mode, a member of the class that it has in that mode.
pub(super) fn register_outside_class<'w>(target: &Target<'w>, record: Record<'w>) -> Vec<Finding> {
    let (modes, registers) = (target.modes(), target.registers());
    let outsider = || {
        let classes = target.classes_by_mode(record)?;
        modes.select(record)?.entries().iter().find_map(|&(mode, register)| {
            let class = target.records.record(classes.get(mode)?.id);
            if registers.class(class)?.contains(registers.id(register)?) {
                return None;
            }
            let position = record.records(Objects).position(|it| it == register)?;
            let message = format!(
                "`{record}` picks `{register}` in {}, which is not a member of `{class}`",
                modes.describe(mode)
            );
            let place = record.place().field(Objects).element(position);
            Some(Finding::new(RegisterCode::RegisterOutsideClass, place, message))
        })
    };
    Vec::from_iter(outsider())
}
