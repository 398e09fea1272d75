//! Keeps a lint silent where an error may be its cause. The errors are asked for only if there is a
//! lint, so that the rule does not otherwise depend on them.

use std::borrow::Borrow;

use records::{Finding, Severity};
use rustc_hash::FxHashSet;

/// Drops the lints on records that one of these errors is about, as one mistake may cause both.
pub(crate) fn unexplained_by<E: IntoIterator<Item: Borrow<Finding>>>(
    errors: impl FnOnce() -> E,
    mut lints: Vec<Finding>,
) -> Vec<Finding> {
    if lints.is_empty() {
        return lints;
    }
    let mut records = FxHashSet::default();
    for error in errors() {
        let Finding { place, notes, .. } = error.borrow();
        records.extend(notes.iter().map(|note| note.0.record).chain([place.record]));
    }
    lints.retain(|lint| !records.contains(&lint.place.record));
    lints
}

/// Drops all lints if any of these findings is an error, which may have left the model unfinished.
pub(crate) fn unless_any_error<E: IntoIterator<Item: Borrow<Finding>>>(
    findings: impl FnOnce() -> E,
    lints: Vec<Finding>,
) -> Vec<Finding> {
    let is_error = |it: E::Item| it.borrow().code.severity() == Severity::Error;
    if lints.is_empty() || findings().into_iter().any(is_error) { Vec::new() } else { lints }
}
