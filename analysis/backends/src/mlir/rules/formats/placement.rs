//! Which element may be an argument of which directive.

use records::Finding;

use super::{ElementUse, Format};
use crate::mlir::format::Directive::*;
use crate::mlir::format::{Element, ElementKind};
use crate::mlir::{MemberKind, MlirCode};
use crate::release;

pub(super) fn misplaced_element(format: &Format<'_>, usage: ElementUse<'_>) -> Option<Finding> {
    let element = usage.element;
    let kinds = [MemberKind::Attribute, MemberKind::Derived, MemberKind::Parameter];
    let can_be_qualified =
        element.is(Type) || format.member(element).is_some_and(|it| kinds.contains(&it.kind));
    let (range, problem) = match (placement_problem(format, usage), &element.qualifier) {
        (Some(problem), _) => (&element.range, problem),
        (None, Some(range)) if !can_be_qualified => match format.operation {
            Some(_) => (range, "cannot be `qualified`; only an attribute or a `type` can"),
            None => (range, "cannot be `qualified`; only a parameter can"),
        },
        _ => return None,
    };
    let problem = format!("{} {problem}", format.describe(element));
    Some(format.error(MlirCode::MisplacedElement, range, problem))
}

/// Why the element is not allowed where it is, worded to follow the element's description.
fn placement_problem(format: &Format<'_>, usage: ElementUse<'_>) -> Option<&'static str> {
    let ElementUse { element, parent, .. } = usage;
    let kind = format.member(element).map(|member| member.kind);
    let is_op = format.operation.is_some();
    let is_all = |element: &Element<'_>| element.is(Operands) || element.is(Results);
    Some(match (element.kind, parent) {
        (ElementKind::Directive(it), _) if !it.is_allowed(is_op) => match is_op {
            true => "is only for types and attributes",
            false => "is only for operations",
        },
        (_, Some(Type | FunctionalType)) => match kind {
            Some(MemberKind::Operand | MemberKind::OpResult) => return None,
            _ if is_all(element) => return None,
            _ => "has no type to show; expected an operand, a result, `operands` or `results`",
        },
        _ if element.is(Results) || kind == Some(MemberKind::OpResult) => {
            "can only stand inside `type` or `functional-type`"
        }
        (ElementKind::Code | ElementKind::Directive(Ref), _) if parent != Some(Custom) => {
            "can only be an argument of `custom`"
        }
        (ElementKind::Directive(Struct), None)
            if element.children.len() > 1 && element.children.iter().any(|it| it.is(Params)) =>
        {
            "takes either `params` or single parameters"
        }
        (_, None) | (ElementKind::Directive(Params), Some(Struct)) => return None,
        (ElementKind::Directive(Custom), Some(Struct)) => match &element.children[..] {
            [only] if format.member(only).is_some() => return None,
            _ => "takes exactly one parameter inside `struct`",
        },
        (ElementKind::Directive(Type), _) if element.children.iter().any(is_all) => {
            "must name one operand or result inside `custom`"
        }
        (ElementKind::Directive(Operands | Regions | Successors), Some(Custom)) => {
            "cannot be passed to `custom`; name them one by one"
        }
        (ElementKind::Directive(PropDict), Some(Ref)) => "cannot be passed by `ref`",
        (ElementKind::Directive(Custom | FunctionalType | OiList | Params | Struct), _)
        | (ElementKind::Literal(_) | ElementKind::Space | ElementKind::Group, _) => {
            "cannot be an argument of a directive"
        }
        _ => return None,
    })
}

pub(super) fn needs_newer_release(format: &Format<'_>, usage: ElementUse<'_>) -> Option<Finding> {
    let element = usage.element;
    let kind = format.member(element).map(|member| member.kind);
    let is_anchor_in_op = element.anchor.is_some() && format.operation.is_some();
    let (feature, context) = match (element.kind, usage.parent) {
        (ElementKind::Directive(PropDict), _) => (release::HAS_PROP_DICT_DIRECTIVE, ""),
        (ElementKind::Directive(Custom), None) if is_anchor_in_op => {
            (release::CUSTOM_DIRECTIVES_MAY_BE_ANCHORS, " as an anchor")
        }
        (ElementKind::Directive(Custom), Some(Struct)) => {
            (release::STRUCT_TAKES_CUSTOM_DIRECTIVES, " inside `struct`")
        }
        (ElementKind::Literal("-"), _) => (release::HAS_MINUS_LITERAL, ""),
        (_, Some(Ref)) if matches!(kind, Some(MemberKind::Region | MemberKind::Successor)) => {
            (release::REF_TAKES_REGIONS_AND_SUCCESSORS, " inside `ref`")
        }
        (ElementKind::Directive(Operands | Regions | Successors), Some(Ref)) => {
            (release::REF_TAKES_ALL_OF_A_KIND, " inside `ref`")
        }
        _ => return None,
    };
    (!format.release.has(feature)).then(|| {
        let what = format.describe(element);
        let problem =
            format!("{what}{context} needs a newer MLIR than that of the included headers");
        format.error(MlirCode::NewerFormat, &element.range, problem)
    })
}
