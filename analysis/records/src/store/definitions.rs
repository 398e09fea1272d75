//! Classes, multiclasses and records, finished or under construction.

use super::{
    CallId, Cell, Classes, DerivationId, Id, ItemKey, Layout, RecipeId, Site, Symbol, Ty, ValueId,
    id,
};
use crate::hir::NodeId;

id! {
    /// Stable across runs, as long as the name, or an anonymous record's statement, is unchanged.
    pub RecordId
}
id!(pub ClassId, pub ParentsId, pub(crate) BodyId, pub(crate) AnonymousNumber);
id!(pub(crate) ClassDefinitionId, pub(crate) MulticlassId, pub(crate) AncestryId);
id!(pub(crate) VariableId, pub(crate) SiteId);

/// A record that can still change.
#[derive(Clone)]
pub struct Draft {
    pub name: ValueId,
    pub is_anonymous: bool,
    pub(crate) health: Health,
    pub parents: ParentsId,
    pub layout: Layout,
    pub values: Vec<ValueId>,
    pub(crate) checks: Vec<Check>,
    pub derivation: DerivationId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Health {
    ErrorFree,
    /// An error touched one of its values.
    Broken,
    /// An error may have dropped parents or fields, so nothing is known to be missing from it.
    Incomplete,
}

/// An `assert`, or without a condition a `dump`.
#[derive(Clone, Copy)]
pub struct Check {
    pub site: Site,
    pub(crate) condition: Option<ValueId>,
    pub message: ValueId,
    /// The latest expansion of one that stands outside a record.
    pub call: Option<CallId>,
}

/// A finished record.
#[derive(Clone)]
pub struct Body {
    pub is_anonymous: bool,
    pub(crate) health: Health,
    pub parents: ParentsId,
    pub layout: Layout,
    pub values: Box<[ValueId]>,
    pub derivation: DerivationId,
    /// The statement that made it.
    pub item: ItemKey,
}

#[derive(Clone, Copy)]
pub struct RecordIdentity {
    /// Absent for an anonymous record, and for one with an anonymous number in its name.
    pub name: Option<Symbol>,
    /// The name of the latter, with placeholders for the numbers.
    pub(crate) template: Option<Symbol>,
}

/// A record has three cells, so that a statement that only names it does not depend on its fields.
impl RecordId {
    /// The value that refers to it, which includes its type.
    pub(crate) fn reference(self) -> Cell {
        Cell::of_record(self, 0)
    }

    pub(crate) fn body(self) -> Cell {
        Cell::of_record(self, 1)
    }

    pub(crate) fn number(self) -> Cell {
        Cell::of_record(self, 2)
    }
}

#[derive(Clone, Copy)]
pub struct ClassIdentity {
    pub name: Symbol,
    pub ty: Ty,
    pub(crate) definition: Cell,
    pub(crate) ancestry: Cell,
}

pub struct Class {
    pub signature: Signature,
    pub recipe: RecipeId,
    pub draft: Draft,
}

#[derive(Clone)]
pub struct Multiclass {
    pub signature: Signature,
    pub entries: Vec<Entry>,
    /// An error has dropped some entries.
    pub is_incomplete: bool,
}

#[derive(Clone)]
pub struct Signature {
    pub name: Symbol,
    pub site: Site,
    /// The qualified name of the implicit `NAME` argument.
    pub(crate) own_name: Symbol,
    pub parameters: Vec<Parameter>,
    /// A syntax error may have dropped some parameters.
    pub is_incomplete: bool,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: Symbol,
    /// `Class:name` or `Multiclass::name`.
    pub qualified: Symbol,
    pub ty: Ty,
    pub node: NodeId,
    /// A default that is or holds `?` counts as none.
    pub default: Option<(ValueId, NodeId)>,
}

/// What a multiclass or a loop holds until its variables are bound.
#[derive(Clone)]
pub enum Entry {
    Record(Draft),
    Check(Check),
    Block(Block),
}

#[derive(Clone)]
pub struct Block {
    pub(crate) control: Control,
    /// The list or the condition.
    pub(crate) subject: ValueId,
    pub site: Site,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
pub enum Control {
    Foreach(Symbol),
    /// Runs once if the condition comes out as this.
    Branch(bool),
}

/// A `defvar` or a `defset`, or a variable that stands for itself until it is bound.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variable {
    pub value: ValueId,
    pub name: Site,
    pub written: Option<NodeId>,
}

/// A record's direct parents, in the order written.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Parents {
    pub classes: Classes,
    pub ty: Ty,
}

impl ParentsId {
    pub(crate) const NONE: ParentsId = ParentsId(0);
}

/// The classes that a class derives from at any depth, as a bit set.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Ancestry(Vec<u64>);

impl Ancestry {
    pub(crate) fn contains(&self, class: ClassId) -> bool {
        self.0.get(class.index() / 64).is_some_and(|word| word >> (class.index() % 64) & 1 == 1)
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    pub(crate) fn add(&mut self, parent: ClassId, inherited: &Ancestry) {
        let words = self.0.len().max(inherited.0.len()).max(parent.index() / 64 + 1);
        self.0.resize(words, 0);
        self.0.iter_mut().zip(&inherited.0).for_each(|(own, other)| *own |= other);
        self.0[parent.index() / 64] |= 1 << (parent.index() % 64);
    }
}
