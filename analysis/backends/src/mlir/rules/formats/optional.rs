//! Optional groups and `oilist` clauses, which the printed form may leave out.

use records::Finding;

use super::{Format, Visit, with_declaration};
use crate::mlir::format::{Directive, Element, Kind};
use crate::mlir::{Member, MlirCode, Role};

pub(super) fn group_anchor(format: &Format<'_>, visit: Visit<'_>) -> Option<Finding> {
    let group = Some(visit.element).filter(|element| element.kind == Kind::Group)?;
    let mut anchors = group.grandchildren().filter(|element| element.anchor.is_some());
    let fault = |range, problem| format.fault(MlirCode::GroupAnchor, range, problem);
    let Some(anchor) = anchors.next() else {
        let advice = "put `^` after the element whose presence decides whether it is printed";
        return Some(fault(&group.word, format!("this group has no anchor; {advice}")));
    };
    if let Some(second) = anchors.next() {
        let problem = format!("this group has {} as its anchor already", format.describe(anchor));
        return Some(fault(second.anchor.as_ref()?, problem));
    }
    let (element, reason) = unfit_anchor(format, anchor)?;
    let problem = format!("{} cannot anchor a group, as {reason}", format.describe(element));
    let finding = fault(&element.word, problem);
    Some(format.member(element).into_iter().fold(finding, with_declaration))
}

fn unfit_anchor<'a>(
    format: &Format<'_>,
    element: &'a Element<'a>,
) -> Option<(&'a Element<'a>, &'static str)> {
    let reason = match (element.kind, format.member(element)) {
        (_, Some(member)) => match member.role {
            Role::Attribute | Role::Derived | Role::Property if !member.may_be_absent() => {
                "it is not optional and has no default value"
            }
            Role::Property if member.text("optionalParser").is_none() => {
                "it has no `optionalParser`"
            }
            _ => return None,
        },
        (Kind::Literal(_) | Kind::Space | Kind::Group | Kind::Code, _) => "it stands for no value",
        (Kind::Directive(Directive::Custom), _) if format.operation.is_some() => {
            return element.children.iter().find_map(|argument| unfit_anchor(format, argument));
        }
        (Kind::Directive(Directive::Custom), _)
            if element.children.iter().all(|argument| format.member(argument).is_none()) =>
        {
            "it parses no parameter"
        }
        _ => return None,
    };
    Some((element, reason))
}

pub(super) fn group_start(format: &Format<'_>, visit: Visit<'_>) -> Option<Finding> {
    let group = Some(visit.element).filter(|element| element.kind == Kind::Group)?;
    let elements = &group.children[0].children;
    let first = elements.iter().find(|it| it.kind != Kind::Space).unwrap_or(&elements[0]);
    if matches!(first.kind, Kind::Literal(_) | Kind::Variable(_)) || first.is(Directive::Custom) {
        return None;
    }
    let problem = format!(
        "a group starts with {}, which the parser cannot test for; expected a literal, a variable \
         or `custom`",
        format.describe(first)
    );
    Some(format.fault(MlirCode::GroupStart, &first.word, problem))
}

/// An element that must always be there, and the member that makes it so.
type Required<'a> = (&'a Element<'a>, Option<&'a Member<'a>>);

pub(super) fn required_element(format: &Format<'_>, visit: Visit<'_>) -> Option<Finding> {
    let mut inner = visit.element.grandchildren();
    let (container, (element, member)) = match visit.element.kind {
        Kind::Group => {
            ("an optional group", inner.find_map(|it| in_group(format, it, it.anchor.is_some()))?)
        }
        Kind::Directive(Directive::OiList) => {
            ("an `oilist`", inner.find_map(|it| in_clause(format, it))?)
        }
        _ => return None,
    };
    let fix = match member.map(|member| member.role) {
        Some(Role::Operand | Role::Result) => " unless it is `Optional` or `Variadic`",
        Some(Role::Successor) | None => "",
        Some(_) => " unless it is optional or has a default value",
    };
    let what = member.map_or_else(|| format.describe(element), Member::to_string);
    let problem = format!("{what} cannot be in {container}{fix}");
    let finding = format.fault(MlirCode::RequiredElement, &element.word, problem);
    Some(member.into_iter().fold(finding, with_declaration))
}

fn in_group<'a>(
    format: &Format<'a>,
    element: &'a Element<'a>,
    is_anchor: bool,
) -> Option<Required<'a>> {
    if let Some(member) = format.member(element) {
        let is_required = match member.role {
            Role::Operand | Role::Result | Role::Parameter => !member.may_be_absent(),
            role => role == Role::Successor,
        };
        return is_required.then_some((element, Some(member)));
    }
    let Kind::Directive(directive) = element.kind else { return None };
    match directive {
        Directive::Ref => None,
        Directive::Custom if format.operation.is_some() && !is_anchor => None,
        Directive::Custom | Directive::Type | Directive::FunctionalType | Directive::Struct => {
            element.children.iter().find_map(|argument| in_group(format, argument, false))
        }
        Directive::Params => {
            let member =
                format.members.iter().find(|it| !it.may_be_absent() && !it.is_self_type())?;
            Some((element, Some(member)))
        }
        _ => Some((element, None)),
    }
}

fn in_clause<'a>(format: &Format<'a>, element: &'a Element<'a>) -> Option<Required<'a>> {
    match (format.member(element), element.kind) {
        (Some(member), _) => {
            let is_required = match member.role {
                Role::Region => false,
                role => role == Role::Successor || !member.may_be_absent(),
            };
            is_required.then_some((element, Some(member)))
        }
        (None, Kind::Directive(Directive::Type | Directive::Ref | Directive::OiList)) => None,
        (None, _) => element.children.iter().find_map(|child| in_clause(format, child)),
    }
}
