//! Adjacent elements that the generated parser could not tell apart.

use std::ops::ControlFlow::{self, Break, Continue};

use records::Finding;
use rustc_hash::FxHashSet;

use super::Format;
use crate::mlir::format::Directive::*;
use crate::mlir::format::{Element, ElementKind};
use crate::mlir::{Member, MemberKind, MlirCode};
use crate::ods::Attr::storageType;
use crate::ods::Property::optionalParser;

pub(super) fn check(format: &Format<'_>, elements: &[Element<'_>]) -> Option<Finding> {
    colon_after_attribute(format, elements)
        .or_else(|| region_after_dictionary(format, elements))
        .or_else(|| keyword_after_oilist(format, elements))
        .or_else(|| comma_after_struct(format, elements))
}

fn colon_after_attribute(format: &Format<'_>, elements: &[Element<'_>]) -> Option<Finding> {
    let takes_type = |element: &Element<'_>| {
        format.member(element).is_some_and(|member| {
            let is_generic = member.text(storageType).is_none_or(|it| it == "::mlir::Attribute");
            matches!(member.kind, MemberKind::Attribute | MemberKind::Derived)
                && !member.has_fixed_type()
                && (is_generic || element.qualifier.is_some())
        })
    };
    let pair = Adjacency {
        format,
        first: &takes_type,
        second: &|it| it.kind == ElementKind::Literal(":"),
    };
    let (attribute, colon) = pair.find_in(elements).break_value()?;
    let attribute = format.describe(attribute);
    let problem = format!("this `:` would be read as the start of the type of {attribute}");
    Some(format.error(MlirCode::AmbiguousFormat, &colon.range, problem))
}

fn region_after_dictionary(format: &Format<'_>, elements: &[Element<'_>]) -> Option<Finding> {
    let is_region =
        |it: &Element<'_>| format.member(it).is_some_and(|it| it.kind == MemberKind::Region);
    let pair = Adjacency { format, first: &|it| it.is(AttrDict), second: &is_region };
    let (dictionary, region) = pair.find_in(elements).break_value()?;
    let problem = format!(
        "`attr-dict` can be followed by {}, and both open with `{{`; use `attr-dict-with-keyword`",
        format.describe(region)
    );
    Some(format.error(MlirCode::AmbiguousFormat, &dictionary.range, problem))
}

/// Two kinds of element that need something between them that is always printed.
struct Adjacency<'a> {
    format: &'a Format<'a>,
    first: &'a dyn Fn(&Element<'_>) -> bool,
    second: &'a dyn Fn(&Element<'_>) -> bool,
}

type Search<'e, T> = ControlFlow<(&'e Element<'e>, &'e Element<'e>), T>;

impl Adjacency<'_> {
    /// Breaks with an adjacent pair, or else gives a `first` that may be printed last.
    fn find_in<'e>(&self, elements: &'e [Element<'e>]) -> Search<'e, Option<&'e Element<'e>>> {
        for (index, element) in elements.iter().enumerate() {
            let mut open = (self.first)(element).then_some(element);
            for branch in element.children.iter().filter(|_| element.kind == ElementKind::Group) {
                open = open.or(self.find_in(&branch.children)?);
            }
            if let Some(first) = open
                && self.can_skip(first, &elements[index + 1..], false)?
            {
                return Continue(open);
            }
        }
        Continue(None)
    }

    /// Whether all of `rest` can be absent. Within a group, its opening element cannot.
    fn can_skip<'e>(
        &self,
        first: &'e Element<'e>,
        rest: &'e [Element<'e>],
        opens_group: bool,
    ) -> Search<'e, bool> {
        for (index, element) in rest.iter().enumerate() {
            if (self.second)(element) {
                return Break((first, element));
            }
            if element.kind == ElementKind::Group {
                for (index, branch) in element.children.iter().enumerate() {
                    self.can_skip(first, &branch.children, index == 0)?;
                }
            } else if opens_group && index == 0 || !self.may_print_nothing(element) {
                return Continue(false);
            }
        }
        Continue(true)
    }

    fn may_print_nothing(&self, element: &Element<'_>) -> bool {
        let Some(member) = self.format.member(element) else {
            return element.kind == ElementKind::Space
                || element.is(AttrDict)
                || element.is(AttrDictWithKeyword);
        };
        member.may_be_absent()
            && (member.kind != MemberKind::Property || member.text(optionalParser).is_some())
    }
}

fn keyword_after_oilist(format: &Format<'_>, elements: &[Element<'_>]) -> Option<Finding> {
    let mut keywords = FxHashSet::default();
    for element in elements {
        let is_oilist = element.is(OiList);
        let openers: Vec<_> = match is_oilist {
            true => element.children.iter().map(|clause| &clause.children[0]).collect(),
            false => vec![element],
        };
        let literals = openers.into_iter().filter_map(|opener| match opener.kind {
            ElementKind::Literal(text) => Some((text, opener)),
            _ => None,
        });
        if let Some((text, opener)) = literals.clone().find(|(text, _)| keywords.contains(text)) {
            let problem =
                format!("this `{text}` would be read as a clause of the `oilist` before it");
            return Some(format.error(MlirCode::AmbiguousFormat, &opener.range, problem));
        }
        match is_oilist {
            true => keywords.extend(literals.map(|(text, _)| text)),
            false => keywords.clear(),
        }
    }
    None
}

fn comma_after_struct(format: &Format<'_>, elements: &[Element<'_>]) -> Option<Finding> {
    let is_optional = |entry: &Element<'_>| {
        if entry.is(Params) {
            return format.members.iter().any(|it| it.may_be_absent() && !it.is_self_type());
        }
        format.member(entry.children.first().unwrap_or(entry)).is_some_and(Member::may_be_absent)
    };
    let [_, comma] = elements.array_windows().find(|[first, second]| {
        first.is(Struct)
            && second.kind == ElementKind::Literal(",")
            && first.children.iter().any(is_optional)
    })?;
    let problem =
        "this `,` would be read as the start of an optional entry of the `struct` before it";
    Some(format.error(MlirCode::AmbiguousFormat, &comma.range, problem))
}
