//! What a format parses: each member, type and dictionary once, and before any `ref` to it.

use std::ops::Range;

use records::Finding;
use rustc_hash::FxHashMap;

use self::Bindable::*;
use super::{ElementUse, Format};
use crate::mlir::format::{Directive, ElementKind};
use crate::mlir::{MemberKind, MlirCode};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Aspect {
    Value,
    Type,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Bindable {
    /// The member at this position.
    One(usize, Aspect),
    /// All members of a kind, as `operands` and `type(results)` bind them.
    All(MemberKind, Aspect),
    /// At least one member of a kind, bound by its name.
    Any(MemberKind, Aspect),
    AttrDict,
    PropDict,
}

/// The token that first binds each.
#[derive(Default)]
pub(super) struct Bindings(FxHashMap<Bindable, Range<usize>>);

impl Bindings {
    pub(super) fn range_of(&self, bindable: Bindable) -> Option<&Range<usize>> {
        self.0.get(&bindable)
    }

    pub(super) fn has(&self, bindable: Bindable) -> bool {
        self.0.contains_key(&bindable)
    }

    pub(super) fn add(&mut self, format: &Format<'_>, usage: ElementUse<'_>) -> Option<Finding> {
        let range = &usage.element.range;
        for bindable in bound_by(format, usage) {
            let what = || describe(format, bindable);
            if usage.is_reference {
                if self.can_refer_to(format, bindable) {
                    continue;
                }
                let problem = format!("`ref` needs {} to appear before it", what());
                return Some(format.error(MlirCode::UnboundReference, range, problem));
            }
            if let Some(first) = self.overlap(format, bindable) {
                let (what, earlier) = (what(), &format.text[first.clone()]);
                let problem = match *earlier == format.text[range.clone()] {
                    true => format!("{what} appears twice"),
                    false => format!("{what} overlaps with the earlier `{earlier}`"),
                };
                let finding = format.error(MlirCode::BoundTwice, range, problem);
                let first = format.place().text(first.clone());
                return Some(finding.with_note(first, "the first is here"));
            }
            self.0.entry(bindable).or_insert(range.clone());
            if let One(at, aspect) = bindable {
                self.0.entry(Any(format.members[at].kind, aspect)).or_insert(range.clone());
            }
        }
        None
    }

    /// The earlier token that binds it, or a part of it.
    fn overlap(&self, format: &Format<'_>, bindable: Bindable) -> Option<&Range<usize>> {
        self.range_of(bindable).or_else(|| match bindable {
            One(at, aspect) => self.range_of(All(format.members[at].kind, aspect)),
            All(kind, aspect) => self.range_of(Any(kind, aspect)),
            _ => None,
        })
    }

    fn can_refer_to(&self, format: &Format<'_>, bindable: Bindable) -> bool {
        match bindable {
            One(_, Aspect::Type) => self.overlap(format, bindable).is_some(),
            One(at, Aspect::Value) if format.members[at].is_self_type() => true,
            _ => self.has(bindable),
        }
    }
}

fn bound_by(format: &Format<'_>, usage: ElementUse<'_>) -> Vec<Bindable> {
    let aspect = match usage.parent {
        Some(Directive::Type | Directive::FunctionalType) => Aspect::Type,
        _ => Aspect::Value,
    };
    let bindable = match usage.element.kind {
        ElementKind::Variable(name) if let Some(at) = format.members.position(name) => {
            One(at, aspect)
        }
        ElementKind::Directive(Directive::AttrDict | Directive::AttrDictWithKeyword) => AttrDict,
        ElementKind::Directive(Directive::PropDict) => PropDict,
        ElementKind::Directive(Directive::Operands) => All(MemberKind::Operand, aspect),
        ElementKind::Directive(Directive::Results) => All(MemberKind::OpResult, aspect),
        ElementKind::Directive(Directive::Regions) => All(MemberKind::Region, aspect),
        ElementKind::Directive(Directive::Successors) => All(MemberKind::Successor, aspect),
        ElementKind::Directive(Directive::Params) => {
            let shown = (0..format.members.len()).filter(|&at| !format.members[at].is_self_type());
            return shown.map(|at| One(at, aspect)).collect();
        }
        _ => return Vec::new(),
    };
    vec![bindable]
}

fn describe(format: &Format<'_>, bindable: Bindable) -> String {
    match bindable {
        One(at, Aspect::Value) => format.members[at].to_string(),
        One(at, Aspect::Type) => format!("the type of {}", format.members[at]),
        All(kind, Aspect::Type) => format!("the type of `{}s`", kind.noun()),
        All(kind, _) | Any(kind, _) => format!("`{}s`", kind.noun()),
        AttrDict => "the attribute dictionary".to_owned(),
        PropDict => "`prop-dict`".to_owned(),
    }
}
