//! Selection patterns and their fragments: the rules of `-gen-instr-info` and `-gen-dag-isel`.

mod flags;
mod repeats;
#[cfg(test)]
mod tests;

use records::{Family, Finding};

use super::fragments::rules as fragments;
use crate::llvm::patterns::{PatternCode, Selection};
use crate::llvm::{Target, TargetRule};
use crate::{Generator, Model};

/// How many further records a finding about many links to.
const MOST_NOTES: usize = 5;

pub(crate) static RULES: &[TargetRule] = {
    use super::fragments::FragmentCode::*;
    use crate::llvm::patterns::PatternCode::*;
    &[
        TargetRule::root(|cx| of_family(cx, Family::Patterns)).reports(&[
            &TypeConflict,
            &AmbiguousType,
            &IllegalType,
            &ConstantOutOfRange,
            &InvalidPatternCast,
            &InvalidPatternOperator,
            &InvalidPatternLeaf,
            &PatternOperandCount,
            &VoidOperand,
            &InvalidRegSequence,
            &SeveralResultTrees,
            &MissingPatternName,
            &MisplacedPatternName,
            &UnboundPatternName,
            &UnusedPatternName,
            &InconsistentPatternName,
            &InvalidSet,
            &PatternOperandMismatch,
            &PatternClassMismatch,
            &LostTransform,
            &LostPredicate,
            &ComplexPatternWithoutRoots,
            &InvalidTypeConstraint,
            &InvalidNodeProperty,
            &UnsetPatternField,
            &FlagContradictsPattern,
            &FlagNotInferred,
            &PatternSizeLimit,
            &ValueTypeLimit,
            &PatternNeverMatches,
        ]),
        TargetRule::root(|cx| of_family(cx, Family::Fragments)).reports(&[
            &RecursiveFragment,
            &FragmentOperandList,
            &PredicateNeedsAccessKind,
            &BareAccessKind,
            &ExclusivePredicates,
            &MemoryTestOnImmediate,
            &InvalidPredicateField,
            &MixedNodeClasses,
        ]),
    ]
};

fn of_family(cx: &Target<'_>, family: Family) -> Vec<Finding> {
    let mut findings = cx.once(check_both);
    findings.retain(|finding| finding.code.family() == family);
    findings
}

fn check_both(cx: &Target<'_>) -> Vec<Finding> {
    if !cx.runs(Generator::InstrInfo) && !cx.runs(Generator::DagIsel) {
        return Vec::new();
    }
    let Some(selection) = Selection::new(cx) else {
        return vec![too_many_types(cx)];
    };
    let members = |class| cx.records.member_ids(class);
    // In the order in which flags are inferred.
    let records =
        [selection.selecting_instructions(), members("Pattern"), members("OperandWithDefaultOps")];
    let verdicts = selection.each(&records.concat(), |it, record| it.judge(record));
    let definitions = [members("SDNode"), members("ComplexPattern")].concat();
    let faults = selection
        .each(&definitions, |it, record| it.definition_fault(record).cloned().map(Box::new));
    let fragments = fragments::judge_all(&selection);

    let mut findings: Vec<_> = faults.into_iter().flatten().map(|it| (**it).clone()).collect();
    findings.extend(fragments.iter().filter_map(|fragment| fragment.fault.as_deref().cloned()));
    findings.extend(repeats::findings(&verdicts));
    findings.extend(flags::check(cx, &verdicts));
    findings.extend(fragments::check(&fragments, &verdicts));

    // Each user of a faulty definition may have reported it.
    crate::distinct(findings)
}

fn too_many_types(cx: &Target<'_>) -> Finding {
    let (types, most) = (cx.types(), Selection::MOST_TYPES);
    let message = format!(
        "`{}` has {} value types, which is past tablegen-analyzer's limit of {most}, so its \
         patterns and fragments are not checked",
        cx.record().label(),
        types.len(),
    );
    Finding::new(PatternCode::ValueTypeLimit, cx.record().place(), message)
}
