//! Patterns that build, and then never match or select a malformed instruction.
//!
//! What needs a record's types is found while inference has them, and kept in its summary.

mod kinds;
mod shadowing;

use records::Finding;

use self::shadowing::Contender;
use super::summary::Selected;
use super::{Inference, PatternSummary, Selection};

/// What the lints keep of one record.
pub(super) enum Linted {
    /// It selects nothing, or already has an error or a warning.
    Skipped,
    Faulty(Box<Finding>),
    Sound(Contender),
}

/// The summaries of `Pattern`s must come in the order of their names.
pub(super) fn check(selection: &Selection<'_, '_>, summaries: &[&PatternSummary]) -> Vec<Finding> {
    let (mut findings, mut contenders) = (Vec::new(), Vec::with_capacity(summaries.len()));
    for summary in summaries {
        match &summary.linted {
            Linted::Skipped => {}
            Linted::Faulty(finding) => findings.push((**finding).clone()),
            Linted::Sound(contender) => contenders.push(contender),
        }
    }
    findings.extend(shadowing::check(selection, &contenders));
    findings
}

impl Inference<'_, '_> {
    pub(super) fn lint(&self, selected: &Selected) -> Linted {
        let finding = selected.matches.iter().find_map(|&(source, result)| {
            self.unmatched_immediate(source).or_else(|| self.wrong_kind(source, result))
        });
        match finding {
            Some(finding) => Linted::Faulty(Box::new(finding)),
            None => self.contender(selected).map_or(Linted::Skipped, Linted::Sound),
        }
    }
}
