//! Tells a slip in a definition from slips in the patterns that use it.

use records::{Finding, MOST_ERRORS, RecordId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::llvm::patterns::Verdict;

/// Each verdict's finding. Its causes are the definitions in it that fail most of their users.
pub(super) fn findings(verdicts: &[&Verdict]) -> Vec<Finding> {
    let failures = failures(verdicts);
    if failures.len() <= MOST_ERRORS {
        return failures.into_iter().map(|(_, finding)| finding.clone()).collect();
    }
    let mut leads = FxHashMap::<RecordId, isize>::default();
    for (verdict, _) in &failures {
        for record in verdict.suspects.iter().map(|it| it.record).collect::<FxHashSet<_>>() {
            *leads.entry(record).or_default() += 1;
        }
    }
    let mut in_the_lead = leads.len();
    let content = verdicts.iter().filter(|it| it.is_error_free && it.finding.is_none());
    let mut mentions = content.flat_map(|verdict| &verdict.mentions);
    while in_the_lead > 0
        && let Some(record) = mentions.next()
    {
        if let Some(lead) = leads.get_mut(record) {
            *lead -= 1;
            in_the_lead -= usize::from(*lead == -1);
        }
    }
    let with_causes = |(verdict, finding): (&Verdict, &Finding)| {
        let likely = verdict.suspects.iter().filter(|suspect| leads[&suspect.record] >= 0);
        Finding { causes: likely.map(|suspect| suspect.place.clone()).collect(), ..finding.clone() }
    };
    failures.into_iter().map(with_causes).collect()
}

/// If an instruction's pattern disagrees with its operands, either may be what is wrong. So those
/// who use it stay silent.
fn failures<'v>(verdicts: &[&'v Verdict]) -> Vec<(&'v Verdict, &'v Finding)> {
    let notable = verdicts.iter().copied().filter(|it| !it.is_error_free || it.finding.is_some());
    let notable: Vec<_> = notable.collect();
    let faulty: FxHashSet<_> =
        notable.iter().filter(|it| !it.is_error_free).map(|it| it.record).collect();
    let uses_faulty =
        |it: &Verdict| it.mentions.iter().any(|&used| used != it.record && faulty.contains(&used));
    let own = notable.into_iter().filter(|it| !uses_faulty(it));
    own.filter_map(|it| Some((it, it.finding.as_deref()?))).collect()
}
