//! The fields of a register class whose members and types could be read.

use records::Finding;

use crate::llvm::Target;
use crate::llvm::registers::RegisterCode::*;
use crate::llvm::registers::sets::place_of_member;
use crate::llvm::registers::{Mode, RegisterClass, Registers, ValueType};
use crate::td::HwModeSelect::{Modes, Objects};
use crate::td::RegisterClass::*;
use crate::{Release, release, td};

pub(super) fn fields_out_of_range(target: &Target<'_>) -> Vec<Finding> {
    let has = |difference| target.release().has(difference);
    let ranges = [
        (AllocationPriority, 0, 31, true),
        (CopyCost, i64::MIN, 255, has(release::COPY_COST_FITS_A_BYTE)),
        (SpillStackID, 0, 255, has(release::SPILL_STACK_ID_FITS_A_BYTE)),
    ];
    let mut findings = Vec::new();
    for &RegisterClass { record, .. } in &target.registers().classes {
        for (field, least, greatest, _) in ranges.into_iter().filter(|&(.., applies)| applies) {
            let (value, bound) = match record.get(field) {
                Some(value) if value < least => (value, format!("at least {least}")),
                Some(value) if value > greatest => (value, format!("at most {greatest}")),
                _ => continue,
            };
            let message = format!("the `{field}` of `{record}` is {value}; expected {bound}");
            findings.push(Finding::new(ClassFieldRange, record.place().field(field), message));
        }
    }
    findings
}

pub(super) fn unknown_sizes(target: &Target<'_>) -> Vec<Finding> {
    target.registers().classes.iter().filter_map(|class| unknown_size(target, class)).collect()
}

/// Without a `Size`, or `RegInfos` for the default mode, the first type gives the size.
fn unknown_size<'w>(target: &Target<'w>, class: &RegisterClass<'w>) -> Option<Finding> {
    let (record, release) = (class.record, target.release());
    let infos = record.get(RegInfos).and_then(|infos| target.modes().select(infos));
    if record.get(Size)? != 0 || infos.is_some_and(|infos| infos.get(Mode::DEFAULT).is_some()) {
        return None;
    }
    let cause = match class.types[0].single() {
        Some(&ty) => why_sizeless(&target.types()[ty], release)?,
        None if release.has(release::MODE_TYPES_ARE_SIZELESS) => "depends on the hardware mode",
        None => return None,
    };
    let first = record.records(RegTypes).next()?;
    let message = format!(
        "`{record}` takes its size from its first type, but `{first}` {cause}; \
         set `Size`, or `RegInfos` for `DefaultMode`"
    );
    let place = record.place().field(RegTypes).element(0);
    Some(Finding::new(UnknownRegisterSize, place, message))
}

fn why_sizeless(ty: &ValueType<'_>, release: Release) -> Option<&'static str> {
    let is_untyped = matches!(&*ty.name, "Untyped" | "Other" | "isVoid");
    let is_placeholder = ty.name == "iPTR" || ty.is_overloaded;
    let is_sizeless = is_untyped && release.has(release::UNTYPED_IS_SIZELESS)
        || is_placeholder && release.has(release::PLACEHOLDER_TYPES_ARE_SIZELESS);
    let is_scalable = ty.vector.is_some_and(|vector| vector.is_scalable);
    if is_scalable { Some("is scalable") } else { is_sizeless.then_some("has no size") }
}

pub(super) fn invalid_types(target: &Target<'_>) -> Vec<Finding> {
    let has = |difference| target.release().has(difference);
    let findings = target.registers().classes.iter().filter_map(|class| {
        let nested = nested_mode_type(class).filter(|_| has(release::REJECTS_NESTED_MODE_TYPES));
        let needs_default = has(release::CLASS_TYPES_NEED_DEFAULT_MODE);
        nested.or(type_without_default(class).filter(|_| needs_default))
    });
    findings.collect()
}

fn type_without_default(class: &RegisterClass<'_>) -> Option<Finding> {
    let mut types = class.record.records(RegTypes).zip(&class.types);
    let (ty, _) = types.find(|(_, modes)| modes.get(Mode::DEFAULT).is_none())?;
    let message =
        format!("`{ty}` has no type for `DefaultMode`, which LLVM 16 needs of a class's types");
    Some(Finding::new(InvalidClassTypes, ty.place().field(Modes), message))
}

fn nested_mode_type(class: &RegisterClass<'_>) -> Option<Finding> {
    class.record.records(RegTypes).find_map(|ty| {
        let (index, inner) =
            ty.records(Objects).enumerate().find(|(_, t)| t.is_a(td::HwModeSelect))?;
        let message = format!(
            "`{ty}` picks `{inner}`, which itself depends on the mode; expected a plain type"
        );
        let place = ty.place().field(Objects).element(index);
        Some(Finding::new(InvalidClassTypes, place, message))
    })
}

pub(super) fn orders_outside_class(target: &Target<'_>) -> Vec<Finding> {
    let registers = target.registers();
    registers.classes.iter().flat_map(|class| orders_outside(registers, class)).collect()
}

fn orders_outside<'w>(
    registers: &Registers<'w>,
    class: &RegisterClass<'w>,
) -> impl Iterator<Item = Finding> {
    let record = class.record;
    class.alternative_orders.iter().enumerate().filter_map(move |(index, order)| {
        let outsider = *order.iter().find(|&&register| !class.contains(register))?;
        let place = record.place().field(AltOrders).element(index);
        let written = record.get(AltOrders)?.get(index)?;
        let place = place_of_member(written, registers[outsider].record, &place).unwrap_or(place);
        let message = format!(
            "this allocation order has `{}`, which is not a member of `{record}`",
            registers.label(outsider)
        );
        let finding = Finding::new(OrderOutsideClass, place, message);
        Some(finding.with_note(record.place().field(MemberList), "the members are listed here"))
    })
}
