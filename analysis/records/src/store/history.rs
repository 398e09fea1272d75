//! How each record came about. Values are shared and carry no origin; provenance recovers it from
//! what is noted here.

use smallvec::SmallVec;

use super::{ChunkedArena, Class, ClassId, ItemKey, RecordId, Store, Symbol, Ty, ValueId, id};
use crate::hir::{AssignmentMode, NodeId};

/// A piece of source text, named without an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site {
    pub item: ItemKey,
    pub node: NodeId,
}

impl Site {
    pub fn sibling(self, node: NodeId) -> Site {
        Site { node, ..self }
    }
}

id!(pub DerivationId, pub RecipeId, pub CallId, pub AssignmentId);

#[derive(Clone, Default)]
pub struct History {
    pub derivations: ChunkedArena<DerivationId, Derivation>,
    pub recipes: ChunkedArena<RecipeId, Recipe>,
    pub calls: ChunkedArena<CallId, Call>,
    pub assignments: ChunkedArena<AssignmentId, Assignment>,
}

impl History {
    /// Notes a use of a class or a multiclass.
    pub(crate) fn call(&mut self, site: Site, callee: Callee, bindings: Box<[Binding]>) -> CallId {
        self.calls.push(Call { site, callee, bindings, outer: None })
    }

    pub(crate) fn iteration(&mut self, nth: u32, bound: Binding, outer: Option<CallId>) -> CallId {
        let (site, bindings) = (bound.written, Box::new([bound]));
        self.calls.push(Call { site, callee: Callee::Iteration(nth), bindings, outer })
    }
}

/// The last thing that happened to a record or a class.
#[derive(Clone, Copy)]
pub enum Derivation {
    /// Written as a `class` or a `def`.
    Written(RecipeId),
    /// `Class<…>` in a value, which became a record while `creator` was being evaluated.
    Instance { call: CallId, creator: Option<Focus> },
    /// Copied out of a multiclass or a loop. `is_direct` if no loop lay between it and a `defm`.
    Expanded { inner: DerivationId, call: CallId, is_direct: bool },
    /// Given a `defm`'s trailing classes and enclosing lets.
    Amended { inner: DerivationId, recipe: RecipeId },
}

impl Derivation {
    /// That of the `class`, `def` or `defm`, if this stage is one.
    pub(crate) fn recipe(self) -> Option<RecipeId> {
        match self {
            Derivation::Written(recipe) | Derivation::Amended { recipe, .. } => Some(recipe),
            Derivation::Instance { .. } | Derivation::Expanded { .. } => None,
        }
    }
}

/// A record under construction, or one field of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Focus {
    pub derivation: DerivationId,
    pub field: Option<Symbol>,
}

/// What a `class`, `def` or `defm` does to its record, in order.
#[derive(Clone)]
pub struct Recipe {
    /// The name, or the keyword if there is none.
    pub site: Site,
    pub actions: SmallVec<[Action; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Action {
    Inherit(CallId),
    Assign(AssignmentId),
}

/// A field's declaration or a `let`.
#[derive(Clone)]
pub struct Assignment {
    pub field: Symbol,
    pub name: Site,
    pub value: Option<NodeId>,
    /// The lowest bit of the value goes to the first of these. Empty for the whole field.
    pub bits: Box<[u32]>,
    pub mode: AssignmentMode,
    pub declares: bool,
    /// False for a `let … in`.
    pub(crate) is_in_body: bool,
}

impl Assignment {
    /// Whether it leaves nothing of what the field held.
    pub(crate) fn replaces_all(&self) -> bool {
        self.bits.is_empty() && self.mode == AssignmentMode::Replace
    }

    pub(crate) fn value_site(&self) -> Option<Site> {
        self.value.map(|node| self.name.sibling(node))
    }
}

/// One use of a class or a multiclass, or one iteration of a loop.
#[derive(Clone)]
pub struct Call {
    pub site: Site,
    pub callee: Callee,
    pub bindings: Box<[Binding]>,
    /// For an iteration: the iteration or `defm` that is being expanded around it.
    outer: Option<CallId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Callee {
    Class(ClassId, RecipeId),
    Multiclass(Symbol),
    Iteration(u32),
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub name: Symbol,
    pub value: ValueId,
    /// The argument, the default, or a loop's list.
    pub written: Site,
    pub is_default: bool,
}

impl Binding {
    pub(crate) fn given(name: Symbol, value: ValueId, written: Site) -> Binding {
        Binding { name, value, written, is_default: false }
    }
}

/// What a name in the source stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Referent {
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

impl Referent {
    pub(crate) fn declared_at(name: Site) -> Referent {
        Referent::Declaration { name, value: None }
    }
}

impl Store {
    /// The steps that made a record, the latest first.
    pub fn stages(&self, derivation: DerivationId) -> impl Iterator<Item = Derivation> {
        let derivations = &self.history.derivations;
        std::iter::successors(Some(derivations[derivation]), |&stage| match stage {
            Derivation::Expanded { inner, .. } | Derivation::Amended { inner, .. } => {
                Some(derivations[inner])
            }
            Derivation::Written(_) | Derivation::Instance { .. } => None,
        })
    }

    /// The name of the parent, or of the field.
    pub(crate) fn action_site(&self, action: Action) -> Site {
        match action {
            Action::Inherit(call) => self.history.calls[call].site,
            Action::Assign(assignment) => self.history.assignments[assignment].name,
        }
    }

    /// The class that a call uses, unless that was only a forward declaration then.
    pub(crate) fn called_class(&self, call: CallId) -> Option<&Class> {
        let Callee::Class(class, recipe) = self.history.calls[call].callee else { return None };
        self.class(class).filter(|class| class.recipe == recipe)
    }

    /// An iteration, and the iterations and the `defm` around it.
    pub fn call_chain(&self, call: CallId) -> impl Iterator<Item = CallId> {
        std::iter::successors(Some(call), |&call| self.history.calls[call].outer)
    }

    /// The name in the `def` that a record comes from, or the `Class<…>` that made it.
    pub fn written_site(&self, derivation: DerivationId) -> Site {
        match self.history.derivations[derivation] {
            Derivation::Written(recipe) => self.history.recipes[recipe].site,
            Derivation::Instance { call, .. } => self.history.calls[call].site,
            Derivation::Expanded { inner, .. } | Derivation::Amended { inner, .. } => {
                self.written_site(inner)
            }
        }
    }

    /// The names of the `defm`s that a record came through, the outermost first.
    pub fn defm_sites(&self, derivation: DerivationId) -> impl Iterator<Item = Site> {
        let calls = &self.history.calls;
        self.stages(derivation).filter_map(move |stage| {
            let Derivation::Expanded { call, .. } = stage else { return None };
            let outermost = &calls[self.call_chain(call).last()?];
            let Callee::Multiclass(_) = outermost.callee else { return None };
            // The last binding of a multiclass is that of `NAME`.
            Some(outermost.bindings.last()?.written)
        })
    }

    /// The name in the statement that defined a record: its last `defm`, or else its `def`.
    pub fn outermost_site(&self, derivation: DerivationId) -> Site {
        self.defm_sites(derivation).next().unwrap_or_else(|| self.written_site(derivation))
    }
}
