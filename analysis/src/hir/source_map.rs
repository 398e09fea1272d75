//! The positions that lowering keeps out of the statements.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use syntax::{TextRange, TextSize};

use super::{NodeId, Unit, UnitId};

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct SourceMap {
    /// In the order of the text.
    units: Vec<Entry>,
    indices: FxHashMap<UnitId, usize>,
    /// Of every unit's nodes.
    ranges: Vec<TextRange>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) unit: Arc<Unit>,
    pub(super) id: UnitId,
    /// Of its contents alone.
    pub(super) hash: u64,
    pub(super) statement: TextRange,
    nodes: Range<usize>,
}

impl SourceMap {
    pub(super) fn push(
        &mut self,
        unit: Arc<Unit>,
        (id, hash): (UnitId, u64),
        statement: TextRange,
        nodes: impl Iterator<Item = TextRange>,
    ) {
        let first = self.ranges.len();
        self.ranges.extend(nodes);
        self.indices.insert(id, self.units.len());
        self.units.push(Entry { unit, id, hash, statement, nodes: first..self.ranges.len() });
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.units.shrink_to_fit();
        self.ranges.shrink_to_fit();
    }

    pub(super) fn entries(&self) -> &[Entry] {
        &self.units
    }

    /// Of a statement's entry.
    pub(super) fn position_of(&self, statement: TextRange) -> usize {
        self.units.partition_point(|unit| unit.statement.start() < statement.start())
    }

    pub(super) fn ranges_of(&self, entry: &Entry) -> &[TextRange] {
        &self.ranges[entry.nodes.clone()]
    }

    /// Panics unless the unit was lowered together with this map.
    pub(crate) fn range(&self, unit: UnitId, node: NodeId) -> TextRange {
        self.ranges(unit)[node.0 as usize]
    }

    /// Indexed by [`NodeId`].
    pub(crate) fn ranges(&self, unit: UnitId) -> &[TextRange] {
        self.ranges_of(&self.units[self.indices[&unit]])
    }

    /// The statements that stand in no other, in order.
    pub(crate) fn outermost_statements(&self) -> Vec<TextRange> {
        let mut statements: Vec<_> = self.units.iter().map(|unit| unit.statement).collect();
        statements.dedup_by(|inner, outer| outer.contains_range(*inner));
        statements
    }

    /// The smallest node that holds the offset or ends at it.
    pub(crate) fn node_at(&self, offset: TextSize) -> Option<(UnitId, NodeId)> {
        let following = self.units.partition_point(|unit| unit.statement.start() <= offset);
        let unit = &self.units[following.checked_sub(1)?];
        let candidates = self.ranges_of(unit).iter().zip(0..);
        let (_, node) = candidates
            .filter(|(range, _)| !range.is_empty() && range.contains_inclusive(offset))
            .min_by_key(|(range, _)| range.len())?;
        Some((unit.id, NodeId(node)))
    }
}
