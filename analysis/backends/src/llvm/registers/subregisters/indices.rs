//! Sub-register indices: those that are defined, and those that nesting implies.

use records::{Field, Finding, Record, kind, wording};
use rustc_hash::FxHashMap;

use crate::llvm::Target;
use crate::llvm::registers::RegisterCode::*;
use crate::td;
use crate::td::SubRegIndex::{ComposedOf, CoveringSubRegIndices};

/// A lane mask has 64 bits, but the backend lets one index too many pass.
const MAX_LEAVES: usize = 65;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct IndexId(u32);

enum IndexOrigin<'w> {
    Defined(Record<'w>),
    /// The second index within the first.
    Implied(IndexId, IndexId),
}

struct IndexInfo<'w> {
    origin: IndexOrigin<'w>,
    /// The name of each index within this one.
    composites: FxHashMap<IndexId, IndexId>,
    /// The indices that together make up this one.
    pieces: Vec<IndexId>,
    selects_a_compound: bool,
}

#[derive(Default)]
pub(super) struct Indices<'w> {
    indices: Vec<IndexInfo<'w>>,
    ids: FxHashMap<Record<'w>, IndexId>,
}

impl<'w> Indices<'w> {
    pub(super) fn new(target: &Target<'w>, findings: &mut Vec<Finding>) -> Indices<'w> {
        let mut indices = Indices::default();
        for record in target.records.derived_from(td::SubRegIndex) {
            let id = indices.add(IndexOrigin::Defined(record));
            indices.ids.insert(record, id);
        }
        for record in target.records.error_free_members(td::SubRegIndex) {
            findings.extend(indices.read_composition(record));
            findings.extend(indices.read_pieces(record));
        }
        indices
    }

    pub(super) fn id(&self, record: Record<'w>) -> Option<IndexId> {
        self.ids.get(&record).copied()
    }

    /// Quoted: `` `lo` `` or `` `lo` of `upper` ``.
    pub(super) fn describe(&self, id: IndexId) -> String {
        match self.get(id).origin {
            IndexOrigin::Defined(record) => format!("`{record}`"),
            IndexOrigin::Implied(outer, inner) => {
                format!("{} of {}", self.describe(inner), self.describe(outer))
            }
        }
    }

    pub(super) fn composite(&self, outer: IndexId, inner: IndexId) -> Option<IndexId> {
        self.get(outer).composites.get(&inner).copied()
    }

    /// Creates an implied index if none is defined.
    pub(super) fn compose(&mut self, outer: IndexId, inner: IndexId) -> IndexId {
        self.composite(outer, inner).unwrap_or_else(|| {
            let implied = self.add(IndexOrigin::Implied(outer, inner));
            self.get_mut(outer).composites.insert(inner, implied);
            implied
        })
    }

    /// Records that it selects a register which has sub-registers of its own.
    pub(super) fn mark_compound(&mut self, id: IndexId) {
        self.get_mut(id).selects_a_compound = true;
    }

    pub(super) fn pieces(&self, id: IndexId) -> &[IndexId] {
        &self.get(id).pieces
    }

    /// The first pieces offered for an index count.
    pub(super) fn offer_pieces(&mut self, id: IndexId, pieces: impl FnOnce() -> Vec<IndexId>) {
        if self.get(id).pieces.is_empty() {
            self.get_mut(id).pieces = pieces();
        }
    }

    /// An index that is one of its own pieces, at any depth.
    pub(super) fn made_of_itself(&self) -> Option<Finding> {
        let mut visits = vec![Visit::Never; self.indices.len()];
        let cyclic = (0..self.indices.len() as u32)
            .find_map(|id| self.find_cycle(IndexId(id), &mut visits))?;
        let record = self.outermost(cyclic);
        let message = format!(
            "{} is made up of smaller indices that lead back to itself; \
             a register and its parts need different indices",
            self.describe(cyclic)
        );
        Some(Finding::new(InvalidIndexComposition, record.place(), message))
    }

    /// Each index with nothing inside it takes one bit of a lane mask.
    pub(super) fn too_many_lanes(&self, target: &Target<'w>) -> Option<Finding> {
        let is_leaf = |&id: &IndexId| {
            let index = self.get(id);
            index.composites.is_empty() && index.pieces.is_empty() && !index.selects_a_compound
        };
        let leaves: Vec<_> = (0..self.indices.len() as u32).map(IndexId).filter(is_leaf).collect();
        let newest =
            leaves.iter().map(|&id| self.outermost(id)).max_by_key(|&r| target.records.rank(r))?;
        (leaves.len() > MAX_LEAVES).then(|| {
            let message = format!(
                "with `{newest}` there are {} indices that have no smaller parts, \
                 but a lane mask has only 64 bits",
                leaves.len()
            );
            Finding::new(TooManyLanes, newest.place(), message)
        })
    }

    fn read_composition(&mut self, record: Record<'w>) -> Option<Finding> {
        let place = record.place().field(ComposedOf);
        let invalid = |message| Finding::new(InvalidIndexComposition, place, message);
        let listed = self.listed(record, ComposedOf).filter(|it| !it.is_empty())?;
        let [outer, inner] = listed[..] else {
            let given = wording::count(listed.len(), "index");
            return Some(invalid(format!(
                "`{record}` is composed of {given}; expected two, the outer and the inner"
            )));
        };
        let id = self.id(record)?;
        let first = *self.get_mut(outer).composites.entry(inner).or_insert(id);
        (first != id).then(|| {
            let [name, inner, outer] = [first, inner, outer].map(|id| self.describe(id));
            invalid(format!("`{record}` is {inner} of {outer}, which is called {name} already"))
                .with_note(self.outermost(first).place(), format!("{name} is defined here"))
        })
    }

    fn read_pieces(&mut self, record: Record<'w>) -> Option<Finding> {
        let pieces = self.listed(record, CoveringSubRegIndices)?;
        if pieces.len() != 1 {
            self.offer_pieces(self.id(record)?, || pieces);
            return None;
        }
        let message = format!("`{record}` is covered by a single index; expected two or more");
        let place = record.place().field(CoveringSubRegIndices);
        Some(Finding::new(InvalidIndexComposition, place, message))
    }

    fn listed(&self, record: Record<'w>, field: Field<kind::list>) -> Option<Vec<IndexId>> {
        record.get(field)?.iter().map(|index| self.id(index.as_record()?)).collect()
    }

    fn find_cycle(&self, id: IndexId, visits: &mut [Visit]) -> Option<IndexId> {
        match visits[id.0 as usize] {
            Visit::Done => None,
            Visit::Open => Some(id),
            Visit::Never => {
                visits[id.0 as usize] = Visit::Open;
                let cyclic =
                    self.get(id).pieces.iter().find_map(|&piece| self.find_cycle(piece, visits));
                visits[id.0 as usize] = Visit::Done;
                cyclic
            }
        }
    }

    /// The definition that stands for an index in a finding.
    pub(super) fn outermost(&self, id: IndexId) -> Record<'w> {
        match self.get(id).origin {
            IndexOrigin::Defined(record) => record,
            IndexOrigin::Implied(outer, _) => self.outermost(outer),
        }
    }

    fn add(&mut self, origin: IndexOrigin<'w>) -> IndexId {
        let (composites, pieces) = Default::default();
        self.indices.push(IndexInfo { origin, composites, pieces, selects_a_compound: false });
        IndexId(self.indices.len() as u32 - 1)
    }

    fn get(&self, id: IndexId) -> &IndexInfo<'w> {
        &self.indices[id.0 as usize]
    }

    fn get_mut(&mut self, id: IndexId) -> &mut IndexInfo<'w> {
        &mut self.indices[id.0 as usize]
    }
}

#[derive(Clone, Copy)]
enum Visit {
    Never,
    Open,
    Done,
}
