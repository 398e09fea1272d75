//! The positions that lowering keeps out of the statements.

use rustc_hash::FxHashMap;
use syntax::{TextRange, TextSize};

use super::{NodeId, UnitId};

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct SourceMap {
    /// In the order of the text.
    units: Vec<UnitRanges>,
    indices: FxHashMap<UnitId, usize>,
}

#[derive(Debug, PartialEq, Eq)]
struct UnitRanges {
    id: UnitId,
    statement: TextRange,
    nodes: Box<[TextRange]>,
}

impl SourceMap {
    pub(super) fn push(&mut self, id: UnitId, statement: TextRange, nodes: Box<[TextRange]>) {
        self.indices.insert(id, self.units.len());
        self.units.push(UnitRanges { id, statement, nodes });
    }

    /// Panics unless the unit was lowered together with this map.
    pub(crate) fn range(&self, unit: UnitId, node: NodeId) -> TextRange {
        self.ranges(unit)[node.0 as usize]
    }

    /// Indexed by [`NodeId`].
    pub(crate) fn ranges(&self, unit: UnitId) -> &[TextRange] {
        &self.units[self.indices[&unit]].nodes
    }

    /// The smallest node that holds the offset or ends at it.
    pub(crate) fn node_at(&self, offset: TextSize) -> Option<(UnitId, NodeId)> {
        let following = self.units.partition_point(|unit| unit.statement.start() <= offset);
        let unit = &self.units[following.checked_sub(1)?];
        let candidates = unit.nodes.iter().zip(0..);
        let (_, node) = candidates
            .filter(|(range, _)| !range.is_empty() && range.contains_inclusive(offset))
            .min_by_key(|(range, _)| range.len())?;
        Some((unit.id, NodeId(node)))
    }
}
