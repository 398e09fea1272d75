//! The trees of one record, in flat arrays. Alternatives share the nodes that they have in common.

use std::ops::{Index, IndexMut, Range};

use records::RecordId;
use smallvec::SmallVec;

use super::{Candidates, DagField, NodeSite, TypeTable};

/// The limit on the nodes of one record, with all its alternatives expanded.
pub(super) const MAX_NODES: usize = 100_000;
pub(super) const MAX_DEPTH: usize = 500;

/// Few records have more.
const USUAL_NODES: usize = 48;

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
    /// For each variable, the time at which it last changed.
    changed_at: Vec<u32>,
    time: u32,
}

impl<'w> NodeArena<'w> {
    pub(super) fn new(modes: usize) -> NodeArena<'w> {
        NodeArena {
            entries: Vec::with_capacity(USUAL_NODES),
            children: Vec::with_capacity(USUAL_NODES),
            predicates: Vec::new(),
            types: Vec::with_capacity(USUAL_NODES * modes),
            modes,
            changed_at: Vec::with_capacity(USUAL_NODES),
            time: 1,
        }
    }

    pub(super) fn push(&mut self, node: Node<'w>, children: &[NodeId], results: usize) -> NodeId {
        let (first_child, first_var) = (self.children.len() as u32, self.var_count() as u32);
        self.children.extend_from_slice(children);
        self.types.resize(self.types.len() + results * self.modes, None);
        self.changed_at.resize(self.changed_at.len() + results, 0);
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
        self.changed_at.len()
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
        self.touch(var);
        &mut self.types[var.index() * self.modes..][..self.modes]
    }

    /// `update` says whether it has changed the types, and so does this.
    pub(super) fn update(
        &mut self,
        var: TypeVar,
        mode: usize,
        update: impl FnOnce(&mut Candidates) -> bool,
    ) -> bool {
        update(&mut self.types[var.index() * self.modes + mode]).then(|| self.touch(var)).is_some()
    }

    /// Narrows one value to the types of another, and says whether that changed it.
    pub(super) fn merge(
        &mut self,
        into: TypeVar,
        from: TypeVar,
        mode: usize,
        table: &TypeTable,
    ) -> bool {
        let slots = [into, from].map(|var| var.index() * self.modes + mode);
        let Ok([types, other]) = self.types.get_disjoint_mut(slots) else { return false };
        table.merge_into(types, other).then(|| self.touch(into)).is_some()
    }

    /// Starts at 1, and advances with each change of a type.
    pub(super) fn time(&self) -> u32 {
        self.time
    }

    pub(super) fn has_changed(&self, vars: [TypeVar; 2], since: u32) -> bool {
        vars.iter().any(|var| self.changed_at[var.index()] >= since)
    }

    fn touch(&mut self, var: TypeVar) {
        self.changed_at[var.index()] = self.time;
        self.time += 1;
    }

    pub(super) fn copy_types(&mut self, from: TypeVar, to: TypeVar) {
        self.touch(to);
        let start = from.index() * self.modes;
        self.types.copy_within(start..start + self.modes, to.index() * self.modes);
    }

    /// Several types are left in some mode.
    pub(super) fn is_ambiguous(&self, var: TypeVar) -> bool {
        self.types(var).iter().flatten().any(|set| set.has_several())
    }

    /// No type is left in any mode.
    pub(super) fn is_impossible(&self, var: TypeVar) -> bool {
        self.types(var).iter().all(|set| matches!(set, Some(set) if set.is_empty()))
    }

    /// Exactly one type is left in every mode.
    pub(super) fn is_resolved(&self, var: TypeVar) -> bool {
        self.types(var).iter().all(|set| matches!(set, Some(set) if set.only().is_some()))
    }

    /// A tree's nodes, each before its operands.
    pub(super) fn walk(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        Walk { arena: self, root: Some(root), siblings: 0..0, outer: SmallVec::new() }
    }

    pub(super) fn vars_under(&self, root: NodeId) -> impl Iterator<Item = TypeVar> {
        let (mut nodes, mut vars) = (self.walk(root), 0..0);
        std::iter::from_fn(move || {
            while vars.is_empty() {
                vars = self.entries[nodes.next()?.0 as usize].vars.clone();
            }
            vars.next().map(TypeVar)
        })
    }
}

struct Walk<'a, 'w> {
    arena: &'a NodeArena<'w>,
    root: Option<NodeId>,
    /// What is left of the current operands, and of those further out, in [`NodeArena::children`].
    siblings: Range<u32>,
    outer: SmallVec<[Range<u32>; 6]>,
}

impl Iterator for Walk<'_, '_> {
    type Item = NodeId;

    #[inline]
    fn next(&mut self) -> Option<NodeId> {
        let id = self.root.take().or_else(|| {
            if self.siblings.is_empty() {
                self.siblings = self.outer.pop()?;
            }
            Some(self.arena.children[self.siblings.next()? as usize])
        })?;
        let children = self.arena.entries[id.0 as usize].children.clone();
        if !children.is_empty() {
            let rest = std::mem::replace(&mut self.siblings, children);
            if !rest.is_empty() {
                self.outer.push(rest);
            }
        }
        Some(id)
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
