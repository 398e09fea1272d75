//! Calling conventions.

use std::cell::LazyCell;

use records::{ClassName, FieldName, Finding, List, Place, Record, Value, wording};
use rustc_hash::FxHashSet;

use crate::llvm::Target;
use crate::llvm::tables::TableCode::*;
use crate::td::CCAssignToRegWithShadow::{RegList, ShadowRegList};
use crate::td::CCIfType::VTs;
use crate::td::CCPredicateAction::SubAction;
use crate::td::CCPromoteToType::DestTy;
use crate::td::CallingConv::{Actions, Custom};
use crate::{Checked, ReadError, error_free, findings_of, release, require_values, td};

#[rustfmt::skip]
const ACTION_CLASSES: &[ClassName<'_>] = &[
    td::CCIfType, td::CCIf, td::CCAssignToReg, td::CCAssignToRegTuple, td::CCAssignToRegWithShadow,
    td::CCAssignToStack, td::CCAssignToStackWithShadow, td::CCBitConvertToType, td::CCCustom,
    td::CCDelegateTo, td::CCPassByVal, td::CCPassIndirect, td::CCPromoteToType,
    td::CCPromoteToUpperBitsInType, td::CCTruncToType,
];

#[rustfmt::skip]
const ACTION_FIELDS: &[FieldName<'_>] = &[
    td::CCAssignToStack::Align.name(), td::CCAssignToStack::Size.name(), td::CCIf::Predicate.name(),
    td::CCCustom::FuncName.name(), td::CCDelegateTo::CC.name(), DestTy.name(), RegList.name(),
    ShadowRegList.name(), SubAction.name(), VTs.name(),
];

pub(super) fn check(target: &Target<'_>) -> Vec<Finding> {
    let register_names = LazyCell::new(|| register_names(target));
    let mut seen = FxHashSet::default();
    let mut results = Vec::new();
    for convention in target.records.error_free_members(td::CallingConv) {
        if convention.get(Custom) == Some(true) {
            continue;
        }
        results.push(require_values(convention, &[Actions.name()], UnsetTableField));
        let actions = convention.get(Actions).into_iter().flat_map(List::iter);
        for (index, action) in actions.enumerate() {
            let mut place = convention.place().field(Actions).element(index);
            let mut next = action.as_record();
            while let Some(action) = next.filter(|&action| seen.insert(action)) {
                results.push(check_action(target, action, place));
                if action.is_a(td::CCAssignToRegTuple) {
                    results.push(check_register_names(target, action, register_names.as_ref()));
                }
                (next, place) = (action.get(SubAction), action.place().field(SubAction));
            }
        }
    }
    findings_of(results)
}

fn check_action(target: &Target<'_>, action: Record<'_>, place: Place) -> Checked<()> {
    require_values(error_free(action)?, ACTION_FIELDS, UnsetTableField)?;
    let is_known = ACTION_CLASSES.iter().any(|&class| action.is_a(class));
    if !is_known && target.release().has(release::CONVENTION_ACTIONS_ARE_KNOWN) {
        let message = format!(
            "`{action}` is no action that a calling convention can take; derive it from one \
             such as `CCIf` or `CCAssignToReg`, or call C++ with `CCCustom`"
        );
        return Err(Finding::new(UnknownConventionAction, place, message).into());
    }
    if action.is_a(td::CCAssignToRegWithShadow) {
        check_shadows(action)?;
    }
    check_types(target, action)
}

fn check_shadows(action: Record<'_>) -> Checked<()> {
    let length = |field| action.get(field).map(List::len).ok_or(ReadError::Inherited);
    let (registers, shadows) = (length(RegList)?, length(ShadowRegList)?);
    // Only the code for a single register reads an empty list.
    if shadows == registers || shadows == 0 && registers > 1 {
        return Ok(());
    }
    let message = format!(
        "this action has {} for {}; expected one for each",
        wording::count(shadows, "shadow register"),
        wording::count(registers, "argument register"),
    );
    Err(Finding::new(ShadowRegisterCount, action.place().field(ShadowRegList), message).into())
}

fn check_types(target: &Target<'_>, action: Record<'_>) -> Checked<()> {
    let invalid = |place, message| Err(Finding::new(InvalidConventionType, place, message).into());
    let types = target.types();
    let destination = action.get(DestTy);
    if let Some(ty) = destination.filter(|_| action.is_a(td::CCPromoteToUpperBitsInType))
        && types.id(ty).is_some_and(|id| types[id].is_float)
    {
        let message = format!(
            "a value cannot go into the upper bits of `{ty}`; expected an integer type, \
             or `CCPromoteToType`"
        );
        return invalid(action.place().field(DestTy), message);
    }
    if target.release().has(release::CONVENTIONS_REJECT_MODE_TYPES) {
        let tested = action.records(VTs).enumerate();
        let tested = tested.map(|(index, ty)| (ty, action.place().field(VTs).element(index)));
        let mut all = tested.chain(destination.map(|ty| (ty, action.place().field(DestTy))));
        if let Some((ty, place)) = all.find(|(ty, _)| ty.is_a(td::HwModeSelect)) {
            let message = format!(
                "`{ty}` depends on the hardware mode; a calling convention needs a plain type"
            );
            return invalid(place, message);
        }
    }
    Ok(())
}

/// `None` while an invalid set may hide some registers.
fn register_names(target: &Target<'_>) -> Option<FxHashSet<String>> {
    let registers = target.registers();
    let names = || registers.iter().map(|(id, _)| registers.label(id)).collect();
    registers.findings().is_empty().then(names)
}

fn check_register_names(
    target: &Target<'_>,
    action: Record<'_>,
    known: Option<&FxHashSet<String>>,
) -> Checked<()> {
    let (names, known) = action.get(RegList).zip(known).ok_or(ReadError::Inherited)?;
    for (index, name) in names.iter().enumerate() {
        if let Value::Str(name) = name
            && !known.contains(name)
            && target.records.is_complete()
        {
            let message = format!(
                "no register is named `{name}`; a tuple has the names of its members, joined by `_`"
            );
            let place = action.place().field(RegList).element(index);
            return Err(Finding::new(UnknownConventionRegister, place, message).into());
        }
    }
    Ok(())
}
