//! How each record came about. Values are shared and carry no origin; provenance recovers it from
//! what is noted here.

use super::{Arena, ClassId, RecordId, Store, Symbol, Ty, UnitKey, ValueId, id};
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
    /// Copied out of a multiclass or a loop. `is_direct` if no loop lay between it and a `defm`.
    Expanded {
        inner: LineageId,
        call: CallId,
        is_direct: bool,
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

impl Store {
    /// A lineage and those before it, the latest first.
    pub(crate) fn stages(&self, lineage: LineageId) -> impl Iterator<Item = Lineage> {
        let lineages = &self.history.lineages;
        std::iter::successors(Some(lineages[lineage]), |&stage| match stage {
            Lineage::Expanded { inner, .. } | Lineage::Amended { inner, .. } => {
                Some(lineages[inner])
            }
            Lineage::Written(_) | Lineage::Instance { .. } => None,
        })
    }

    /// A round, and the rounds and the `defm` around it.
    pub(crate) fn call_chain(&self, call: CallId) -> impl Iterator<Item = CallId> {
        std::iter::successors(Some(call), |&call| self.history.calls[call].outer)
    }

    /// The name in the `def` that a record comes from, or the `Class<…>` that made it.
    pub(crate) fn written_site(&self, lineage: LineageId) -> Site {
        match self.history.lineages[lineage] {
            Lineage::Written(recipe) => self.history.recipes[recipe].site,
            Lineage::Instance { call, .. } => self.history.calls[call].site,
            Lineage::Expanded { inner, .. } | Lineage::Amended { inner, .. } => {
                self.written_site(inner)
            }
        }
    }

    /// The names of the `defm`s that a record came through, the outermost first.
    pub(crate) fn defm_sites(&self, lineage: LineageId) -> impl Iterator<Item = Site> {
        let calls = &self.history.calls;
        self.stages(lineage).filter_map(move |stage| {
            let Lineage::Expanded { call, .. } = stage else { return None };
            let outermost = &calls[self.call_chain(call).last()?];
            // The last binding of a multiclass is that of `NAME`.
            let name = outermost
                .bindings
                .last()
                .filter(|_| matches!(outermost.callee, Callee::Multiclass(_)));
            name.map(|name| name.written)
        })
    }

    /// The name in the statement that defined a record: its last `defm`, or else its `def`.
    pub(crate) fn outermost_site(&self, lineage: LineageId) -> Site {
        self.defm_sites(lineage).next().unwrap_or_else(|| self.written_site(lineage))
    }
}
