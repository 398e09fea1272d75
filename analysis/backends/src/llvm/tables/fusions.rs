//! The predicates of macro fusions.

use records::{Finding, Record, wording};

use super::{faults, require_values};
use crate::llvm::Target;
use crate::llvm::tables::TableCode;
use crate::{Checked, ReadError, Version, required_records_str};

pub(super) fn check(cx: &Target<'_>) -> Vec<Finding> {
    // A newer backend may know more predicates.
    if cx.version() > Version::Llvm22 {
        return Vec::new();
    }
    faults(
        cx.records.error_free_members("Fusion").into_iter().map(|fusion| check_fusion(cx, fusion)),
    )
}

fn check_fusion(cx: &Target<'_>, fusion: Record<'_>) -> Checked<()> {
    let predicates = required_records_str(fusion, "Predicates", TableCode::UnsetTableField)?;
    for (index, predicate) in predicates.into_iter().enumerate() {
        require_values(predicate, &["Target", "Predicate", "FirstOpIdx", "SecondOpIdx"])?;
        let subject = predicate.record("Target").ok_or(ReadError::Inherited)?;
        let supported = supported_classes(subject.given_name());
        if supported.iter().any(|class| predicate.is_a(class)) {
            continue;
        }
        let defined = supported.iter().filter(|class| cx.records.class(class).is_some());
        let expected = match wording::quoted_list(defined, "or") {
            list if list.is_empty() => "the first instruction, the second or both".to_owned(),
            list => format!("a {list}"),
        };
        let message = format!("`{predicate}` cannot test `{subject}`; expected {expected}");
        let place = fusion.place().field("Predicates").element(index);
        return Err(Finding::new(TableCode::UnsupportedFusionPredicate, place, message).into());
    }
    Ok(())
}

fn supported_classes(subject: &str) -> &'static [&'static str] {
    const GENERAL: &str = "FusionPredicateWithMCInstPredicate";
    match subject {
        "first_fusion_target" => &[GENERAL, "WildcardPred", "OneUsePred", "FirstInstHasSameReg"],
        "second_fusion_target" => &[GENERAL, "SameReg", "SecondInstHasSameReg"],
        "both_fusion_target" => {
            &["BothFusionPredicateWithMCInstPredicate", "FusionPredicateWithCode", "TieReg"]
        }
        _ => &[],
    }
}
