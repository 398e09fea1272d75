//! The positions that lowering keeps out of the statements.

use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashTable;
use syntax::{TextRange, TextSize};

use super::{Item, ItemId, NodeId};

#[derive(Debug, Default)]
pub struct SourceMap {
    /// In the order of the text.
    items: Vec<ItemEntry>,
    /// Into `items`, by the hash that an id is.
    indices: HashTable<u32>,
    /// The ranges of the nodes of all items.
    ranges: Vec<TextRange>,
    /// Of all statements at any depth, and of the members that declare a name, by their starts.
    pub(super) extents: Vec<TextRange>,
}

#[cfg(test)]
impl PartialEq for SourceMap {
    fn eq(&self, other: &SourceMap) -> bool {
        (&self.items, &self.ranges, &self.extents) == (&other.items, &other.ranges, &other.extents)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct ItemEntry {
    pub(super) item: Arc<Item>,
    pub(super) id: ItemId,
    /// A hash of the item's contents alone.
    pub(super) hash: u64,
    pub(super) statement: TextRange,
    nodes: Range<u32>,
}

impl SourceMap {
    pub(super) fn push(
        &mut self,
        item: Arc<Item>,
        (id, hash): (ItemId, u64),
        statement: TextRange,
        nodes: impl Iterator<Item = TextRange>,
    ) {
        let first = self.ranges.len() as u32;
        self.ranges.extend(nodes);
        self.items.push(ItemEntry {
            item,
            id,
            hash,
            statement,
            nodes: first..self.ranges.len() as u32,
        });
    }

    /// Takes over those in a statement that has moved to `start`.
    pub(super) fn reuse_extents(
        &mut self,
        earlier: &SourceMap,
        statement: TextRange,
        start: TextSize,
    ) {
        let first = earlier.extents.partition_point(|it| it.start() < statement.start());
        let inside = earlier.extents[first..].iter().take_while(|it| it.start() < statement.end());
        self.extents.extend(inside.map(|&it| it - statement.start() + start));
    }

    pub(super) fn finish(&mut self) {
        let hash = |&index: &u32| self.items[index as usize].id.0;
        self.indices.reserve(self.items.len(), hash);
        for index in 0..self.items.len() as u32 {
            self.indices.insert_unique(hash(&index), index, hash);
        }
        self.extents.shrink_to_fit();
        self.items.shrink_to_fit();
        self.ranges.shrink_to_fit();
    }

    pub(crate) fn map_ranges(&mut self, map: impl Fn(TextRange) -> TextRange) {
        let statements = self.items.iter_mut().map(|item| &mut item.statement);
        let all = statements.chain(&mut self.ranges).chain(&mut self.extents);
        all.for_each(|range| *range = map(*range));
    }

    pub(super) fn entries(&self) -> &[ItemEntry] {
        &self.items
    }

    /// The index of a statement's entry.
    pub(super) fn position_of(&self, statement: TextRange) -> usize {
        self.items.partition_point(|item| item.statement.start() < statement.start())
    }

    pub(super) fn ranges_of(&self, entry: &ItemEntry) -> &[TextRange] {
        &self.ranges[entry.nodes.start as usize..entry.nodes.end as usize]
    }

    pub(crate) fn items(&self) -> impl Iterator<Item = (ItemId, &Item)> {
        self.items.iter().map(|entry| (entry.id, &*entry.item))
    }

    pub(crate) fn has(&self, item: ItemId) -> bool {
        self.entry(item).is_some()
    }

    /// Panics unless the item was lowered together with this map.
    pub fn range(&self, item: ItemId, node: NodeId) -> TextRange {
        self.ranges(item)[node.0 as usize]
    }

    /// Indexed by [`NodeId`].
    pub fn ranges(&self, item: ItemId) -> &[TextRange] {
        self.ranges_of(self.entry(item).expect("the item is of this file"))
    }

    fn entry(&self, item: ItemId) -> Option<&ItemEntry> {
        let index = self.indices.find(item.0, |&index| self.items[index as usize].id == item)?;
        Some(&self.items[*index as usize])
    }

    /// The whole statement or member that declares the name in this range.
    pub fn declaration_of(&self, name: TextRange) -> TextRange {
        let following = self.extents.partition_point(|it| it.start() <= name.start());
        self.extents[..following].last().map_or(name, |it| it.cover(name))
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
