//! One error for a slip in a definition, however many patterns it fails.

use crate::checks::Context;
use crate::diagnostics::Finding;
use crate::target::patterns::Verdict;

pub(super) fn findings(_cx: &Context<'_, '_>, verdicts: &[Verdict]) -> Vec<Finding> {
    verdicts.iter().filter_map(|verdict| verdict.finding.as_deref().cloned()).collect()
}
