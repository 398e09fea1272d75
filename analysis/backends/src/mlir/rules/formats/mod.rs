//! Assembly formats. Operations, types and attributes share the grammar and most of the rules.

mod ambiguity;
mod bindings;
mod coverage;
mod optional;
mod placement;
mod spelling;

use std::ops::Range;

use records::{Finding, Place, Record};

use self::bindings::Bindings;
use crate::mlir::format::{Directive, Element, Kind};
use crate::mlir::{Member, Members, MlirCode, Operation, Version, format};

pub(super) fn check_operation(op: &Operation<'_>, version: Version) -> Option<Finding> {
    let text = op.record.str(format::FIELD)?;
    Format { record: op.record, members: &op.members, operation: Some(op), text, version }.check()
}

pub(super) fn check_definition(
    record: Record<'_>,
    members: &Members<'_>,
    version: Version,
) -> Option<Finding> {
    Format { record, members, operation: None, text: record.str(format::FIELD)?, version }.check()
}

struct Format<'a> {
    record: Record<'a>,
    members: &'a Members<'a>,
    /// `None` for a type or an attribute.
    operation: Option<&'a Operation<'a>>,
    text: &'a str,
    version: Version,
}

/// An element, and what it is an argument of.
#[derive(Clone, Copy)]
struct Visit<'a> {
    element: &'a Element<'a>,
    /// `None` at the top, and in the groups and `oilist`s there.
    parent: Option<Directive>,
    /// Inside a `ref`, at any depth.
    is_reference: bool,
}

impl<'a> Format<'a> {
    fn check(&self) -> Option<Finding> {
        let elements = match format::parse(self.text) {
            Ok(elements) => elements,
            Err(error) => return Some(spelling::syntax_error(self, error)),
        };
        let mut visits = Vec::new();
        visit(&elements, None, false, &mut visits);
        let each = |rule: fn(&Format<'_>, Visit<'_>) -> Option<Finding>| {
            visits.iter().find_map(|&visit| rule(self, visit))
        };
        let mut bindings = Bindings::default();
        each(spelling::unknown_variable)
            .or_else(|| each(placement::misplaced_element))
            .or_else(|| each(placement::needs_newer_version))
            .or_else(|| visits.iter().find_map(|&visit| bindings.add(self, visit)))
            .or_else(|| each(optional::group_anchor))
            .or_else(|| each(optional::required_element))
            .or_else(|| each(optional::group_start))
            .or_else(|| coverage::missing_element(self, &bindings))
            .or_else(|| coverage::unknown_type(self, &bindings))
            .or_else(|| ambiguity::check(self, &elements))
    }

    /// The member that a variable names.
    fn member(&self, element: &Element<'_>) -> Option<&'a Member<'a>> {
        let Kind::Variable(name) = element.kind else { return None };
        self.members.named(name)
    }

    /// For a message: the member that it names, or its first word in backticks.
    fn describe(&self, element: &Element<'_>) -> String {
        let word = &self.text[element.word.clone()];
        match (self.member(element), element.kind) {
            (Some(member), _) => member.to_string(),
            (None, Kind::Literal(_)) => format!("the literal {word}"),
            (None, Kind::Space) => "a spacing literal".to_owned(),
            (None, Kind::Code) => "a C++ string".to_owned(),
            (None, Kind::Group) => "an optional group".to_owned(),
            (None, _) => format!("`{word}`"),
        }
    }

    fn place(&self) -> Place {
        self.record.place().field(format::FIELD)
    }

    fn fault(&self, code: MlirCode, range: &Range<usize>, problem: String) -> Finding {
        let message = format!("in the format of `{}`, {problem}", self.record);
        Finding::new(code, self.place().text(range.clone()), message)
    }
}

/// In the order of the text, and without the sequences.
fn visit<'a>(
    elements: &'a [Element<'a>],
    parent: Option<Directive>,
    is_reference: bool,
    visits: &mut Vec<Visit<'a>>,
) {
    for element in elements {
        if element.kind != Kind::Sequence {
            visits.push(Visit { element, parent, is_reference });
        }
        let parent = match element.kind {
            Kind::Directive(directive) if directive != Directive::OiList => Some(directive),
            _ => parent,
        };
        visit(&element.children, parent, is_reference || element.is(Directive::Ref), visits);
    }
}

/// Links the member's declaration, which may be the slip instead.
fn with_declaration(finding: Finding, member: &Member<'_>) -> Finding {
    let mut finding = finding.with_note(member.place(), "it is declared here");
    finding.causes.push(member.place());
    finding
}
