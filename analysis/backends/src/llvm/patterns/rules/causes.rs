//! Distinguishes a mistake in a definition from mistakes in the patterns that use it.

use records::{Finding, MAX_ERRORS, RecordId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::llvm::patterns::PatternSummary;

/// The finding of each pattern. Its causes are those definitions of which most users fail.
pub(super) fn findings(summaries: &[&PatternSummary]) -> Vec<Finding> {
    let failures = failures(summaries);
    if failures.len() <= MAX_ERRORS {
        return failures.into_iter().map(|(_, finding)| finding.clone()).collect();
    }
    // For each definition, its users that fail minus those that pass.
    let mut margins = FxHashMap::<RecordId, isize>::default();
    for (summary, _) in &failures {
        for record in summary.causes.iter().map(|it| it.record).collect::<FxHashSet<_>>() {
            *margins.entry(record).or_default() += 1;
        }
    }
    let mut remaining = margins.len();
    let passing = summaries.iter().filter(|it| it.is_error_free && it.finding.is_none());
    let mut mentions = passing.flat_map(|summary| &summary.mentions);
    while remaining > 0
        && let Some(record) = mentions.next()
    {
        if let Some(margin) = margins.get_mut(record) {
            *margin -= 1;
            remaining -= usize::from(*margin == -1);
        }
    }
    let with_causes = |(summary, finding): (&PatternSummary, &Finding)| {
        let likely = summary.causes.iter().filter(|cause| margins[&cause.record] >= 0);
        Finding { causes: likely.map(|cause| cause.place.clone()).collect(), ..finding.clone() }
    };
    failures.into_iter().map(with_causes).collect()
}

/// If an instruction's pattern disagrees with its operands, either may be what is wrong. So the
/// patterns that use the instruction report nothing.
fn failures<'v>(summaries: &[&'v PatternSummary]) -> Vec<(&'v PatternSummary, &'v Finding)> {
    let notable = summaries.iter().copied().filter(|it| !it.is_error_free || it.finding.is_some());
    let notable: Vec<_> = notable.collect();
    let invalid: FxHashSet<_> =
        notable.iter().filter(|it| !it.is_error_free).map(|it| it.record).collect();
    let uses_invalid = |it: &PatternSummary| {
        it.mentions.iter().any(|&used| used != it.record && invalid.contains(&used))
    };
    let own = notable.into_iter().filter(|it| !uses_invalid(it));
    own.filter_map(|it| Some((it, it.finding.as_deref()?))).collect()
}
