//! The trees of one record, in flat arrays. Alternatives share the nodes that they have in common.

use std::ops::{Index, IndexMut, Range};

use records::RecordId;
use smallvec::{SmallVec, smallvec};

use super::{Candidates, DagField, NodeSite, TypeSet};

/// The limit on the nodes of one record, with all its alternatives expanded.
pub(super) const MAX_NODES: usize = 100_000;
pub(super) const MAX_DEPTH: usize = 500;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct NodeId(u32);

/// The type of one result of a node, which inference solves for.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct TypeVar(u32);

impl TypeVar {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Head {
    Integer(i64),
    /// A name on its own.
    Unset,
    Leaf(RecordId),
    /// An operator, even one without operands.
    Apply(RecordId),
}

impl Head {
    pub(super) fn record(self) -> Option<RecordId> {
        match self {
            Head::Leaf(record) | Head::Apply(record) => Some(record),
            Head::Integer(_) | Head::Unset => None,
        }
    }
}

/// A node apart from its operands and types.
#[derive(Clone, Copy)]
pub(super) struct Node<'w> {
    pub(super) head: Head,
    pub(super) name: Option<&'w str>,
    pub(super) site: NodeSite,
    /// For a node from a fragment's body, the use of a fragment that brought it into this record.
    pub(super) via: Option<FragmentUse>,
    /// The `SDNodeXForm` of the fragment whose root this is.
    pub(super) transform: Option<RecordId>,
    pub(super) predicates: PredicateList,
}

/// A range of [`NodeArena::predicates`], which means nothing in another arena.
#[derive(Clone, Copy, Default)]
pub(super) struct PredicateList {
    start: u32,
    end: u32,
}

#[derive(Clone, Copy)]
pub(super) struct FragmentUse {
    pub(super) fragment: RecordId,
    pub(super) site: NodeSite,
    /// Whether the node is the root of the expansion.
    pub(super) is_root: bool,
}

impl<'w> Node<'w> {
    pub(super) fn new(head: Head, name: Option<&'w str>, site: NodeSite) -> Node<'w> {
        Node { head, name, site, via: None, transform: None, predicates: PredicateList::default() }
    }

    /// Where this record writes the node, or the fragment that expands to it.
    pub(super) fn written(&self) -> NodeSite {
        self.via.map_or(self.site, |via| via.site)
    }

    pub(super) fn is_implied(&self) -> bool {
        self.site.field == DagField::Implied
    }

    /// False for a node below the root of a fragment's expansion.
    pub(super) fn is_outermost(&self) -> bool {
        self.via.is_none_or(|via| via.is_root)
    }
}

/// Nodes with their `$name`s.
pub(super) type Named<'w> = SmallVec<[(&'w str, NodeId); 8]>;

pub(super) fn node_named(nodes: &[(&str, NodeId)], name: &str) -> Option<NodeId> {
    nodes.iter().find(|it| it.0 == name).map(|it| it.1)
}

#[derive(Clone)]
struct Entry<'w> {
    node: Node<'w>,
    children: Range<u32>,
    vars: Range<u32>,
}

#[derive(Clone)]
pub(super) struct NodeArena<'w> {
    entries: Vec<Entry<'w>>,
    children: Vec<NodeId>,
    predicates: Vec<RecordId>,
    /// `modes` entries for each variable.
    types: Vec<Candidates>,
    modes: usize,
}

impl<'w> NodeArena<'w> {
    pub(super) fn new(modes: usize) -> NodeArena<'w> {
        let (entries, children, predicates, types) = Default::default();
        NodeArena { entries, children, predicates, types, modes }
    }

    pub(super) fn push(&mut self, node: Node<'w>, children: &[NodeId], results: usize) -> NodeId {
        let (first_child, first_var) = (self.children.len() as u32, self.var_count() as u32);
        self.children.extend_from_slice(children);
        self.types.resize(self.types.len() + results * self.modes, None);
        self.entries.push(Entry {
            node,
            children: first_child..self.children.len() as u32,
            vars: first_var..first_var + results as u32,
        });
        NodeId(self.entries.len() as u32 - 1)
    }

    /// Grows with the memory in use.
    pub(super) fn size(&self) -> usize {
        self.entries.len().max(self.children.len()).max(self.predicates.len()).max(self.var_count())
    }

    pub(super) fn var_count(&self) -> usize {
        self.entries.last().map_or(0, |entry| entry.vars.end as usize)
    }

    /// Includes the nodes that inlining has replaced.
    pub(super) fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (0..self.entries.len() as u32).map(NodeId)
    }

    pub(super) fn children(&self, id: NodeId) -> &[NodeId] {
        let Range { start, end } = self.entries[id.0 as usize].children;
        &self.children[start as usize..end as usize]
    }

    pub(super) fn set_child(&mut self, id: NodeId, index: usize, child: NodeId) {
        self.children[self.entries[id.0 as usize].children.start as usize + index] = child;
    }

    /// The fragments whose predicates test a node, the innermost first.
    pub(super) fn predicates(&self, id: NodeId) -> &[RecordId] {
        let PredicateList { start, end } = self[id].predicates;
        &self.predicates[start as usize..end as usize]
    }

    pub(super) fn set_predicates(&mut self, id: NodeId, fragments: &[RecordId]) {
        let start = self.predicates.len() as u32;
        self.predicates.extend_from_slice(fragments);
        self[id].predicates = PredicateList { start, end: self.predicates.len() as u32 };
    }

    pub(super) fn vars(&self, id: NodeId) -> impl ExactSizeIterator<Item = TypeVar> + use<> {
        self.entries[id.0 as usize].vars.clone().map(TypeVar)
    }

    pub(super) fn owner(&self, var: TypeVar) -> NodeId {
        NodeId(self.entries.partition_point(|entry| entry.vars.end <= var.0) as u32)
    }

    pub(super) fn types(&self, var: TypeVar) -> &[Candidates] {
        &self.types[var.index() * self.modes..][..self.modes]
    }

    pub(super) fn types_mut(&mut self, var: TypeVar) -> &mut [Candidates] {
        &mut self.types[var.index() * self.modes..][..self.modes]
    }

    pub(super) fn copy_types(&mut self, from: TypeVar, to: TypeVar) {
        let start = from.index() * self.modes;
        self.types.copy_within(start..start + self.modes, to.index() * self.modes);
    }

    /// Several types are left in some mode.
    pub(super) fn is_ambiguous(&self, var: TypeVar) -> bool {
        self.types(var).iter().flatten().any(|set| set.len() > 1)
    }

    /// No type is left in any mode.
    pub(super) fn is_impossible(&self, var: TypeVar) -> bool {
        self.types(var).iter().all(|set| set.is_some_and(TypeSet::is_empty))
    }

    /// Exactly one type is left in every mode.
    pub(super) fn is_resolved(&self, var: TypeVar) -> bool {
        self.types(var).iter().all(|set| set.and_then(TypeSet::only).is_some())
    }

    /// A tree's nodes, each before its operands.
    pub(super) fn walk(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        let mut pending: SmallVec<[NodeId; 32]> = smallvec![root];
        std::iter::from_fn(move || {
            let id = pending.pop()?;
            pending.extend(self.children(id).iter().rev().copied());
            Some(id)
        })
    }

    pub(super) fn vars_under(&self, root: NodeId) -> impl Iterator<Item = TypeVar> {
        self.walk(root).flat_map(|id| self.vars(id))
    }
}

impl<'w> Index<NodeId> for NodeArena<'w> {
    type Output = Node<'w>;

    fn index(&self, id: NodeId) -> &Node<'w> {
        &self.entries[id.0 as usize].node
    }
}

impl<'w> IndexMut<NodeId> for NodeArena<'w> {
    fn index_mut(&mut self, id: NodeId) -> &mut Node<'w> {
        &mut self.entries[id.0 as usize].node
    }
}
