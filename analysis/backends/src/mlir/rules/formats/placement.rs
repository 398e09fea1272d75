//! Which element may be an argument of which directive.

use records::Finding;

use super::{Format, Visit};
use crate::mlir::format::Directive::*;
use crate::mlir::format::{Element, Kind};
use crate::mlir::{MlirCode, Role, Version};

pub(super) fn misplaced_element(format: &Format<'_>, visit: Visit<'_>) -> Option<Finding> {
    let element = visit.element;
    let (range, problem) = match objection(format, visit) {
        Some(problem) => (&element.word, problem),
        None if can_be_qualified(format, element) => return None,
        None if format.operation.is_some() => (
            element.qualifier.as_ref()?,
            "cannot be `qualified`; only an attribute or a `type` can",
        ),
        None => (element.qualifier.as_ref()?, "cannot be `qualified`; only a parameter can"),
    };
    let problem = format!("{} {problem}", format.describe(element));
    Some(format.fault(MlirCode::MisplacedElement, range, problem))
}

fn can_be_qualified(format: &Format<'_>, element: &Element<'_>) -> bool {
    let role = format.member(element).map(|member| member.role);
    element.is(Type) || matches!(role, Some(Role::Attribute | Role::Derived | Role::Parameter))
}

/// The rest of a sentence about the element.
fn objection(format: &Format<'_>, visit: Visit<'_>) -> Option<&'static str> {
    let Visit { element, parent, .. } = visit;
    let role = format.member(element).map(|member| member.role);
    let is_all = |element: &Element<'_>| element.is(Operands) || element.is(Results);
    let is_one_variable =
        |it: &[Element<'_>]| matches!(it, [only] if format.member(only).is_some());
    Some(match (element.kind, parent) {
        (Kind::Directive(directive), _) if !directive.suits(format.operation.is_some()) => {
            match format.operation {
                Some(_) => "is only for types and attributes",
                None => "is only for operations",
            }
        }
        (_, Some(Type | FunctionalType)) => match role {
            Some(Role::Operand | Role::Result) => return None,
            _ if is_all(element) => return None,
            _ => "has no type to show; expected an operand, a result, `operands` or `results`",
        },
        (Kind::Directive(Results), _) => "can only stand inside `type` or `functional-type`",
        _ if role == Some(Role::Result) => "can only stand inside `type` or `functional-type`",
        (Kind::Code | Kind::Directive(Ref), _) if parent != Some(Custom) => {
            "can only be an argument of `custom`"
        }
        (Kind::Directive(Struct), None)
            if element.children.len() > 1 && element.children.iter().any(|it| it.is(Params)) =>
        {
            "takes either `params` or single parameters"
        }
        (_, None) | (Kind::Variable(_), _) | (Kind::Directive(Params), Some(Struct)) => {
            return None;
        }
        (Kind::Directive(Custom), Some(Struct)) if is_one_variable(&element.children) => {
            return None;
        }
        (Kind::Directive(Custom), Some(Struct)) => "takes exactly one parameter inside `struct`",
        (Kind::Directive(Type), _) if element.children.iter().any(is_all) => {
            "must name one operand or result inside `custom`"
        }
        (Kind::Directive(Operands | Regions | Successors), Some(Custom)) => {
            "cannot be passed to `custom`; name them one by one"
        }
        (Kind::Directive(PropDict), Some(Ref)) => "cannot be passed by `ref`",
        (Kind::Directive(Custom | FunctionalType | OiList | Params | Struct), _)
        | (Kind::Literal(_) | Kind::Space | Kind::Group, _) => {
            "cannot be an argument of a directive"
        }
        _ => return None,
    })
}

pub(super) fn needs_newer_version(format: &Format<'_>, visit: Visit<'_>) -> Option<Finding> {
    let element = visit.element;
    let role = format.member(element).map(|member| member.role);
    let (first, usage) = match (element.kind, visit.parent) {
        (Kind::Directive(PropDict), _) => (Version::Mlir17, ""),
        (Kind::Directive(Custom), None)
            if element.anchor.is_some() && format.operation.is_some() =>
        {
            (Version::Mlir17, " as an anchor")
        }
        (Kind::Directive(Custom), Some(Struct)) => (Version::Mlir21, " inside `struct`"),
        (Kind::Literal("-"), _) => (Version::Mlir22, ""),
        (_, Some(Ref)) if matches!(role, Some(Role::Region | Role::Successor)) => {
            (Version::Mlir21, " inside `ref`")
        }
        _ => return None,
    };
    (format.version < first).then(|| {
        let what = format.describe(element);
        let problem = format!("{what}{usage} needs a newer MLIR than that of the included headers");
        format.fault(MlirCode::NewerFormat, &element.word, problem)
    })
}
