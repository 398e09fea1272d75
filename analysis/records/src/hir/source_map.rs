//! The positions that lowering keeps out of the statements.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use syntax::{TextRange, TextSize};

use super::{Item, ItemId, NodeId};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct SourceMap {
    /// In the order of the text.
    items: Vec<ItemEntry>,
    indices: FxHashMap<ItemId, usize>,
    /// The ranges of the nodes of all items.
    ranges: Vec<TextRange>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct ItemEntry {
    pub(super) item: Arc<Item>,
    pub(super) id: ItemId,
    /// A hash of the item's contents alone.
    pub(super) hash: u64,
    pub(super) statement: TextRange,
    nodes: Range<usize>,
}

impl SourceMap {
    pub(super) fn push(
        &mut self,
        item: Arc<Item>,
        (id, hash): (ItemId, u64),
        statement: TextRange,
        nodes: impl Iterator<Item = TextRange>,
    ) {
        let first = self.ranges.len();
        self.ranges.extend(nodes);
        self.indices.insert(id, self.items.len());
        self.items.push(ItemEntry { item, id, hash, statement, nodes: first..self.ranges.len() });
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.items.shrink_to_fit();
        self.ranges.shrink_to_fit();
    }

    pub(crate) fn map_ranges(&mut self, map: impl Fn(TextRange) -> TextRange) {
        let statements = self.items.iter_mut().map(|item| &mut item.statement);
        statements.chain(&mut self.ranges).for_each(|range| *range = map(*range));
    }

    pub(super) fn entries(&self) -> &[ItemEntry] {
        &self.items
    }

    /// The index of a statement's entry.
    pub(super) fn position_of(&self, statement: TextRange) -> usize {
        self.items.partition_point(|item| item.statement.start() < statement.start())
    }

    pub(super) fn ranges_of(&self, entry: &ItemEntry) -> &[TextRange] {
        &self.ranges[entry.nodes.clone()]
    }

    pub(crate) fn items(&self) -> impl Iterator<Item = (ItemId, &Item)> {
        self.items.iter().map(|entry| (entry.id, &*entry.item))
    }

    pub(crate) fn has(&self, item: ItemId) -> bool {
        self.indices.contains_key(&item)
    }

    /// Panics unless the item was lowered together with this map.
    pub fn range(&self, item: ItemId, node: NodeId) -> TextRange {
        self.ranges(item)[node.0 as usize]
    }

    /// Indexed by [`NodeId`].
    pub fn ranges(&self, item: ItemId) -> &[TextRange] {
        self.ranges_of(&self.items[self.indices[&item]])
    }

    /// The statements that no other encloses, in order.
    pub fn outermost_statements(&self) -> Vec<TextRange> {
        let mut statements: Vec<_> = self.items.iter().map(|item| item.statement).collect();
        statements.dedup_by(|inner, outer| outer.contains_range(*inner));
        statements
    }

    /// The innermost item that holds the offset.
    pub(crate) fn statement_around(&self, offset: TextSize) -> Option<TextRange> {
        let following = self.items.partition_point(|item| item.statement.start() <= offset);
        self.items[..following].iter().map(|item| item.statement).rfind(|it| it.contains(offset))
    }

    /// The smallest node that holds the offset or ends at it.
    pub fn node_at(&self, offset: TextSize) -> Option<(ItemId, NodeId)> {
        let following = self.items.partition_point(|item| item.statement.start() <= offset);
        let item = &self.items[following.checked_sub(1)?];
        let candidates = self.ranges_of(item).iter().zip(0..);
        let (_, node) = candidates
            .filter(|(range, _)| !range.is_empty() && range.contains_inclusive(offset))
            .min_by_key(|(range, _)| range.len())?;
        Some((item.id, NodeId(node)))
    }
}
