//! Optional groups and `oilist` clauses, which the printed form may leave out.

use records::Finding;

use super::{ElementUse, Format, with_declaration};
use crate::mlir::MemberKind::*;
use crate::mlir::format::Directive::*;
use crate::mlir::format::{Element, ElementKind};
use crate::mlir::{Member, MlirCode};
use crate::ods::Property::optionalParser;
use crate::release;

pub(super) fn group_anchor(format: &Format<'_>, usage: ElementUse<'_>) -> Option<Finding> {
    let group = Some(usage.element).filter(|element| element.kind == ElementKind::Group)?;
    let mut anchors = group.grandchildren().filter(|element| element.anchor.is_some());
    let error = |range, problem| format.error(MlirCode::GroupAnchor, range, problem);
    let Some(anchor) = anchors.next() else {
        let advice = "put `^` after the element whose presence decides whether it is printed";
        return Some(error(&group.range, format!("this group has no anchor; {advice}")));
    };
    if let Some(second) = anchors.next() {
        let problem = format!("this group has {} as its anchor already", format.describe(anchor));
        return Some(error(second.anchor.as_ref()?, problem));
    }
    let (element, reason) = invalid_anchor(format, anchor)?;
    let problem = format!("{} cannot anchor a group, as {reason}", format.describe(element));
    let finding = error(&element.range, problem);
    Some(format.member(element).into_iter().fold(finding, with_declaration))
}

fn invalid_anchor<'a>(
    format: &Format<'_>,
    element: &'a Element<'a>,
) -> Option<(&'a Element<'a>, &'static str)> {
    let reason = match (element.kind, format.member(element)) {
        (_, Some(member)) => match member.kind {
            Attribute | Derived | Property if !member.may_be_absent() => {
                "it is not optional and has no default value"
            }
            Property if member.text(optionalParser).is_none() => "it has no `optionalParser`",
            _ => return None,
        },
        (ElementKind::Literal(_) | ElementKind::Space, _)
        | (ElementKind::Group | ElementKind::Code, _) => "it stands for no value",
        (ElementKind::Directive(Custom), _) if format.operation.is_some() => {
            return element.children.iter().find_map(|argument| invalid_anchor(format, argument));
        }
        (ElementKind::Directive(Custom), _)
            if element.children.iter().all(|argument| format.member(argument).is_none()) =>
        {
            "it parses no parameter"
        }
        (ElementKind::Directive(Custom), _)
            if format.release.has(release::CUSTOM_ANCHORS_TAKE_ONLY_PARAMETERS)
                && element.children.iter().any(|argument| argument.kind == ElementKind::Code) =>
        {
            "it takes a C++ string"
        }
        _ => return None,
    };
    Some((element, reason))
}

pub(super) fn group_start(format: &Format<'_>, usage: ElementUse<'_>) -> Option<Finding> {
    let group = Some(usage.element).filter(|element| element.kind == ElementKind::Group)?;
    let elements = &group.children[0].children;
    let first = elements.iter().find(|it| it.kind != ElementKind::Space).unwrap_or(&elements[0]);
    if matches!(first.kind, ElementKind::Literal(_) | ElementKind::Variable(_)) || first.is(Custom)
    {
        return None;
    }
    let problem = format!(
        "a group starts with {}, which the parser cannot test for; expected a literal, a variable \
         or `custom`",
        format.describe(first)
    );
    Some(format.error(MlirCode::GroupStart, &first.range, problem))
}

/// An element that must always be there, and the member that makes it so.
type Required<'a> = (&'a Element<'a>, Option<&'a Member<'a>>);

pub(super) fn required_element(format: &Format<'_>, usage: ElementUse<'_>) -> Option<Finding> {
    let mut inner = usage.element.grandchildren();
    let (container, (element, member)) = match usage.element.kind {
        ElementKind::Group => ("an optional group", inner.find_map(|it| in_group(format, it))?),
        ElementKind::Directive(OiList) => {
            ("an `oilist`", inner.find_map(|it| in_clause(format, it))?)
        }
        _ => return None,
    };
    let unless = match member.map(|member| member.kind) {
        Some(Operand | OpResult) => " unless it is `Optional` or `Variadic`",
        Some(Successor) | None => "",
        Some(_) => " unless it is optional or has a default value",
    };
    let what = member.map_or_else(|| format.describe(element), Member::to_string);
    let problem = format!("{what} cannot be in {container}{unless}");
    let finding = format.error(MlirCode::RequiredElement, &element.range, problem);
    Some(member.into_iter().fold(finding, with_declaration))
}

/// What is required in an element of an optional group.
fn in_group<'a>(format: &Format<'a>, element: &'a Element<'a>) -> Option<Required<'a>> {
    if let Some(member) = format.member(element) {
        let is_required = match member.kind {
            Operand | OpResult | Parameter => !member.may_be_absent(),
            kind => kind == Successor,
        };
        return is_required.then_some((element, Some(member)));
    }
    let ElementKind::Directive(directive) = element.kind else { return None };
    match directive {
        Ref => None,
        Custom if format.operation.is_some() && element.anchor.is_none() => None,
        Custom | Type | FunctionalType | Struct => {
            element.children.iter().find_map(|argument| in_group(format, argument))
        }
        Params => {
            let member = format.members.iter().find(|it| !it.may_be_absent() && !it.is_self_type());
            member.map(|member| (element, Some(member)))
        }
        _ => Some((element, None)),
    }
}

fn in_clause<'a>(format: &Format<'a>, element: &'a Element<'a>) -> Option<Required<'a>> {
    match (format.member(element), element.kind) {
        (Some(member), _) if member.kind == Region => None,
        (Some(member), _) => {
            let is_required = member.kind == Successor || !member.may_be_absent();
            is_required.then_some((element, Some(member)))
        }
        (None, ElementKind::Directive(Type | Ref | OiList)) => None,
        (None, _) => element.children.iter().find_map(|child| in_clause(format, child)),
    }
}
