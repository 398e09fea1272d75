//! Patterns that build, and then never match or select a malformed instruction.
//!
//! What needs a record's types is found while inference has them, and kept in its summary.

mod kinds;
mod shadowing;

use records::Finding;

use self::shadowing::Contender;
use super::selected::Selected;
use super::{Inference, Selection};

/// What the lints keep of one record.
pub(super) enum Linted {
    /// It selects nothing, or already has an error or a warning.
    Skipped,
    Faulty(Box<Finding>),
    Sound(Contender),
}

/// `Pattern`s must come in the order of their names.
pub(super) fn check<'a>(
    selection: &Selection<'_, '_>,
    records: impl ExactSizeIterator<Item = &'a Linted>,
) -> Vec<Finding> {
    let (mut findings, mut contenders) = (Vec::new(), Vec::with_capacity(records.len()));
    for linted in records {
        match linted {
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
