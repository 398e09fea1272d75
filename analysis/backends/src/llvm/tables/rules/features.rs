//! Subtarget features and processors.

use records::{Finding, Record};

use crate::llvm::Target;
use crate::llvm::tables::TableCode::{self, *};
use crate::td::SubtargetFeature::Name;
use crate::{Checked, fields, findings_of, release, repeats, require_values, td};

pub(super) fn unset_fields(target: &Target<'_>) -> Vec<Finding> {
    let features = target.records.error_free_members(td::SubtargetFeature).into_iter();
    let processors = target.records.error_free_members(td::Processor).into_iter();
    let fields = fields![td::Processor: Name, Features, TuneFeatures];
    let processors = processors.map(|it| require_values(it, fields, UnsetTableField));
    findings_of(features.map(|it| check_feature(target, it)).chain(processors))
}

pub(super) fn duplicate_features(target: &Target<'_>) -> Vec<Finding> {
    let mut features = target.records.error_free_members(td::SubtargetFeature);
    features.retain(|&feature| is_selectable(feature));
    duplicates(features, DuplicateFeatureName, "feature")
}

pub(super) fn duplicate_processors(target: &Target<'_>) -> Vec<Finding> {
    let processors = target.records.error_free_members(td::Processor);
    duplicates(processors, DuplicateProcessorName, "processor")
}

fn check_feature(target: &Target<'_>, feature: Record<'_>) -> Checked<()> {
    let require = |fields: &[_]| require_values(feature, fields, UnsetTableField);
    require(fields![td::SubtargetFeature: Name, FieldName, Attribute, Value, InlineBehavior])?;
    if is_selectable(feature) {
        require(fields![td::SubtargetFeature: Desc, Implies])?;
    } else if target.release().has(release::NAMELESS_FEATURES_NEED_DESCRIPTIONS) {
        require(fields![td::SubtargetFeature: Desc])?;
    }
    Ok(())
}

/// A feature with an empty name is left out of the table that `-mattr` searches.
fn is_selectable(feature: Record<'_>) -> bool {
    feature.get(Name) != Some("")
}

fn duplicates(records: Vec<Record<'_>>, code: TableCode, noun: &str) -> Vec<Finding> {
    let findings = repeats(records, |record| record.get(Name)).map(|(first, second)| {
        let name = second.get(Name).unwrap_or_default();
        let message = format!("there is already a {noun} named `{name}`; each needs its own name");
        Finding::new(code, second.place().field(Name), message)
            .with_note(first.place().field(Name), format!("`{first}` has that name"))
    });
    findings.collect()
}
