//! What is written for a record, and replaced before the record is complete.

use records::audit::{Audit, Overwrite, Setter, Winner};
use records::wording::abridged_list;
use records::{Diagnostic, Fix, Related};

use super::AssignmentLint::{self, *};
use crate::rule::Mistake;
use crate::td;

const MAX_WINNERS_SHOWN: usize = 8;

pub(super) fn requires_lost(audit: &Audit) -> Vec<Mistake> {
    let check = |lost: &Overwrite| {
        let Setter::Parent(class) = &lost.setter else { return None };
        let Overwrite { field, actual, .. } = lost;
        let (missing, winner) = (abridged_list(&lost.missing), describe(&lost.winners[0]));
        let message = format!(
            "this `{class}` is lost: {winner} sets `{field}` to `{actual}`, without {missing}"
        );
        matches!(&class[..], "Requires" | "Sched")
            .then(|| mistake(RequiresLost, lost, message, Vec::from_iter(parent_to_let(lost))))
    };
    audit.overwrites.iter().filter_map(check).collect()
}

pub(super) fn let_never_wins(audit: &Audit) -> Vec<Mistake> {
    let check = |lost: &Overwrite| {
        let Overwrite { field, actual, .. } = lost;
        let winner = describe(&lost.winners[0]);
        let mut message = format!("this `let` never wins: {winner} sets `{field}` to `{actual}`");
        if !lost.missing.is_empty() {
            message += &format!(", without {}", abridged_list(&lost.missing));
        }
        // Other uses of a multiclass may need its `let`.
        let removal = lost.multiclasses.is_empty().then(|| Fix::RemoveAssignment(field.clone()));
        let fixes = extend_winners(lost).into_iter().chain(removal);
        mistake(LetNeverWins, lost, message, fixes.collect())
    };
    let lets = audit.overwrites.iter().filter(|it| !matches!(it.setter, Setter::Parent(_)));
    lets.map(check).collect()
}

fn describe(winner: &Winner) -> String {
    match (&winner.setter, winner.is_direct) {
        (Setter::EnclosingLet, true) => "another `let`".to_owned(),
        (Setter::EnclosingLet, false) => "a `let` around the `defm`".to_owned(),
        (Setter::MemberLet, _) => "a later `let` in the body".to_owned(),
        (Setter::Declaration, _) => "a declaration in the body".to_owned(),
        (Setter::Parent(class), _) => format!("the later parent `{class}`"),
    }
}

fn mistake(code: AssignmentLint, lost: &Overwrite, message: String, fixes: Vec<Fix>) -> Mistake {
    let note = |it: &Winner| Related { location: it.location.clone(), message: "this wins".into() };
    let diagnostic = Diagnostic {
        related: lost.winners.iter().take(MAX_WINNERS_SHOWN).map(note).collect(),
        fixes: fixes.into(),
        ..Diagnostic::new(code, lost.location.clone(), message)
    };
    Mistake { diagnostic, cause: lost.winners[0].location.clone() }
}

/// A `let` right around the statement beats those further out, and touches no other record.
fn parent_to_let(lost: &Overwrite) -> Option<Fix> {
    let [Winner { setter: Setter::EnclosingLet, is_direct: true, list, .. }] = &lost.winners[..]
    else {
        return None;
    };
    let own = lost.names.as_ref()?;
    let mut elements = if is_positional(lost) { Vec::new() } else { list.as_ref()?.1.clone() };
    elements.extend(without(own, &elements));
    Some(Fix::ParentToLet { field: lost.field.clone(), elements })
}

/// A direct winner covers only records that the loser covers too.
fn extend_winners(lost: &Overwrite) -> Option<Fix> {
    let own = lost.names.as_ref().filter(|_| !is_positional(lost))?;
    let extend = |winner: &Winner| {
        let (list, names) = winner.list.as_ref().filter(|_| winner.is_direct)?;
        Some((list.clone(), without(own, names)))
    };
    lost.winners.iter().map(extend).collect::<Option<_>>().map(Fix::ExtendLists)
}

/// Each entry belongs to one operand, so two such lists cannot be joined.
fn is_positional(lost: &Overwrite) -> bool {
    lost.field == td::Instruction::SchedRW.name().0
}

fn without(names: &[String], others: &[String]) -> Vec<String> {
    names.iter().filter(|name| !others.contains(name)).cloned().collect()
}
