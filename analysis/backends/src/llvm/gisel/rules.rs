//! Rules on the definitions that GlobalISel's generators read whether or not a pattern uses them.

use records::{ClassName, FieldName, Finding, Record};

use super::GiselCode::*;
use super::banks;
use super::codes::GiselLint::AmbiguousBankName;
use crate::Generator::{GlobalIsel, RegisterBank};
use crate::llvm::{Target, TargetRule};
use crate::td::ImmLeaf::{IsAPFloat, IsAPInt};
use crate::td::PatFrags::ImmediateCode;
use crate::{fields, td, unset_fields};

#[rustfmt::skip]
pub(crate) static RULES: &[TargetRule] = &[
    TargetRule::root(|target| unset_in(target, EQUIVALENT_FIELDS))
        .reports(&[&UnsetGiselField]).enforced_by(&[GlobalIsel]),
    TargetRule::each(td::PatFrags, unreadable_predicate)
        .reports(&[&UnsetGiselField]).enforced_by(&[GlobalIsel]),
    TargetRule::root(|target| unset_in(target, BANK_FIELDS))
        .reports(&[&UnsetGiselField]).enforced_by(&[RegisterBank]),
    TargetRule::root(banks::named_like_inferred_classes)
        .reports(&[&BankNamedLikeClass]).enforced_by(&[RegisterBank]),
    TargetRule::root(banks::named_like_declared_classes)
        .reports(&[&AmbiguousBankName]).enforced_by(&[RegisterBank]),
];

type RequiredFields = &'static [(ClassName<'static>, &'static [FieldName<'static>])];

const EQUIVALENT_FIELDS: RequiredFields = &[
    (td::GINodeEquiv, fields![td::GINodeEquiv: Node]),
    (td::GIComplexPatternEquiv, fields![td::GIComplexPatternEquiv: SelDAGEquivalent]),
    (td::GISDNodeXFormEquiv, fields![td::GISDNodeXFormEquiv: SelDAGEquivalent]),
    (td::GIComplexOperandMatcher, fields![td::GIComplexOperandMatcher: MatcherFn]),
    (td::GICustomOperandRenderer, fields![td::GICustomOperandRenderer: RendererFn]),
];
const BANK_FIELDS: RequiredFields =
    &[(td::RegisterBank, fields![td::RegisterBank: Name, RegisterClasses])];

fn unset_in(target: &Target<'_>, required: RequiredFields) -> Vec<Finding> {
    let of_class = |&(class, fields)| {
        let records = target.records.error_free_members(class).into_iter();
        records.flat_map(move |record| unset_fields(record, fields, UnsetGiselField))
    };
    required.iter().flat_map(of_class).collect()
}

/// The selector has a function for the C++ of every fragment, even of one that nothing uses.
fn unreadable_predicate<'w>(_: &Target<'w>, fragment: Record<'w>) -> Vec<Finding> {
    let code_fields = fields![td::PatFrags: GISelPredicateCode, ImmediateCode];
    let mut findings = unset_fields(fragment, code_fields, UnsetGiselField);
    if fragment.get(ImmediateCode).is_none_or(str::is_empty) {
        return findings;
    }
    if [IsAPInt, IsAPFloat].iter().all(|&it| fragment.value(it).is_some()) {
        findings.extend(unset_fields(fragment, &[IsAPInt.name()], UnsetGiselField));
    } else {
        let message = format!(
            "`{fragment}` has `ImmediateCode`, but no `IsAPInt` and `IsAPFloat` to give the type \
             of `Imm`; derive it from `ImmLeaf`"
        );
        findings.push(Finding::new(
            UnsetGiselField,
            fragment.place().field(ImmediateCode),
            message,
        ));
    }
    findings
}
