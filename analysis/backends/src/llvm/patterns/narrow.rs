//! How each constraint narrows the candidate types of its values, in one hardware mode.

use super::constraint::TypeKind;
use super::type_table::TypeInfo;
use super::{Candidates, Constraint, TypeRule, TypeSet, TypeTable};

/// The candidates of a constraint's two values. One on a single value leaves the second alone.
pub(super) type Pair = (Candidates, Candidates);

/// An integer was to be compared in width with something else. Unlike other conflicts, this one
/// fails a build even in a single mode or an unused fragment.
pub(super) struct Incomparable;

impl TypeTable {
    pub(super) fn narrow(
        &self,
        constraint: Constraint<'_>,
        mode: usize,
        (a, b): Pair,
    ) -> Result<Pair, Incomparable> {
        let or_legal = |candidates: Candidates| candidates.unwrap_or(self.legal);
        let (first, second) = match constraint {
            Constraint::Is(types) => return Ok((self.merge(a, types[mode]), b)),
            Constraint::IsKind(kind) => return Ok((Some(or_legal(a) & self.of_kind(kind)), b)),
            Constraint::Holds(_) => return Ok((Some(or_legal(a) & self.integers), b)),
            Constraint::Follows => return Ok((self.merge(a, b), b)),
            Constraint::Same => {
                let a = self.merge(a, b);
                return Ok((a, self.merge(b, a)));
            }
            Constraint::HasElement(types) => {
                return Ok((Some(self.elements(or_legal(types[mode]), or_legal(a)).1), b));
            }
            Constraint::WiderThan(types) => {
                let (narrow, wide) = self.by_width(or_legal(types[mode]), or_legal(a))?;
                return Ok((Some(if narrow.is_empty() { narrow } else { wide }), b));
            }
            Constraint::Narrower => self.by_width(or_legal(a), or_legal(b))?,
            Constraint::ElementOf => self.elements(or_legal(a), or_legal(b)),
            Constraint::SubvectorOf => self.related(or_legal(a), or_legal(b), |part, whole| {
                (part.element, part.is_scalable) == (whole.element, whole.is_scalable)
                    && (1..whole.lanes).contains(&part.lanes)
            }),
            Constraint::SameLanes => self.related(or_legal(a), or_legal(b), |a, b| {
                (a.lanes, a.is_scalable) == (b.lanes, b.is_scalable)
            }),
            // The width of a pointer is not known here.
            Constraint::SameSize if (or_legal(a) | or_legal(b)).overlaps(self.any_wildcard) => {
                (or_legal(a), or_legal(b))
            }
            Constraint::SameSize => self.related(or_legal(a), or_legal(b), |a, b| {
                (a.bits, a.is_scalable) == (b.bits, b.is_scalable)
            }),
        };
        Ok((Some(first), Some(second)))
    }

    /// Solves rules over `types`, one for each variable. Returns the first that leaves no type.
    pub(super) fn solve_in_mode<'r, 's>(
        &self,
        rules: &[&'r TypeRule<'s>],
        mode: usize,
        types: &mut [Candidates],
    ) -> Option<&'r TypeRule<'s>> {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &rule in rules {
                let (first, second) = (rule.first.index(), rule.second.index());
                let before = (types[first], types[second]);
                let Some(after) = self.satisfy(rule.constraint, mode, before) else {
                    return Some(rule);
                };
                (types[second], types[first]) = (after.1, after.0);
                changed |= (types[first], types[second]) != before;
            }
        }
        None
    }

    /// As [`TypeTable::narrow`], but `None` if a value would have no type left.
    pub(super) fn satisfy(
        &self,
        constraint: Constraint<'_>,
        mode: usize,
        before: Pair,
    ) -> Option<Pair> {
        let after = self.narrow(constraint, mode, before).ok()?;
        (![after.0, after.1].contains(&Some(TypeSet::EMPTY))).then_some(after)
    }

    pub(super) fn of_kind(&self, kind: TypeKind) -> TypeSet {
        match kind {
            TypeKind::Integer => self.integers,
            TypeKind::Float => self.floats,
            TypeKind::Vector => self.vectors,
        }
    }

    fn merge(&self, mut a: Candidates, b: Candidates) -> Candidates {
        self.merge_into(&mut a, &b);
        a
    }

    /// Returns whether that changed `a`.
    #[inline]
    pub(super) fn merge_into(&self, a: &mut Candidates, b: &Candidates) -> bool {
        match (a, b) {
            (_, None) => false,
            (a @ None, b) => {
                *a = *b;
                true
            }
            (Some(a), Some(b)) if a == b => false,
            (Some(a), Some(b)) => {
                let common = self.common(*a, *b);
                std::mem::replace(a, common) != common
            }
        }
    }

    /// The intersection, in which a pointer type matches the concrete types that it stands for.
    /// If one of them matches, the result has that type. If several do, it has the pointer type.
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
        are_partners: impl Fn(&TypeInfo, &TypeInfo) -> bool,
    ) -> (TypeSet, TypeSet) {
        let partners = |a: usize, b: usize| are_partners(&self.info[a], &self.info[b]);
        let a = a.filter(|a| b.iter().any(|b| partners(a, b)));
        (a, b.filter(|b| a.iter().any(|a| partners(a, b))))
    }

    fn elements(&self, elements: TypeSet, vectors: TypeSet) -> (TypeSet, TypeSet) {
        let element = |vector: usize| self.info[vector].element;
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
        // `llvm-tblgen` reads the width of a pointer out of bounds, so any verdict is possible.
        if (narrow | wide).overlaps(self.any_wildcard) {
            return Ok((narrow, wide));
        }

        let rank = |index: usize| {
            let info = &self.info[index];
            (info.is_scalable, self.info[info.element].bits, info.bits)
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
