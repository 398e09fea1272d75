//! Classes, multiclasses and records, finished and in the making.

use super::{
    Cell, Classes, Id, Layout, LineageId, RecipeId, Site, Symbol, Ty, UnitKey, ValueId, id,
};
use crate::hir::NodeId;

id! {
    /// The same in every run for as long as the name, or the statement of a nameless record, stays.
    RecordId
}
id!(ClassId);
id!(BodyId);
id!(ClassDefinitionId);
id!(MulticlassId);
id!(ParentsId);
id!(AncestryId);
id!(VariableId);
id!(SiteId);
id!(AnonymousNumber);

/// A record that can still change.
#[derive(Clone)]
pub(crate) struct Draft {
    pub(crate) name: ValueId,
    pub(crate) is_anonymous: bool,
    pub(crate) health: Health,
    pub(crate) parents: ParentsId,
    pub(crate) layout: Layout,
    pub(crate) values: Vec<ValueId>,
    pub(crate) checks: Vec<Check>,
    pub(crate) lineage: LineageId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Health {
    Sound,
    /// An error touched one of its values.
    Broken,
    /// An error may have cost it parents or fields, so nothing is known to be missing from it.
    Incomplete,
}

/// An `assert`, or without a condition a `dump`.
#[derive(Clone, Copy)]
pub(crate) struct Check {
    pub(crate) site: Site,
    pub(crate) condition: Option<ValueId>,
    pub(crate) message: ValueId,
    /// The latest expansion of one that stands outside a record.
    pub(crate) call: Option<super::CallId>,
}

/// A finished record.
pub(crate) struct Body {
    pub(crate) is_anonymous: bool,
    pub(crate) health: Health,
    pub(crate) parents: ParentsId,
    pub(crate) layout: Layout,
    pub(crate) values: Box<[ValueId]>,
    pub(crate) lineage: LineageId,
    /// The statement that made it.
    pub(crate) unit: UnitKey,
}

#[derive(Clone, Copy)]
pub(crate) struct RecordIdentity {
    /// Absent for those that are called by a number, or have one in their name.
    pub(crate) name: Option<Symbol>,
    pub(crate) template: Option<Symbol>,
    pub(super) cells: Cell,
}

/// A record's facts have a cell each, so that naming it does not depend on its fields.
impl RecordIdentity {
    pub(super) const CELLS: usize = 3;

    /// The value that refers to it, which includes its type.
    pub(crate) fn reference(self) -> Cell {
        self.cells
    }

    pub(crate) fn body(self) -> Cell {
        self.cells.offset(1)
    }

    pub(crate) fn number(self) -> Cell {
        self.cells.offset(2)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ClassIdentity {
    pub(crate) name: Symbol,
    pub(crate) ty: Ty,
    pub(crate) definition: Cell,
    pub(crate) ancestry: Cell,
}

pub(crate) struct Class {
    pub(crate) signature: Signature,
    pub(crate) recipe: RecipeId,
    pub(crate) draft: Draft,
}

#[derive(Clone)]
pub(crate) struct Multiclass {
    pub(crate) signature: Signature,
    pub(crate) entries: Vec<Entry>,
    /// An error has cost it some entries.
    pub(crate) is_incomplete: bool,
}

#[derive(Clone)]
pub(crate) struct Signature {
    pub(crate) name: Symbol,
    pub(crate) site: Site,
    /// The qualified name of the implicit `NAME` argument.
    pub(crate) own_name: Symbol,
    pub(crate) parameters: Vec<Parameter>,
    /// A syntax error may have cost it some parameters.
    pub(crate) is_incomplete: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Parameter {
    pub(crate) name: Symbol,
    /// `Class:name` or `Multiclass::name`.
    pub(crate) qualified: Symbol,
    pub(crate) ty: Ty,
    pub(crate) node: NodeId,
    /// A default that is or holds `?` counts as none.
    pub(crate) default: Option<(ValueId, NodeId)>,
}

/// What a multiclass or a loop holds until its variables are bound.
#[derive(Clone)]
pub(crate) enum Entry {
    Record(Draft),
    Check(Check),
    Block(Block),
}

#[derive(Clone)]
pub(crate) struct Block {
    pub(crate) control: Control,
    /// The list or the condition.
    pub(crate) subject: ValueId,
    pub(crate) site: Site,
    pub(crate) entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
pub(crate) enum Control {
    Foreach(Symbol),
    /// Runs once if the condition comes out as this.
    Branch(bool),
}

/// A `defvar` or a `defset`, or a variable that stands for itself until it is bound.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Variable {
    pub(crate) value: ValueId,
    pub(crate) name: Site,
    pub(crate) written: Option<NodeId>,
}

/// A record's direct parents, in the order written.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Parents {
    pub(crate) classes: Classes,
    pub(crate) ty: Ty,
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
