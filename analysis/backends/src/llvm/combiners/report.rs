//! Collects all faults of one record, so that a step can be skipped if one that it needs has failed.

use records::{Finding, Place, Severity};

use super::codes::CombinerCode;
use crate::{Checked, ReadError};

#[derive(Default)]
pub(super) struct Report {
    pub(super) findings: Vec<Finding>,
    /// The errors among the findings, and those that are reported elsewhere.
    failures: usize,
}

impl Report {
    pub(super) fn add(&mut self, code: CombinerCode, place: Place, message: impl Into<String>) {
        self.push(Finding::new(code, place, message));
    }

    pub(super) fn push(&mut self, finding: Finding) {
        self.failures += usize::from(finding.code.severity() == Severity::Error);
        self.findings.push(finding);
    }

    pub(super) fn keep<T>(&mut self, result: Checked<T>) -> Option<T> {
        match result {
            Ok(value) => return Some(value),
            Err(ReadError::Own(finding)) => self.push(*finding),
            Err(ReadError::Inherited) => self.failures += 1,
        }
        None
    }

    /// The result of a step, unless it found an error.
    pub(super) fn passes<T>(&mut self, step: impl FnOnce(&mut Report) -> T) -> Option<T> {
        let before = self.failures;
        let result = step(self);
        (self.failures == before).then_some(result)
    }
}

pub(super) fn fail<T>(code: CombinerCode, place: Place, message: impl Into<String>) -> Checked<T> {
    Err(Finding::new(code, place, message).into())
}
