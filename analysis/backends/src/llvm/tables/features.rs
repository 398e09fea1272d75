//! Subtarget features and processors.

use records::{Finding, Record};

use super::{faults, repeats, require_values};
use crate::llvm::Target;
use crate::llvm::tables::TableCode;
use crate::{Checked, Version};

pub(super) fn check(cx: &Target<'_>) -> Vec<Finding> {
    let features = cx.records.error_free_members("SubtargetFeature");
    let processors = cx.records.error_free_members("Processor");
    let mut findings = faults(features.iter().map(|&feature| check_feature(feature)));
    let fields = ["Name", "Features", "TuneFeatures"];
    findings.extend(faults(processors.iter().map(|&record| require_values(record, &fields))));
    if cx.version() >= Version::Llvm19 {
        let named = features.into_iter().filter(|&feature| is_selectable(feature));
        findings.extend(duplicates(named, TableCode::DuplicateFeatureName, "feature"));
    }
    findings.extend(duplicates(processors, TableCode::DuplicateProcessorName, "processor"));
    findings
}

fn check_feature(feature: Record<'_>) -> Checked<()> {
    require_values(feature, &["Name", "FieldName", "Attribute", "Value"])?;
    if is_selectable(feature) { require_values(feature, &["Desc", "Implies"]) } else { Ok(()) }
}

/// A feature with an empty name is left out of the table that `-mattr` searches.
fn is_selectable(feature: Record<'_>) -> bool {
    feature.str("Name") != Some("")
}

fn duplicates<'w>(
    records: impl IntoIterator<Item = Record<'w>>,
    code: TableCode,
    noun: &str,
) -> impl Iterator<Item = Finding> {
    repeats(records, |record| record.str("Name")).map(move |(first, second)| {
        let name = second.str("Name").unwrap_or_default();
        let message = format!("there is already a {noun} named `{name}`; each needs its own name");
        Finding::new(code, second.place().field("Name"), message)
            .with_note(first.place().field("Name"), format!("`{first}` has that name"))
    })
}
