//! What a pattern can ask of one type or of two, and how each request narrows their candidates.

use super::type_set::{Candidates, TypeSet};
use super::universe::{Shape, Universe};

#[derive(Clone, Copy)]
pub(super) enum Demand<'s> {
    // Of one value.
    Is(&'s [Candidates]),
    IsKind(Kind),
    HasElement(&'s [Candidates]),
    WiderThan(&'s [Candidates]),
    /// An integer type that can hold this constant, which is tested once the type is known.
    Holds(i64),

    // Of a first value and a second.
    Same,
    /// Like `Same`, but the second value learns nothing from the first.
    Follows,
    Narrower,
    ElementOf,
    SubvectorOf,
    SameLanes,
    SameSize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Integer,
    Float,
    Vector,
}

impl Demand<'_> {
    pub(super) fn is_equality(self) -> bool {
        matches!(self, Demand::Same | Demand::Follows)
    }

    pub(super) fn is_about_one(self) -> bool {
        use Demand::*;
        matches!(self, Is(_) | IsKind(_) | HasElement(_) | WiderThan(_) | Holds(_))
    }
}

/// The candidates of a demand's two values in one mode. A demand on one value leaves the second.
pub(super) type Pair = (Candidates, Candidates);

/// An integer was to be compared in width with something else. Unlike other conflicts, this one
/// fails a build even in a single mode or an unused fragment.
pub(super) struct Incomparable;

impl Universe {
    #[inline]
    pub(super) fn narrow(
        &self,
        demand: Demand<'_>,
        mode: usize,
        (a, b): Pair,
    ) -> Result<Pair, Incomparable> {
        let or_legal = |candidates: Candidates| candidates.unwrap_or(self.legal);
        let (first, second) = match demand {
            Demand::Is(types) => return Ok((self.merge(a, types[mode]), b)),
            Demand::IsKind(kind) => return Ok((Some(or_legal(a) & self.of_kind(kind)), b)),
            Demand::Holds(_) => return Ok((Some(or_legal(a) & self.integers), b)),
            Demand::Follows => return Ok((self.merge(a, b), b)),
            Demand::Same => {
                let a = self.merge(a, b);
                return Ok((a, self.merge(b, a)));
            }
            Demand::HasElement(types) => {
                return Ok((Some(self.elements(or_legal(types[mode]), or_legal(a)).1), b));
            }
            Demand::WiderThan(types) => {
                let (narrow, wide) = self.by_width(or_legal(types[mode]), or_legal(a))?;
                return Ok((Some(if narrow.is_empty() { narrow } else { wide }), b));
            }
            Demand::Narrower => self.by_width(or_legal(a), or_legal(b))?,
            Demand::ElementOf => self.elements(or_legal(a), or_legal(b)),
            Demand::SubvectorOf => self.related(or_legal(a), or_legal(b), |part, whole| {
                (part.element, part.is_scalable) == (whole.element, whole.is_scalable)
                    && (1..whole.lanes).contains(&part.lanes)
            }),
            Demand::SameLanes => self.related(or_legal(a), or_legal(b), |a, b| {
                (a.lanes, a.is_scalable) == (b.lanes, b.is_scalable)
            }),
            // The width of a pointer is not known here.
            Demand::SameSize if (or_legal(a) | or_legal(b)).overlaps(self.any_wildcard) => {
                (or_legal(a), or_legal(b))
            }
            Demand::SameSize => self.related(or_legal(a), or_legal(b), |a, b| {
                (a.bits, a.is_scalable) == (b.bits, b.is_scalable)
            }),
        };
        Ok((Some(first), Some(second)))
    }

    /// As [`Universe::narrow`], but `None` if a value would have no type left.
    pub(super) fn satisfy(&self, demand: Demand<'_>, mode: usize, before: Pair) -> Option<Pair> {
        let after = self.narrow(demand, mode, before).ok()?;
        (![after.0, after.1].contains(&Some(TypeSet::EMPTY))).then_some(after)
    }

    pub(super) fn of_kind(&self, kind: Kind) -> TypeSet {
        match kind {
            Kind::Integer => self.integers,
            Kind::Float => self.floats,
            Kind::Vector => self.vectors,
        }
    }

    #[inline]
    fn merge(&self, a: Candidates, b: Candidates) -> Candidates {
        match (a, b) {
            (Some(a), Some(b)) => Some(self.common(a, b)),
            _ => a.or(b),
        }
    }

    /// The intersection, in which a pointer type on one side meets the types that it stands in for
    /// on the other. It gives way to a single one, and takes the place of several.
    #[inline]
    pub(super) fn common(&self, a: TypeSet, b: TypeSet) -> TypeSet {
        let mut common = a & b;
        if ((a | b) - common).overlaps(self.any_wildcard) {
            for &(wildcard, members) in &self.wildcards {
                let met = match (a.overlaps(wildcard), b.overlaps(wildcard)) {
                    (true, false) => (b - a) & members,
                    (false, true) => (a - b) & members,
                    _ => continue,
                };
                common = common | if met.len() > 1 { wildcard } else { met };
            }
        }
        common
    }

    /// The types of each side that have a partner on the other.
    fn related(
        &self,
        a: TypeSet,
        b: TypeSet,
        are_partners: impl Fn(&Shape, &Shape) -> bool,
    ) -> (TypeSet, TypeSet) {
        let partners = |a: usize, b: usize| are_partners(&self.shapes[a], &self.shapes[b]);
        let a = a.filter(|a| b.iter().any(|b| partners(a, b)));
        (a, b.filter(|b| a.iter().any(|a| partners(a, b))))
    }

    fn elements(&self, elements: TypeSet, vectors: TypeSet) -> (TypeSet, TypeSet) {
        let element = |vector: usize| self.shapes[vector].element;
        let vectors = (vectors & self.vectors).filter(|vector| elements.contains(element(vector)));
        (vectors.iter().map(element).collect(), vectors)
    }

    /// Scalars, fixed vectors and scalable vectors are each ranked among themselves, by element
    /// and then by size. Only the extremes of one side rule out types of the other.
    fn by_width(&self, narrow: TypeSet, wide: TypeSet) -> Result<(TypeSet, TypeSet), Incomparable> {
        if narrow.is_empty() || wide.is_empty() {
            return Ok((TypeSet::EMPTY, TypeSet::EMPTY));
        }
        let shared = |&kind: &TypeSet| narrow.overlaps(kind) && wide.overlaps(kind);
        let mut kind = [self.integers, self.floats].into_iter().find(shared).ok_or(Incomparable)?;
        if !shared(&(kind & self.vectors)) {
            kind = kind - self.vectors;
        }
        let (mut narrow, mut wide) = (narrow & kind, wide & kind);
        if (narrow | wide).overlaps(self.any_wildcard) {
            return Ok((narrow, wide));
        }

        let rank = |index: usize| {
            let shape = &self.shapes[index];
            (shape.is_scalable, self.shapes[shape.element].bits, shape.bits)
        };
        for group in [kind - self.vectors, kind & self.vectors] {
            if let Some(least) = (narrow & group).iter().map(rank).min() {
                wide =
                    wide - (wide & group).filter(|ty| rank(ty).0 == least.0 && rank(ty) <= least);
            }
            if let Some(most) = (wide & group).iter().map(rank).max() {
                narrow =
                    narrow - (narrow & group).filter(|ty| rank(ty).0 == most.0 && rank(ty) >= most);
            }
        }
        Ok((narrow, wide))
    }
}
