//! The predicates of macro fusions.

use records::{ClassName, FieldName, Finding, Record, wording};

use crate::llvm::Target;
use crate::llvm::tables::TableCode::*;
use crate::{Checked, ReadError, findings_of, require_values, required_records, td};

const PREDICATE_FIELDS: &[FieldName<'_>] = &[
    td::FusionPredicate::Target.name(),
    td::FusionPredicateWithCode::Predicate.name(),
    td::TieReg::FirstOpIdx.name(),
    td::TieReg::SecondOpIdx.name(),
];

pub(super) fn check(target: &Target<'_>) -> Vec<Finding> {
    let fusions = target.records.error_free_members(td::Fusion).into_iter();
    findings_of(fusions.map(|fusion| check_fusion(target, fusion)))
}

fn check_fusion(target: &Target<'_>, fusion: Record<'_>) -> Checked<()> {
    let predicates = required_records(fusion, td::Fusion::Predicates, UnsetTableField)?;
    for (index, predicate) in predicates.into_iter().enumerate() {
        require_values(predicate, PREDICATE_FIELDS, UnsetTableField)?;
        let subject = predicate.get(td::FusionPredicate::Target).ok_or(ReadError::Inherited)?;
        let supported = supported_classes(subject.given_name());
        if supported.iter().any(|&class| predicate.is_a(class)) {
            continue;
        }
        let defined = supported.iter().filter(|&&class| target.records.class(class).is_some());
        let expected = match wording::quoted_list(defined, "or") {
            list if list.is_empty() => "the first instruction, the second or both".to_owned(),
            list => format!("a {list}"),
        };
        let message = format!("`{predicate}` cannot test `{subject}`; expected {expected}");
        let place = fusion.place().field(td::Fusion::Predicates).element(index);
        return Err(Finding::new(UnsupportedFusionPredicate, place, message).into());
    }
    Ok(())
}

fn supported_classes(subject: &str) -> &'static [ClassName<'static>] {
    const GENERAL: ClassName<'_> = td::FusionPredicateWithMCInstPredicate;
    match subject {
        "first_fusion_target" => {
            &[GENERAL, td::WildcardPred, td::OneUsePred, td::FirstInstHasSameReg]
        }
        "second_fusion_target" => &[GENERAL, td::SameReg, td::SecondInstHasSameReg],
        "both_fusion_target" => {
            &[td::BothFusionPredicateWithMCInstPredicate, td::FusionPredicateWithCode, td::TieReg]
        }
        _ => &[],
    }
}
