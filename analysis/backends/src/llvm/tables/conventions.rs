//! Calling conventions.

use std::cell::LazyCell;

use records::{Finding, List, Place, Record, Value, wording};
use rustc_hash::FxHashSet;

use super::{faults, require_values};
use crate::llvm::Target;
use crate::llvm::tables::TableCode;
use crate::{Checked, ReadError, Version, error_free};

#[rustfmt::skip]
const ACTION_CLASSES: &[&str] = &[
    "CCIfType", "CCIf", "CCAssignToReg", "CCAssignToRegTuple", "CCAssignToRegWithShadow",
    "CCAssignToStack", "CCAssignToStackWithShadow", "CCBitConvertToType", "CCCustom",
    "CCDelegateTo", "CCPassByVal", "CCPassIndirect", "CCPromoteToType",
    "CCPromoteToUpperBitsInType", "CCTruncToType",
];

#[rustfmt::skip]
const ACTION_FIELDS: &[&str] = &[
    "Align", "CC", "DestTy", "FuncName", "Predicate", "RegList", "ShadowRegList", "Size",
    "SubAction", "VTs",
];

pub(super) fn check(cx: &Target<'_>) -> Vec<Finding> {
    let register_names = LazyCell::new(|| register_names(cx));
    let mut seen = FxHashSet::default();
    let mut results = Vec::new();
    for convention in cx.records.error_free_members("CallingConv") {
        if convention.flag("Custom") == Some(true) {
            continue;
        }
        results.push(require_values(convention, &["Actions"]));
        let actions = convention.list("Actions").into_iter().flat_map(List::iter);
        for (index, action) in actions.enumerate() {
            let mut place = convention.place().field("Actions").element(index);
            let mut next = action.as_record();
            while let Some(action) = next.filter(|&action| seen.insert(action)) {
                results.push(check_action(cx, action, place));
                if action.is_a("CCAssignToRegTuple") {
                    results.push(check_register_names(cx, action, register_names.as_ref()));
                }
                (next, place) = (action.record("SubAction"), action.place().field("SubAction"));
            }
        }
    }
    faults(results)
}

fn check_action(cx: &Target<'_>, action: Record<'_>, place: Place) -> Checked<()> {
    require_values(error_free(action)?, ACTION_FIELDS)?;
    // A newer backend may know more actions.
    if cx.version() <= Version::Llvm22 && !ACTION_CLASSES.iter().any(|c| action.is_a(c)) {
        let message = format!(
            "`{action}` is no action that a calling convention can take; derive it from one \
             such as `CCIf` or `CCAssignToReg`, or call C++ with `CCCustom`"
        );
        return Err(Finding::new(TableCode::UnknownConventionAction, place, message).into());
    }
    if action.is_a("CCAssignToRegWithShadow") {
        check_shadows(action)?;
    }
    check_types(cx, action)
}

fn check_shadows(action: Record<'_>) -> Checked<()> {
    let length = |field| action.list(field).map(List::len).ok_or(ReadError::Inherited);
    let (registers, shadows) = (length("RegList")?, length("ShadowRegList")?);
    // Only the code for a single register reads an empty list.
    if shadows == registers || shadows == 0 && registers > 1 {
        return Ok(());
    }
    let message = format!(
        "this action has {} for {}; expected one for each",
        wording::count(shadows, "shadow register"),
        wording::count(registers, "argument register"),
    );
    let place = action.place().field("ShadowRegList");
    Err(Finding::new(TableCode::ShadowRegisterCount, place, message).into())
}

fn check_types(cx: &Target<'_>, action: Record<'_>) -> Checked<()> {
    let invalid =
        |place, message| Err(Finding::new(TableCode::InvalidConventionType, place, message).into());
    let types = cx.types();
    let destination = action.record("DestTy");
    if let Some(ty) = destination.filter(|_| action.is_a("CCPromoteToUpperBitsInType"))
        && types.id(ty).is_some_and(|id| types[id].is_float)
    {
        let message = format!(
            "a value cannot go into the upper bits of `{ty}`; expected an integer type, \
             or `CCPromoteToType`"
        );
        return invalid(action.place().field("DestTy"), message);
    }
    // The releases between these write a meaningless type, but do not fail.
    if matches!(cx.version(), Version::Llvm16 | Version::Llvm22) {
        let tested = action.records("VTs").enumerate().map(|(index, ty)| (Some(index), ty));
        let mut all = tested.chain(destination.map(|ty| (None, ty)));
        if let Some((index, ty)) = all.find(|(_, ty)| ty.is_a("HwModeSelect")) {
            let place = match index {
                Some(index) => action.place().field("VTs").element(index),
                None => action.place().field("DestTy"),
            };
            let message = format!(
                "`{ty}` depends on the hardware mode; a calling convention needs a plain type"
            );
            return invalid(place, message);
        }
    }
    Ok(())
}

/// `None` while a faulty set may have cost the target some registers.
fn register_names(cx: &Target<'_>) -> Option<FxHashSet<String>> {
    let registers = cx.registers();
    registers
        .findings()
        .is_empty()
        .then(|| registers.iter().map(|(id, _)| registers.label(id)).collect())
}

fn check_register_names(
    cx: &Target<'_>,
    action: Record<'_>,
    known: Option<&FxHashSet<String>>,
) -> Checked<()> {
    let (names, known) = action.list("RegList").zip(known).ok_or(ReadError::Inherited)?;
    for (index, name) in names.iter().enumerate() {
        if let Value::Str(name) = name
            && !known.contains(name)
            && cx.records.is_complete()
        {
            let message = format!(
                "no register is named `{name}`; a tuple has the names of its members, joined by `_`"
            );
            let place = action.place().field("RegList").element(index);
            return Err(Finding::new(TableCode::UnknownConventionRegister, place, message).into());
        }
    }
    Ok(())
}
