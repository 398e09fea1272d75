//! Selection patterns and their fragments: the rules of every generator that reads them.

mod causes;
mod flags;
#[cfg(test)]
mod tests;

use records::{ClassName, Family, Finding};

use super::fragments::rules::{errors_of_used, summarize};
use super::type_sources::type_sources;
use super::{PatternCode, PatternSummary, Selection, TypeSet, TypeTable, fast, import, lints};
use crate::llvm::registers::RegisterCode;
use crate::llvm::registers::rules::repeated_among;
use crate::llvm::{Target, TargetRule};
use crate::{Model, TargetPart, distinct, release, td, unexplained_by};

#[rustfmt::skip]
pub(crate) static RULES: &[TargetRule] = {
    use crate::Generator::{DagIsel, FastIsel, GlobalIsel, SdNodeInfo};
    use crate::llvm::gisel::GiselCode::*;
    use crate::TargetPart::Patterns;
    use super::PatternCode::*;
    use super::PatternLint::*;
    use super::fast::FastCode::*;
    use super::fragments::FragmentCode::*;
    &[
        TargetRule::root(too_many_types).reports(&[&ValueTypeLimit]).part_of(Patterns),
        TargetRule::root(|it| analysis(it).errors_of(Family::Patterns)).reports(&[
            &TypeConflict, &AmbiguousType, &IllegalType, &ConstantOutOfRange, &InvalidPatternCast,
            &InvalidPatternOperator, &InvalidPatternLeaf, &PatternOperandCount, &VoidOperand,
            &InvalidRegSequence, &SeveralResultTrees, &MissingPatternName, &MisplacedPatternName,
            &UnboundPatternName, &UnusedPatternName, &InconsistentPatternName, &InvalidSet,
            &PatternOperandMismatch, &PatternClassMismatch, &LostTransform, &LostPredicate,
            &ComplexPatternWithoutRoots, &InvalidTypeConstraint, &InvalidNodeProperty,
            &UnsetPatternField, &PatternSizeLimit, &PatternNeverMatches,
        ]).part_of(Patterns),
        TargetRule::root(repeated_modes).reports(&[&RegisterCode::DuplicateMode])
            .part_of(Patterns).only_if(release::REJECTS_REPEATED_MODES),
        TargetRule::root(|it| analysis(it).flags.clone())
            .reports(&[&FlagContradictsPattern, &FlagNotInferred]).part_of(Patterns),
        TargetRule::root(|it| analysis(it).errors_of(Family::Fragments))
            .reports(&[&RecursiveFragment, &FragmentOperandList]).part_of(Patterns),
        TargetRule::root(|it| analysis(it).predicate_code.clone())
            .reports(&[&InvalidPredicateField, &ExclusivePredicates]).part_of(Patterns),
        TargetRule::root(|it| analysis(it).predicate_tests.clone()).reports(&[
            &PredicateNeedsAccessKind, &BareAccessKind, &ExclusivePredicates,
            &MemoryTestOnImmediate, &InvalidPredicateField, &MixedNodeClasses,
        ]).enforced_by(&[DagIsel]),
        TargetRule::root(node_errors_without_patterns)
            .reports(&[&InvalidTypeConstraint, &InvalidNodeProperty, &UnsetPatternField])
            .enforced_by(&[SdNodeInfo]),
        TargetRule::root(|it| analysis(it).fast_conflicts.clone())
            .reports(&[&DuplicateFastPattern, &ShadowedFastPattern]).enforced_by(&[FastIsel]),
        TargetRule::root(|it| analysis(it).import_failures.clone()).reports(&[
            &GiselNameMismatch, &GiselCrash, &InvalidGiselEquivalent, &UnsetGiselField,
        ]).enforced_by(&[GlobalIsel]),
        TargetRule::root(import::skipped_patterns)
            .reports(&[&SkippedPattern]).enforced_by(&[GlobalIsel]).off_by_default(),
        TargetRule::root(lint)
            .reports(&[&ImmForImmarg, &WrongOperandKind, &ShadowedPattern]).enforced_by(&[DagIsel]),
    ]
};

/// The findings of the rules that need inference. They run in one pass, to share a [`Selection`].
#[derive(Default)]
struct PatternFindings {
    /// Of nodes, fragments and patterns. A fragment can have an error of either family.
    errors: Vec<Finding>,
    flags: Vec<Finding>,
    predicate_code: Vec<Finding>,
    predicate_tests: Vec<Finding>,
    import_failures: Vec<Finding>,
    fast_conflicts: Vec<Finding>,
}

impl PatternFindings {
    fn errors_of(&self, family: Family) -> Vec<Finding> {
        self.errors.iter().filter(|error| error.code.family() == family).cloned().collect()
    }
}

fn analysis<'w>(target: &Target<'w>) -> &'w PatternFindings {
    target.once_with(&(), |target, ()| Selection::new(target).map(analyze).unwrap_or_default())
}

fn analyze(selection: Selection<'_, '_>) -> PatternFindings {
    let members = |class: ClassName<'_>| selection.records.member_ids(class);
    let summaries = summaries(&selection);
    let nodes = [members(td::SDNode), members(td::ComplexPattern)].concat();
    let nodes = selection.each(&nodes, |it, node| it.term(node.id()).error.clone());
    let fragments = selection.each(&members(td::PatFrags), summarize);

    let errors = nodes.into_iter().chain(fragments.iter().map(|fragment| &fragment.error));
    let errors = errors.filter_map(|it| it.as_deref().cloned()).chain(causes::findings(&summaries));
    let all = summaries.iter().copied();
    let matching = all.clone().filter(|summary| !summary.effects.is_empty());
    let fast_entries = all.clone().flat_map(|summary| &summary.fast_entries);
    PatternFindings {
        fast_conflicts: distinct(fast::conflicts(selection.target, fast_entries)),
        // Each user of an invalid definition may have reported it.
        errors: distinct(errors.collect()),
        flags: distinct(flags::check(selection.target, &summaries)),
        predicate_code: errors_of_used(&fragments, all, |it| it.code_error.as_deref()),
        predicate_tests: errors_of_used(&fragments, matching, |it| it.test_error.as_deref()),
        import_failures: distinct(import::failures(&selection, &summaries)),
    }
}

/// In the order in which flags are inferred.
fn summaries<'w>(selection: &Selection<'_, 'w>) -> Vec<&'w PatternSummary> {
    let members = |class: ClassName<'_>| selection.records.member_ids(class);
    let instructions = selection.instructions_with_patterns();
    let records = [instructions, members(td::Pattern), members(td::OperandWithDefaultOps)];
    selection.each(&records.concat(), |it, record| it.summarize_pattern(record))
}

fn lint(target: &Target<'_>) -> Vec<Finding> {
    let Some(selection) = Selection::new(target) else { return Vec::new() };
    let PatternFindings { flags, import_failures, fast_conflicts, .. } = analysis(target);
    let errors = flags.iter().chain(import_failures).chain(fast_conflicts);
    let summaries = summaries(&selection);
    unexplained_by(|| errors, lints::check(&selection, summaries.iter().map(|it| &it.linted)))
}

/// Where a generator reads the patterns, [`analyze`] reports these.
fn node_errors_without_patterns(target: &Target<'_>) -> Vec<Finding> {
    let selection = (!target.config.reads(TargetPart::Patterns)).then(|| Selection::new(target));
    let Some(selection) = selection.flatten() else { return Vec::new() };
    let nodes = target.records.member_ids(td::SDNode);
    distinct(nodes.iter().filter_map(|&id| selection.term(id).error.as_deref().cloned()).collect())
}

fn repeated_modes(target: &Target<'_>) -> Vec<Finding> {
    repeated_among(target, || type_sources(target.records))
}

fn too_many_types(target: &Target<'_>) -> Vec<Finding> {
    if TypeTable::of(target).is_some() {
        return Vec::new();
    }
    let (record, types, limit) = (target.record(), target.types().len(), TypeSet::CAPACITY);
    let message = format!(
        "`{record}` has {types} value types, which is past tablegen-analyzer's limit of {limit}, \
         so its patterns and fragments are not checked"
    );
    vec![Finding::new(PatternCode::ValueTypeLimit, record.place(), message)]
}
