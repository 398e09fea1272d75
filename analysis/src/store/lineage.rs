//! How each record came about. Values are shared and carry no origin; provenance recovers it from
//! what is noted here.

use super::{Arena, ClassId, RecordId, Symbol, Ty, UnitKey, ValueId, id};
use crate::hir::{AssignmentMode, NodeId};

/// A piece of source text, named without an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Site {
    pub(crate) unit: UnitKey,
    pub(crate) node: NodeId,
}

impl Site {
    pub(crate) fn sibling(self, node: NodeId) -> Site {
        Site { node, ..self }
    }
}

id!(LineageId);
id!(RecipeId);
id!(CallId);
id!(AssignmentId);

#[derive(Default)]
pub(crate) struct History {
    pub(crate) lineages: Arena<LineageId, Lineage>,
    pub(crate) recipes: Arena<RecipeId, Recipe>,
    pub(crate) calls: Arena<CallId, Call>,
    pub(crate) assignments: Arena<AssignmentId, Assignment>,
}

/// The last thing that happened to a record or a class.
#[derive(Clone, Copy)]
pub(crate) enum Lineage {
    Written(RecipeId),
    /// `Class<…>` in a value, which became a record while `creator` was being worked on.
    Instance {
        call: CallId,
        creator: Option<Focus>,
    },
    /// Copied out of a multiclass or a loop.
    Expanded {
        inner: LineageId,
        call: CallId,
    },
    /// Given a `defm`'s trailing classes and enclosing lets.
    Amended {
        inner: LineageId,
        recipe: RecipeId,
    },
}

/// A record in the making, or one field of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Focus {
    pub(crate) lineage: LineageId,
    pub(crate) field: Option<Symbol>,
}

/// What a `class`, `def` or `defm` does to its record, in order.
pub(crate) struct Recipe {
    /// The name, or the keyword if there is none.
    pub(crate) site: Site,
    pub(crate) actions: Vec<Action>,
}

#[derive(Clone, Copy)]
pub(crate) enum Action {
    Inherit(CallId),
    Assign(AssignmentId),
}

/// A field's declaration or a `let`.
pub(crate) struct Assignment {
    pub(crate) field: Symbol,
    pub(crate) name: Site,
    pub(crate) value: Option<NodeId>,
    /// The lowest bit of the value goes to the first of these. Empty for the whole field.
    pub(crate) bits: Box<[u32]>,
    pub(crate) mode: AssignmentMode,
    pub(crate) declares: bool,
}

/// One use of a class or a multiclass, or one round of a loop.
pub(crate) struct Call {
    pub(crate) site: Site,
    pub(crate) callee: Callee,
    pub(crate) bindings: Box<[Binding]>,
    /// For a round: the round or `defm` that is being expanded around it.
    pub(crate) outer: Option<CallId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Callee {
    Class(ClassId, RecipeId),
    Multiclass(Symbol),
    Round(u32),
}

#[derive(Clone, Copy)]
pub(crate) struct Binding {
    pub(crate) name: Symbol,
    pub(crate) value: ValueId,
    /// The argument, the default, or a loop's list.
    pub(crate) written: Site,
    pub(crate) is_default: bool,
}

/// What a name in the source stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Referent {
    Record(RecordId),
    Class(ClassId),
    Multiclass(Symbol),
    /// A `defvar` with its value, or a template argument, loop variable, `defset` or type alias.
    Declaration {
        name: Site,
        value: Option<NodeId>,
    },
    /// A field of the record whose body holds the name.
    OwnField(RecipeId),
    FieldOfRecord(RecordId),
    FieldOfType(Ty),
}
