//! What a format parses: each member, type and dictionary once, and before any `ref` to it.

use std::ops::Range;

use records::Finding;
use rustc_hash::FxHashMap;

use super::{Format, Occurrence};
use crate::mlir::format::{Directive, Kind};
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

    pub(super) fn add(
        &mut self,
        format: &Format<'_>,
        occurrence: Occurrence<'_>,
    ) -> Option<Finding> {
        let range = &occurrence.element.range;
        for bindable in bound_by(format, occurrence) {
            let what = || describe(format, bindable);
            if occurrence.is_reference && !self.can_refer_to(format, bindable) {
                let problem = format!("`ref` needs {} to appear before it", what());
                return Some(format.error(MlirCode::UnboundReference, range, problem));
            }
            if let Some(first) = self.overlap(format, bindable).filter(|_| !occurrence.is_reference)
            {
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
            if let Bindable::One(at, aspect) = bindable {
                self.0
                    .entry(Bindable::Any(format.members[at].kind, aspect))
                    .or_insert(range.clone());
            }
        }
        None
    }

    /// The earlier token that binds `thing`, or a part of it.
    fn overlap(&self, format: &Format<'_>, bindable: Bindable) -> Option<&Range<usize>> {
        self.range_of(bindable).or_else(|| match bindable {
            Bindable::One(at, aspect) => {
                self.range_of(Bindable::All(format.members[at].kind, aspect))
            }
            Bindable::All(kind, aspect) => self.range_of(Bindable::Any(kind, aspect)),
            _ => None,
        })
    }

    fn can_refer_to(&self, format: &Format<'_>, bindable: Bindable) -> bool {
        match bindable {
            Bindable::One(_, Aspect::Type) => self.overlap(format, bindable).is_some(),
            Bindable::One(at, Aspect::Value) if format.members[at].is_self_type() => true,
            _ => self.has(bindable),
        }
    }
}

fn bound_by(format: &Format<'_>, occurrence: Occurrence<'_>) -> Vec<Bindable> {
    let aspect = match occurrence.parent {
        Some(Directive::Type | Directive::FunctionalType) => Aspect::Type,
        _ => Aspect::Value,
    };
    let bindable = match occurrence.element.kind {
        Kind::Variable(name) if let Some(at) = format.members.position(name) => {
            Bindable::One(at, aspect)
        }
        Kind::Directive(Directive::AttrDict | Directive::AttrDictWithKeyword) => Bindable::AttrDict,
        Kind::Directive(Directive::PropDict) => Bindable::PropDict,
        Kind::Directive(Directive::Operands) => Bindable::All(MemberKind::Operand, aspect),
        Kind::Directive(Directive::Results) => Bindable::All(MemberKind::Result, aspect),
        Kind::Directive(Directive::Regions) => Bindable::All(MemberKind::Region, aspect),
        Kind::Directive(Directive::Successors) => Bindable::All(MemberKind::Successor, aspect),
        Kind::Directive(Directive::Params) => {
            let shown = (0..format.members.len()).filter(|&at| !format.members[at].is_self_type());
            return shown.map(|at| Bindable::One(at, aspect)).collect();
        }
        _ => return Vec::new(),
    };
    vec![bindable]
}

fn describe(format: &Format<'_>, bindable: Bindable) -> String {
    match bindable {
        Bindable::One(at, Aspect::Value) => format.members[at].to_string(),
        Bindable::One(at, Aspect::Type) => format!("the type of {}", format.members[at]),
        Bindable::All(kind, Aspect::Type) => format!("the type of `{}s`", kind.noun()),
        Bindable::All(kind, _) | Bindable::Any(kind, _) => format!("`{}s`", kind.noun()),
        Bindable::AttrDict => "the attribute dictionary".to_owned(),
        Bindable::PropDict => "`prop-dict`".to_owned(),
    }
}
