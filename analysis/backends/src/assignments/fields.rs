//! Members of a body that do something else than they seem to.

use records::audit::{Audit, Erased, Lookalike, Overlap, Redeclaration};
use records::{Diagnostic, Fix, Location, Related};

use super::AssignmentLint::{self, *};
use crate::rule::Mistake;

pub(super) fn bit_ranges_overlap(audit: &Audit) -> Vec<Mistake> {
    let check = |Overlap { field, earlier, later, shared }: &Overlap| {
        let bits = selection(field, shared);
        let message = format!("this overwrites `{bits}`, which an earlier `let` of the body sets");
        mistake(BitRangesOverlap, later, message, (earlier, "first set here"), None)
    };
    audit.overlaps.iter().map(check).collect()
}

pub(super) fn redeclaration_erases(audit: &Audit) -> Vec<Mistake> {
    let check = |Redeclaration { field, location, first, erased, .. }: &Redeclaration| {
        let erased = match erased.as_ref()? {
            Erased::Value(value) => format!("value `{value}`"),
            Erased::Bits(bits) => format!("`{}`", selection(field, bits)),
        };
        let message = format!("declaring `{field}` again erases the inherited {erased}");
        let fix = Fix::RemoveAssignment(field.clone());
        Some(mistake(
            RedeclarationErases,
            location,
            message,
            (first, "first declared here"),
            Some(fix),
        ))
    };
    audit.redeclarations.iter().filter_map(check).collect()
}

pub(super) fn declared_again(audit: &Audit) -> Vec<Mistake> {
    let check = |Redeclaration { field, location, first, has_value, .. }: &Redeclaration| {
        let effect = if *has_value { "acts as a `let`" } else { "only resets it" };
        let message = format!("`{field}` is already declared, so this {effect}");
        let fix = has_value.then(|| Fix::DeclarationToLet(field.clone()));
        mistake(FieldDeclaredAgain, location, message, (first, "first declared here"), fix)
    };
    audit.redeclarations.iter().map(check).collect()
}

pub(super) fn differs_in_case(audit: &Audit) -> Vec<Mistake> {
    let check = |found: &Lookalike| {
        let Lookalike { field, location, meant, meant_location, .. } = found;
        let message = format!("nothing reads the new field `{field}`; generators read `{meant}`");
        let fix = match found.can_be_let {
            true => Fix::DeclarationToLet(meant.clone()),
            false => Fix::Rename { wrong: field.clone(), right: meant.clone() },
        };
        let note = format!("`{meant}` is declared here");
        let fix = (!found.is_set_by_let).then_some(fix);
        mistake(FieldDiffersInCase, location, message, (meant_location, &note), fix)
    };
    audit.lookalikes.iter().map(check).collect()
}

fn mistake(
    code: AssignmentLint,
    location: &Location,
    message: String,
    (other, note): (&Location, &str),
    fix: Option<Fix>,
) -> Mistake {
    let diagnostic = Diagnostic {
        related: vec![Related { location: other.clone(), message: note.to_owned() }],
        fixes: fix.into_iter().collect(),
        ..Diagnostic::new(code, location.clone(), message)
    };
    Mistake { diagnostic, cause: location.clone() }
}

/// `Inst{15-12, 3}`, from bits in ascending order.
fn selection(field: &str, bits: &[u32]) -> String {
    let runs = bits.chunk_by(|low, high| low + 1 == *high).rev().map(|run| match run {
        [low, .., high] => format!("{high}-{low}"),
        _ => run[0].to_string(),
    });
    format!("{field}{{{}}}", Vec::from_iter(runs).join(", "))
}
