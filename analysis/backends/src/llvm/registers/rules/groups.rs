//! Categories and banks, which group register classes.

use records::{Finding, List, Record};

use crate::Generator;
use crate::llvm::Target;
use crate::llvm::registers::RegisterCode;

pub(super) fn empty<'w>(cx: &Target<'w>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for category in cx.records.error_free_members("RegisterCategory") {
        findings.extend(empty_classes(cx, category, "Classes"));
    }
    if cx.runs(Generator::RegisterBank) {
        for bank in cx.records.error_free_members("RegisterBank") {
            findings.extend(empty_classes(cx, bank, "RegisterClasses").chain(empty_bank(bank)));
        }
    }
    findings
}

fn empty_classes<'w>(
    cx: &Target<'w>,
    group: Record<'w>,
    field: &str,
) -> impl Iterator<Item = Finding> {
    let classes = group.list(field).into_iter().flat_map(List::iter).enumerate();
    classes.filter_map(move |(index, class)| {
        let class = cx.registers().class(class.as_record()?).filter(|c| c.is_artificial)?;
        let message =
            format!("`{}` has no real register, so `{group}` cannot list it", class.record);
        let place = group.place().field(field).element(index);
        Some(Finding::new(RegisterCode::EmptyRegisterGroup, place, message))
    })
}

fn empty_bank(bank: Record<'_>) -> Option<Finding> {
    bank.list("RegisterClasses").filter(|classes| classes.is_empty())?;
    let message = format!("the bank `{bank}` has no register class; expected at least one");
    let place = bank.place().field("RegisterClasses");
    Some(Finding::new(RegisterCode::EmptyRegisterGroup, place, message))
}
