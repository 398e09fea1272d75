//! Selections by hardware mode.

use records::{Finding, Record, wording};

use crate::llvm::Target;
use crate::llvm::registers::RegisterCode;
use crate::{Generator, Version};

/// Newer headers assert this themselves, which breaks the record.
pub(super) fn miscounted(cx: &Target<'_>) -> Vec<Finding> {
    let findings =
        cx.records.error_free_members("HwModeSelect").into_iter().filter_map(|selection| {
            let (modes, values) =
                (selection.list("Modes")?.len(), selection.list("Objects")?.len());
            (modes != values).then(|| {
                let (modes, values) =
                    (wording::count(modes, "mode"), wording::count(values, "value"));
                let message =
                    format!("`{selection}` has {values} for {modes}; expected one for each");
                Finding::new(RegisterCode::ModeCount, selection.place().field("Objects"), message)
            })
        });
    findings.collect()
}

/// A selection is judged only if something uses it.
pub(super) fn repeated<'w>(cx: &Target<'w>) -> Vec<Finding> {
    if cx.version() < Version::Llvm22 {
        return Vec::new();
    }
    let mut used = Vec::new();
    for class in cx.records.error_free_members("RegisterClass") {
        used.extend(class.records("RegTypes").chain(class.record("RegInfos")));
    }
    used.extend(
        cx.records
            .error_free_members("SubRegIndex")
            .into_iter()
            .filter_map(|i| i.record("SubRegRanges")),
    );
    if cx.runs(Generator::Emitter) {
        let encoded = cx.instructions().records().iter();
        let encoded = encoded.filter(|record| record.flag("isPseudo") == Some(false));
        used.extend(encoded.filter_map(|record| record.record("EncodingInfos")));
    }
    used.sort_by_key(|&selection| cx.records.rank(selection));
    used.dedup();
    used.into_iter().filter(|selection| !selection.is_broken()).filter_map(repeated_mode).collect()
}

fn repeated_mode(selection: Record<'_>) -> Option<Finding> {
    let modes: Vec<_> = selection.records("Modes").collect();
    let index = (0..modes.len()).find(|&index| modes[..index].contains(&modes[index]))?;
    let message =
        format!("`{selection}` lists the mode `{}` twice; a mode has one value", modes[index]);
    let place = selection.place().field("Modes").element(index);
    Some(Finding::new(RegisterCode::DuplicateMode, place, message))
}
