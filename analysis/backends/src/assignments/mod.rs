//! The lints about assignments that come to nothing. They hold for any root.

mod fields;
mod overwrites;
#[cfg(test)]
mod tests;

use records::audit::Audit;
use records::{Diagnostic, Location};
use rustc_hash::FxHashSet;

use self::AssignmentLint::*;
use crate::rule::{AuditRule, Mistake};

records::codes! {
    AssignmentLint in Lints {
        RequiresLost = "requires-lost" as Warning,
        LetNeverWins = "let-never-wins" as Warning,
        BitRangesOverlap = "bit-ranges-overlap" as Warning,
        RedeclarationErases = "redeclaration-erases" as Warning,
        FieldDeclaredAgain = "field-declared-again" as Warning,
        FieldDiffersInCase = "field-differs-in-case" as Warning,
    }
}

/// Of two that share a cause, the earlier speaks.
pub(crate) static RULES: &[AuditRule] = &[
    AuditRule::audit(overwrites::requires_lost).reports(&[&RequiresLost]),
    AuditRule::audit(overwrites::let_never_wins).reports(&[&LetNeverWins]),
    AuditRule::audit(fields::bit_ranges_overlap).reports(&[&BitRangesOverlap]),
    AuditRule::audit(fields::redeclaration_erases).reports(&[&RedeclarationErases]),
    AuditRule::audit(fields::declared_again).reports(&[&FieldDeclaredAgain]).off_by_default(),
    AuditRule::audit(fields::differs_in_case).reports(&[&FieldDiffersInCase]),
];

pub(crate) fn run(rules: &[&AuditRule], audit: &Audit) -> Vec<Diagnostic> {
    let (mut found, mut explained) = (Vec::new(), FxHashSet::<Location>::default());
    for rule in rules {
        let mut mistakes = (rule.check)(audit);
        mistakes.retain(|mistake| !explained.contains(&mistake.cause));
        for Mistake { diagnostic, cause } in mistakes {
            rule.facts.assert_declares(diagnostic.code);
            found.push(diagnostic);
            explained.insert(cause);
        }
    }
    found
}
