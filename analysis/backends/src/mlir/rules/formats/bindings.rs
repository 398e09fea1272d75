//! What a format parses: each thing once, and before any `ref` to it.

use std::ops::Range;

use records::Finding;
use rustc_hash::FxHashMap;

use super::{Format, Visit};
use crate::mlir::format::{Directive, Kind};
use crate::mlir::{MlirCode, Role};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Aspect {
    Value,
    Type,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Thing {
    /// A position among the members.
    One(usize, Aspect),
    /// As `operands` and `type(results)` bind.
    All(Role, Aspect),
    /// Some `One` with this role.
    Any(Role, Aspect),
    AttrDict,
    PropDict,
}

#[derive(Default)]
pub(super) struct Bindings(FxHashMap<Thing, Range<usize>>);

impl Bindings {
    pub(super) fn word(&self, thing: Thing) -> Option<&Range<usize>> {
        self.0.get(&thing)
    }

    pub(super) fn has(&self, thing: Thing) -> bool {
        self.0.contains_key(&thing)
    }

    pub(super) fn add(&mut self, format: &Format<'_>, visit: Visit<'_>) -> Option<Finding> {
        for thing in things(format, visit) {
            let fault = match visit.is_reference {
                true => self.unbound_reference(format, visit, thing),
                false => self.bound_twice(format, visit, thing),
            };
            if fault.is_some() {
                return fault;
            }
            let any = match thing {
                Thing::One(at, aspect) => Some(Thing::Any(format.members[at].role, aspect)),
                _ => None,
            };
            for thing in any.into_iter().chain([thing]) {
                self.0.entry(thing).or_insert_with(|| visit.element.word.clone());
            }
        }
        None
    }

    fn bound_twice(&self, format: &Format<'_>, visit: Visit<'_>, thing: Thing) -> Option<Finding> {
        let overlap = match thing {
            Thing::One(at, aspect) => Thing::All(format.members[at].role, aspect),
            Thing::All(role, aspect) => Thing::Any(role, aspect),
            _ => thing,
        };
        let first = self.word(thing).or_else(|| self.word(overlap))?;
        let what = describe(format, thing);
        let problem = match &format.text[first.clone()] {
            word if *word == format.text[visit.element.word.clone()] => {
                format!("{what} appears twice")
            }
            word => format!("{what} overlaps with the earlier `{word}`"),
        };
        let finding = format.fault(MlirCode::BoundTwice, &visit.element.word, problem);
        Some(finding.with_note(format.place().text(first.clone()), "the first is here"))
    }

    fn unbound_reference(
        &self,
        format: &Format<'_>,
        visit: Visit<'_>,
        thing: Thing,
    ) -> Option<Finding> {
        let is_implied = match thing {
            Thing::One(at, Aspect::Type) => {
                self.has(Thing::All(format.members[at].role, Aspect::Type))
            }
            Thing::One(at, Aspect::Value) => format.members[at].is_self_type(),
            _ => false,
        };
        (!is_implied && !self.has(thing)).then(|| {
            let problem = format!("`ref` needs {} to appear before it", describe(format, thing));
            format.fault(MlirCode::UnboundReference, &visit.element.word, problem)
        })
    }
}

fn things(format: &Format<'_>, visit: Visit<'_>) -> Vec<Thing> {
    let aspect = match visit.parent {
        Some(Directive::Type | Directive::FunctionalType) => Aspect::Type,
        _ => Aspect::Value,
    };
    let thing = match visit.element.kind {
        Kind::Variable(name) if let Some(at) = format.members.position(name) => {
            Thing::One(at, aspect)
        }
        Kind::Directive(Directive::AttrDict | Directive::AttrDictWithKeyword) => Thing::AttrDict,
        Kind::Directive(Directive::PropDict) => Thing::PropDict,
        Kind::Directive(Directive::Operands) => Thing::All(Role::Operand, aspect),
        Kind::Directive(Directive::Results) => Thing::All(Role::Result, aspect),
        Kind::Directive(Directive::Regions) => Thing::All(Role::Region, aspect),
        Kind::Directive(Directive::Successors) => Thing::All(Role::Successor, aspect),
        Kind::Directive(Directive::Params) => {
            let shown = (0..format.members.len()).filter(|&at| !format.members[at].is_self_type());
            return shown.map(|at| Thing::One(at, aspect)).collect();
        }
        _ => return Vec::new(),
    };
    vec![thing]
}

fn describe(format: &Format<'_>, thing: Thing) -> String {
    match thing {
        Thing::One(at, Aspect::Value) => format.members[at].to_string(),
        Thing::One(at, Aspect::Type) => format!("the type of {}", format.members[at]),
        Thing::All(role, Aspect::Type) => format!("the type of `{}s`", role.noun()),
        Thing::All(role, _) | Thing::Any(role, _) => format!("`{}s`", role.noun()),
        Thing::AttrDict => "the attribute dictionary".to_owned(),
        Thing::PropDict => "`prop-dict`".to_owned(),
    }
}
