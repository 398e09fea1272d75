//! Tells a slip in a definition from slips in the patterns that use it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostics::Finding;
use crate::records::RecordId;
use crate::target::patterns::Verdict;

/// Each verdict's finding. Its causes are the definitions in it that fail most of their users.
pub(super) fn findings(verdicts: &[Verdict]) -> Vec<Finding> {
    let failures = verdicts.iter().filter_map(|it| Some((it, it.finding.as_deref()?)));
    let mut leads = FxHashMap::<RecordId, isize>::default();
    for (verdict, _) in failures.clone() {
        for record in verdict.suspects.iter().map(|it| it.record).collect::<FxHashSet<_>>() {
            *leads.entry(record).or_default() += 1;
        }
    }
    if !leads.is_empty() {
        let content = verdicts.iter().filter(|it| it.is_sound && it.finding.is_none());
        for &record in content.flat_map(|verdict| &verdict.mentions) {
            leads.entry(record).and_modify(|lead| *lead -= 1);
        }
    }
    let with_causes = |(verdict, finding): (&Verdict, &Finding)| {
        let likely = verdict.suspects.iter().filter(|suspect| leads[&suspect.record] >= 0);
        Finding { causes: likely.map(|suspect| suspect.place.clone()).collect(), ..finding.clone() }
    };
    failures.map(with_causes).collect()
}
