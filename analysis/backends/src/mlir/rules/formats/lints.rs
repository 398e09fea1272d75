//! Formats that the generator accepts, but whose printer fails, or prints what cannot be parsed.

use std::ops::ControlFlow::{self, Break, Continue};

use records::{Finding, Record};
use rustc_hash::FxHashMap;

use super::Format;
use crate::mlir::format::Directive::{AttrDict, AttrDictWithKeyword, OiList, PropDict};
use crate::mlir::format::{self, Element, ElementKind, is_keyword};
use crate::mlir::{MemberKind, Members, MlirLint, Operation};
use crate::{Release, ods};

/// `operation` is `None` for a type or an attribute.
pub(crate) fn lint(
    record: Record<'_>,
    members: &Members<'_>,
    operation: Option<&Operation<'_>>,
    release: Release,
) -> Vec<Finding> {
    let Some(text) = record.get(ods::Op::assemblyFormat) else { return Vec::new() };
    let format = &Format { record, members, operation, text, release };
    let elements = format::parse(text).unwrap_or_default();
    let unguarded = elements.iter().filter_map(|it| unguarded_attribute(format, it));
    unguarded.chain(stolen_literal(format, &elements)).collect()
}

fn unguarded_attribute(format: &Format<'_>, element: &Element<'_>) -> Option<Finding> {
    let member = (format.member(element))
        .filter(|it| it.kind == MemberKind::Attribute && it.is_optional() && !it.has_default())?;
    let problem = format!(
        "{member} is optional, but the printer uses it untested, and fails on an op without it; \
         put it in a group, as in `({}^)?`",
        &format.text[element.range.clone()]
    );
    let finding = format.error(MlirLint::UnguardedOptionalAttribute, &element.range, problem);
    Some(finding.with_note(member.place(), "it is declared here"))
}

/// The parser enters a group at its first literal, and never backs out.
fn stolen_literal(format: &Format<'_>, elements: &[Element<'_>]) -> Option<Finding> {
    let (thief, victim) = skipped_groups(elements).break_value()?;
    let problem = format!(
        "when this group is absent, the parser takes the next `{}` for its start, so what is \
         printed cannot be parsed; start the group with another literal",
        thief.text
    );
    let finding = format.error(MlirLint::GroupStealsLiteral, &thief.literal.range, problem);
    Some(finding.with_note(format.place().text(victim.range.clone()), "this one can come next"))
}

/// The literal that starts a sequence.
#[derive(Clone, Copy)]
struct Opener<'e> {
    literal: &'e Element<'e>,
    text: &'e str,
    precedes_keyword: bool,
}

/// The groups that may have been left out just before some point, by their first literal.
type Skipped<'e> = FxHashMap<&'e str, Opener<'e>>;

/// Breaks with a group's opener and the literal that it steals.
type Search<'e, T> = ControlFlow<(Opener<'e>, &'e Element<'e>), T>;

/// The groups that may have been left out at the end of `elements`.
fn skipped_groups<'e>(elements: &'e [Element<'e>]) -> Search<'e, Skipped<'e>> {
    let mut skipped = Skipped::default();
    for element in elements {
        match element.kind {
            ElementKind::Literal(text) if let Some(&thief) = skipped.get(text) => {
                return Break((thief, element));
            }
            ElementKind::Group | ElementKind::Directive(OiList) => {
                pass_branches(element, &mut skipped)?;
            }
            ElementKind::Space
            | ElementKind::Directive(AttrDict | AttrDictWithKeyword | PropDict) => {}
            _ => skipped = Skipped::default(),
        }
    }
    Continue(skipped)
}

/// Moves `skipped` past a group or an `oilist`.
fn pass_branches<'e>(element: &'e Element<'e>, skipped: &mut Skipped<'e>) -> Search<'e, ()> {
    let is_group = element.kind == ElementKind::Group;
    let has_else = is_group && element.children.len() > 1;
    let mut added = Vec::new();
    for branch in &element.children {
        let opener = Opener::of(&branch.children);
        if let Some(opener) = opener
            && let Some(&thief) = skipped.get(opener.text)
            // Groups that differ only in their values are filled from the left, by convention.
            && (!is_group || has_else || thief.precedes_keyword || opener.precedes_keyword)
        {
            return Break((thief, opener.literal));
        }
        added.extend(opener.filter(|_| is_group && !has_else));
        added.extend(skipped_groups(&branch.children)?.into_values());
    }
    if has_else {
        *skipped = Skipped::default();
    }
    for opener in added {
        skipped.entry(opener.text).or_insert(opener);
    }
    Continue(())
}

impl<'e> Opener<'e> {
    fn of(sequence: &'e [Element<'e>]) -> Option<Opener<'e>> {
        let mut printed = sequence.iter().filter(|it| it.kind != ElementKind::Space);
        let literal = printed.next()?;
        let ElementKind::Literal(text) = literal.kind else { return None };
        let next = printed.next().map(|it| it.kind);
        let precedes_keyword = matches!(next, Some(ElementKind::Literal(it)) if is_keyword(it));
        Some(Opener { literal, text, precedes_keyword })
    }
}
