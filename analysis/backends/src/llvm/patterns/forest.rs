//! The trees of one record, in flat arrays. Alternatives share the nodes that they have in common.

use std::ops::{Index, IndexMut, Range};

use records::RecordId;

use super::spot::Spot;
use super::type_set::{Candidates, TypeSet};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct NodeId(u32);

/// One result of a node: the variable that inference solves for.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Slot(u32);

impl Slot {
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
    pub(super) spot: Spot,
    /// For a node from a fragment's body, the use of a fragment that brought it into this record.
    pub(super) via: Option<Use>,
    /// The `SDNodeXForm` of the fragment whose root this is.
    pub(super) transform: Option<RecordId>,
    /// A fragment whose predicate tests this node.
    pub(super) predicate: Option<RecordId>,
}

#[derive(Clone, Copy)]
pub(super) struct Use {
    pub(super) fragment: RecordId,
    pub(super) spot: Spot,
    /// The node is the value of the whole use.
    pub(super) is_root: bool,
}

impl<'w> Node<'w> {
    pub(super) fn new(head: Head, name: Option<&'w str>, spot: Spot) -> Node<'w> {
        Node { head, name, spot, via: None, transform: None, predicate: None }
    }

    /// What the author of this record wrote to get the node.
    pub(super) fn written(&self) -> Spot {
        self.via.map_or(self.spot, |via| via.spot)
    }
}

#[derive(Clone)]
struct Entry<'w> {
    node: Node<'w>,
    children: Range<u32>,
    slots: Range<u32>,
}

#[derive(Clone)]
pub(super) struct Forest<'w> {
    entries: Vec<Entry<'w>>,
    children: Vec<NodeId>,
    /// `modes` entries for each slot.
    types: Vec<Candidates>,
    modes: usize,
}

impl<'w> Forest<'w> {
    pub(super) fn new(modes: usize) -> Forest<'w> {
        Forest { entries: Vec::new(), children: Vec::new(), types: Vec::new(), modes }
    }

    pub(super) fn push(&mut self, node: Node<'w>, children: &[NodeId], results: usize) -> NodeId {
        let (first_child, first_slot) = (self.children.len() as u32, self.slot_count() as u32);
        self.children.extend_from_slice(children);
        self.types.resize(self.types.len() + results * self.modes, None);
        self.entries.push(Entry {
            node,
            children: first_child..self.children.len() as u32,
            slots: first_slot..first_slot + results as u32,
        });
        NodeId(self.entries.len() as u32 - 1)
    }

    /// Grows with the memory in use.
    pub(super) fn size(&self) -> usize {
        self.entries.len().max(self.children.len()).max(self.slot_count())
    }

    pub(super) fn slot_count(&self) -> usize {
        self.entries.last().map_or(0, |entry| entry.slots.end as usize)
    }

    /// Also those that inlining has left behind.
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

    pub(super) fn slots(&self, id: NodeId) -> impl ExactSizeIterator<Item = Slot> + use<> {
        self.entries[id.0 as usize].slots.clone().map(Slot)
    }

    pub(super) fn owner(&self, slot: Slot) -> NodeId {
        NodeId(self.entries.partition_point(|entry| entry.slots.end <= slot.0) as u32)
    }

    pub(super) fn types(&self, slot: Slot) -> &[Candidates] {
        &self.types[slot.index() * self.modes..][..self.modes]
    }

    pub(super) fn types_mut(&mut self, slot: Slot) -> &mut [Candidates] {
        &mut self.types[slot.index() * self.modes..][..self.modes]
    }

    pub(super) fn copy_types(&mut self, from: Slot, to: Slot) {
        let start = from.index() * self.modes;
        self.types.copy_within(start..start + self.modes, to.index() * self.modes);
    }

    /// Several types are left in some mode.
    pub(super) fn is_open(&self, slot: Slot) -> bool {
        self.types(slot).iter().flatten().any(|set| set.len() > 1)
    }

    /// No type is left in any mode.
    pub(super) fn is_impossible(&self, slot: Slot) -> bool {
        self.types(slot).iter().all(|set| set.is_some_and(TypeSet::is_empty))
    }

    /// Exactly one type is left in every mode.
    pub(super) fn is_settled(&self, slot: Slot) -> bool {
        self.types(slot).iter().all(|set| set.and_then(TypeSet::only).is_some())
    }

    /// A tree's nodes, each before its operands.
    pub(super) fn walk(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        let mut pending: smallvec::SmallVec<[NodeId; 32]> = smallvec::smallvec![root];
        std::iter::from_fn(move || {
            let id = pending.pop()?;
            pending.extend(self.children(id).iter().rev().copied());
            Some(id)
        })
    }

    pub(super) fn slots_under(&self, root: NodeId) -> impl Iterator<Item = Slot> {
        self.walk(root).flat_map(|id| self.slots(id))
    }
}

impl<'w> Index<NodeId> for Forest<'w> {
    type Output = Node<'w>;

    fn index(&self, id: NodeId) -> &Node<'w> {
        &self.entries[id.0 as usize].node
    }
}

impl<'w> IndexMut<NodeId> for Forest<'w> {
    fn index_mut(&mut self, id: NodeId) -> &mut Node<'w> {
        &mut self.entries[id.0 as usize].node
    }
}
