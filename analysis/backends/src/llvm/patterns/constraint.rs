//! The constraints that a pattern puts on its types.

use records::RecordId;

use super::{Candidates, NodeId, NodeSite, TypeVar};

/// A constraint on particular type variables, with its origin.
#[derive(Clone, Copy)]
pub(super) struct TypeRule<'s> {
    pub(super) constraint: Constraint<'s>,
    pub(super) first: TypeVar,
    /// The first again, for a constraint on one value.
    pub(super) second: TypeVar,
    /// The node that imposes it.
    pub(super) node: NodeId,
    pub(super) reason: Reason,
    /// The arena's time when it was last applied. It has nothing to add until a value changes.
    pub(super) applied_at: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reason {
    /// The class or type of a leaf, or its being a constant.
    Leaf,
    Cast(NodeSite, RecordId),
    /// What was inferred for this node in its fragment.
    Fragment,
    /// An entry of the node's type profile.
    Profile(u32),
    /// An entry of an intrinsic's results and parameters.
    Intrinsic(u32),
    /// An entry of an instruction's `outs` and `ins`, and the record of it or of its part.
    Operand(u32, RecordId),
    ImplicitResult,
    InsertSubregister,
    /// Two nodes have one name.
    Name,
    /// The result replaces the source, or is what a `set` assigns.
    Root,
    /// One node is a copy of the other, made by inlining or binding.
    Copy,
}

#[derive(Clone, Copy)]
pub(super) enum Constraint<'s> {
    // On one value.
    Is(&'s [Candidates]),
    IsKind(TypeKind),
    HasElement(&'s [Candidates]),
    WiderThan(&'s [Candidates]),
    /// An integer type that can hold this constant, which is tested once the type is known.
    Holds(i64),

    // On a first value and a second.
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
pub(super) enum TypeKind {
    Integer,
    Float,
    Vector,
}

impl<'s> Constraint<'s> {
    pub(super) fn on(self, var: TypeVar, node: NodeId, reason: Reason) -> TypeRule<'s> {
        self.between([var, var], node, reason)
    }

    pub(super) fn between(self, vars: [TypeVar; 2], node: NodeId, reason: Reason) -> TypeRule<'s> {
        TypeRule { constraint: self, first: vars[0], second: vars[1], node, reason, applied_at: 0 }
    }

    pub(super) fn is_equality(self) -> bool {
        matches!(self, Constraint::Same | Constraint::Follows)
    }

    pub(super) fn is_unary(self) -> bool {
        use Constraint::*;
        matches!(self, Is(_) | IsKind(_) | HasElement(_) | WiderThan(_) | Holds(_))
    }
}
