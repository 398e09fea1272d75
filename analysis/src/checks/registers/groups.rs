//! Categories and banks, which group register classes.

use crate::checks::Context;
use crate::diagnostics::Finding;
use crate::diagnostics::codes::RegisterCode;
use crate::records::{List, Record};
use crate::target::Backend;

pub(super) fn empty<'w>(cx: &Context<'_, 'w>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for category in cx.sound_records("RegisterCategory") {
        findings.extend(empty_classes(cx, category, "Classes"));
    }
    if cx.target.runs(Backend::RegisterBank) {
        for bank in cx.sound_records("RegisterBank") {
            findings.extend(empty_classes(cx, bank, "RegisterClasses").chain(empty_bank(bank)));
        }
    }
    findings
}

fn empty_classes<'w>(
    cx: &Context<'_, 'w>,
    group: Record<'w>,
    field: &str,
) -> impl Iterator<Item = Finding> {
    let classes = group.list(field).into_iter().flat_map(List::iter).enumerate();
    classes.filter_map(move |(index, class)| {
        let class = cx.target.registers().class(class.as_record()?).filter(|c| c.is_artificial)?;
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
