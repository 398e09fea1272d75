//! The fields of a register class whose members and types could be read.

use records::{Finding, Record};

use crate::Version;
use crate::llvm::Target;
use crate::llvm::registers::sets::place_of_member;
use crate::llvm::registers::{Mode, RegisterClass, RegisterCode, ValueType};

/// A field, the least and the greatest value that it may have, and since when.
const RANGES: [(&str, i64, i64, Version); 3] = [
    ("AllocationPriority", 0, 31, Version::Llvm16),
    ("CopyCost", i64::MIN, 255, Version::Llvm22),
    ("SpillStackID", 0, 255, Version::Llvm23),
];

pub(super) fn check<'w>(cx: &Target<'w>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for class in cx.registers().classes() {
        findings.extend(fields_out_of_range(cx, class));
        findings.extend(unknown_size(cx, class));
        findings.extend(nested_mode_type(cx, class).or_else(|| type_without_default(class)));
        findings.extend(orders_outside_class(cx, class));
    }
    findings
}

fn fields_out_of_range(
    cx: &Target<'_>,
    class: &RegisterClass<'_>,
) -> impl Iterator<Item = Finding> {
    let record = class.record;
    RANGES.into_iter().filter_map(move |(field, least, greatest, since)| {
        let value = record.int(field).filter(|value| !(least..=greatest).contains(value))?;
        let bound =
            if value < least { format!("at least {least}") } else { format!("at most {greatest}") };
        let message = format!("the `{field}` of `{record}` is {value}; expected {bound}");
        (cx.version() >= since).then(|| {
            Finding::new(RegisterCode::ClassFieldRange, record.place().field(field), message)
        })
    })
}

/// Without a `Size`, or `RegInfos` for the default mode, the first type gives the size.
fn unknown_size<'w>(cx: &Target<'w>, class: &RegisterClass<'w>) -> Option<Finding> {
    let (record, version) = (class.record, cx.version());
    let infos = record.record("RegInfos").and_then(|infos| cx.modes().select(infos));
    if record.int("Size")? != 0 || infos.is_some_and(|infos| infos.get(Mode::DEFAULT).is_some()) {
        return None;
    }
    let cause = match class.types[0].single() {
        Some(&ty) => why_sizeless(&cx.types()[ty], version)?,
        None if version >= Version::Llvm22 => "depends on the hardware mode",
        None => return None,
    };
    let first = record.records("RegTypes").next()?;
    let message = format!(
        "`{record}` takes its size from its first type, but `{first}` {cause}; \
         set `Size`, or `RegInfos` for `DefaultMode`"
    );
    let place = record.place().field("RegTypes").element(0);
    Some(Finding::new(RegisterCode::UnknownRegisterSize, place, message))
}

fn why_sizeless(ty: &ValueType<'_>, version: Version) -> Option<&'static str> {
    match ty.name.as_str() {
        _ if ty.vector.is_some_and(|vector| vector.is_scalable) => Some("is scalable"),
        "Untyped" | "Other" | "isVoid" if is_from_llvm_16(ty.record) => Some("has no size"),
        name => (version < Version::Llvm22 && (name == "iPTR" || ty.is_overloaded))
            .then_some("has no size"),
    }
}

/// LLVM 17, which the version does not tell from 16, began to describe types in its headers.
fn is_from_llvm_16(ty: Record<'_>) -> bool {
    ty.value("LLVMName").is_none()
}

fn type_without_default(class: &RegisterClass<'_>) -> Option<Finding> {
    let mut types = class.record.records("RegTypes").zip(&class.types);
    let (ty, _) =
        types.find(|(ty, modes)| is_from_llvm_16(*ty) && modes.get(Mode::DEFAULT).is_none())?;
    let message =
        format!("`{ty}` has no type for `DefaultMode`, which LLVM 16 needs of a class's types");
    Some(Finding::new(RegisterCode::InvalidClassTypes, ty.place().field("Modes"), message))
}

fn nested_mode_type<'w>(cx: &Target<'w>, class: &RegisterClass<'w>) -> Option<Finding> {
    if !matches!(cx.version(), Version::Llvm16 | Version::Llvm22) {
        return None;
    }
    class.record.records("RegTypes").find_map(|ty| {
        let (index, inner) =
            ty.records("Objects").enumerate().find(|(_, t)| t.is_a("HwModeSelect"))?;
        let message = format!(
            "`{ty}` picks `{inner}`, which itself depends on the mode; expected a plain type"
        );
        let place = ty.place().field("Objects").element(index);
        Some(Finding::new(RegisterCode::InvalidClassTypes, place, message))
    })
}

fn orders_outside_class<'w>(
    cx: &Target<'w>,
    class: &RegisterClass<'w>,
) -> impl Iterator<Item = Finding> {
    let (record, registers) = (class.record, cx.registers());
    class.alternative_orders.iter().enumerate().filter_map(move |(index, order)| {
        let stranger = *order.iter().find(|&&register| !class.contains(register))?;
        let place = record.place().field("AltOrders").element(index);
        let written = record.list("AltOrders")?.get(index)?;
        let place = place_of_member(written, registers[stranger].record, &place).unwrap_or(place);
        let message = format!(
            "this allocation order has `{}`, which is not a member of `{record}`",
            registers.label(stranger)
        );
        let finding = Finding::new(RegisterCode::OrderOutsideClass, place, message);
        Some(finding.with_note(record.place().field("MemberList"), "the members are listed here"))
    })
}
