//! Assembly formats. Operations, types and attributes share the grammar and most of the rules.

mod ambiguity;
mod bindings;
mod coverage;
mod lints;
mod optional;
mod placement;
mod spelling;

use std::fmt::Display;
use std::ops::Range;

use records::{Code, Finding, Place, Record};

use self::bindings::Bindings;
pub(super) use self::lints::lint;
use crate::mlir::format::{Directive, Element, ElementKind};
use crate::mlir::{Member, Members, Operation, format};
use crate::{Release, ods};

/// `operation` is `None` for a type or an attribute.
pub(super) fn check(
    record: Record<'_>,
    members: &Members<'_>,
    operation: Option<&Operation<'_>>,
    release: Release,
) -> Option<Finding> {
    let text = record.get(ods::Op::assemblyFormat)?;
    let format = &Format { record, members, operation, text, release };
    let elements = match format::parse(text) {
        Ok(elements) => elements,
        Err(error) => return Some(spelling::syntax_error(format, error)),
    };
    let mut usages = Vec::new();
    flatten(&elements, None, false, &mut usages);
    let each = |rule: fn(&Format<'_>, ElementUse<'_>) -> Option<Finding>| {
        usages.iter().find_map(|&usage| rule(format, usage))
    };
    let mut bindings = Bindings::default();
    each(spelling::unknown_variable)
        .or_else(|| each(placement::misplaced_element))
        .or_else(|| each(placement::needs_newer_release))
        .or_else(|| usages.iter().find_map(|&usage| bindings.add(format, usage)))
        .or_else(|| each(optional::group_anchor))
        .or_else(|| each(optional::required_element))
        .or_else(|| each(optional::group_start))
        .or_else(|| coverage::missing_element(format, &bindings))
        .or_else(|| coverage::unknown_type(format, &bindings))
        .or_else(|| ambiguity::check(format, &elements))
}

struct Format<'a> {
    record: Record<'a>,
    members: &'a Members<'a>,
    operation: Option<&'a Operation<'a>>,
    text: &'a str,
    release: Release,
}

/// An element, with the directive that it is an argument of.
#[derive(Clone, Copy)]
struct ElementUse<'a> {
    element: &'a Element<'a>,
    /// `None` at the top, and in the groups and `oilist`s there.
    parent: Option<Directive>,
    /// Inside a `ref`, at any depth.
    is_reference: bool,
}

impl<'a> Format<'a> {
    /// The member that a variable names.
    fn member(&self, element: &Element<'_>) -> Option<&'a Member<'a>> {
        let ElementKind::Variable(name) = element.kind else { return None };
        self.members.named(name)
    }

    /// For a message: the member that it names, or its first token in backticks.
    fn describe(&self, element: &Element<'_>) -> String {
        let word = &self.text[element.range.clone()];
        match (self.member(element), element.kind) {
            (Some(member), _) => member.to_string(),
            (None, ElementKind::Literal(_)) => format!("the literal {word}"),
            (None, ElementKind::Space) => "a spacing literal".to_owned(),
            (None, ElementKind::Code) => "a C++ string".to_owned(),
            (None, ElementKind::Group) => "an optional group".to_owned(),
            (None, _) => format!("`{word}`"),
        }
    }

    fn place(&self) -> Place {
        self.record.place().field(ods::Op::assemblyFormat)
    }

    fn error(&self, code: impl Into<Code>, range: &Range<usize>, problem: impl Display) -> Finding {
        let message = format!("in the format of `{}`, {problem}", self.record);
        Finding::new(code, self.place().text(range.clone()), message)
    }
}

/// Lists all elements but the sequences, in the order of the text.
fn flatten<'a>(
    elements: &'a [Element<'a>],
    parent: Option<Directive>,
    is_reference: bool,
    usages: &mut Vec<ElementUse<'a>>,
) {
    for element in elements {
        if element.kind != ElementKind::Sequence {
            usages.push(ElementUse { element, parent, is_reference });
        }
        let parent = match element.kind {
            ElementKind::Directive(directive) if directive != Directive::OiList => Some(directive),
            _ => parent,
        };
        flatten(&element.children, parent, is_reference || element.is(Directive::Ref), usages);
    }
}

/// Links the member's declaration, as the mistake may be there instead.
fn with_declaration(finding: Finding, member: &Member<'_>) -> Finding {
    let mut finding = finding.with_note(member.place(), "it is declared here");
    finding.causes.push(member.place());
    finding
}
