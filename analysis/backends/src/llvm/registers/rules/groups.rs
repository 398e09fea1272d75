//! Categories and banks, which group register classes.

use records::{Field, Finding, List, Record, kind};

use crate::llvm::Target;
use crate::llvm::registers::RegisterCode;
use crate::td;
use crate::td::RegisterBank::RegisterClasses;

pub(super) fn check_categories(target: &Target<'_>) -> Vec<Finding> {
    let categories = target.records.error_free_members(td::RegisterCategory).into_iter();
    categories.flat_map(|it| empty_classes(target, it, td::RegisterCategory::Classes)).collect()
}

pub(super) fn check_banks(target: &Target<'_>) -> Vec<Finding> {
    let banks = target.records.error_free_members(td::RegisterBank).into_iter();
    banks.flat_map(|it| empty_classes(target, it, RegisterClasses).chain(empty_bank(it))).collect()
}

fn empty_classes<'w>(
    target: &Target<'w>,
    group: Record<'w>,
    field: Field<kind::list>,
) -> impl Iterator<Item = Finding> {
    let classes = group.get(field).into_iter().flat_map(List::iter).enumerate();
    classes.filter_map(move |(index, class)| {
        let class = target.registers().class(class.as_record()?).filter(|c| c.is_artificial)?;
        let message =
            format!("`{}` has no real register, so `{group}` cannot list it", class.record);
        let place = group.place().field(field).element(index);
        Some(Finding::new(RegisterCode::EmptyRegisterGroup, place, message))
    })
}

fn empty_bank(bank: Record<'_>) -> Option<Finding> {
    bank.get(RegisterClasses).filter(|classes| classes.is_empty())?;
    let message = format!("the bank `{bank}` has no register class; expected at least one");
    let place = bank.place().field(RegisterClasses);
    Some(Finding::new(RegisterCode::EmptyRegisterGroup, place, message))
}
