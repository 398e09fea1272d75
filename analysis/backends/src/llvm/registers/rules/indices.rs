//! Sub-register indices: those that are defined, and those that nesting implies.

use records::{Finding, Record, wording};
use rustc_hash::FxHashMap;

use crate::llvm::Target;
use crate::llvm::registers::RegisterCode;

/// A lane mask has 64 bits, but the backend notices only the second index too many.
const MAX_LEAVES: usize = 65;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct IndexId(u32);

enum Origin<'w> {
    Defined(Record<'w>),
    /// The second index within the first.
    Implied(IndexId, IndexId),
}

struct Index<'w> {
    origin: Origin<'w>,
    /// The name of each index within this one.
    composites: FxHashMap<IndexId, IndexId>,
    /// The indices that together make up this one.
    pieces: Vec<IndexId>,
    selects_a_compound: bool,
}

#[derive(Default)]
pub(super) struct Indices<'w> {
    indices: Vec<Index<'w>>,
    ids: FxHashMap<Record<'w>, IndexId>,
}

impl<'w> Indices<'w> {
    pub(super) fn new(cx: &Target<'w>, findings: &mut Vec<Finding>) -> Indices<'w> {
        let mut indices = Indices::default();
        for record in cx.records.derived_from("SubRegIndex") {
            let id = indices.add(Origin::Defined(record));
            indices.ids.insert(record, id);
        }
        for record in cx.records.error_free_members("SubRegIndex") {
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
            Origin::Defined(record) => format!("`{record}`"),
            Origin::Implied(outer, inner) => {
                format!("{} of {}", self.describe(inner), self.describe(outer))
            }
        }
    }

    pub(super) fn composite(&self, outer: IndexId, inner: IndexId) -> Option<IndexId> {
        self.get(outer).composites.get(&inner).copied()
    }

    /// Makes an index up if none is defined.
    pub(super) fn compose(&mut self, outer: IndexId, inner: IndexId) -> IndexId {
        self.composite(outer, inner).unwrap_or_else(|| {
            let implied = self.add(Origin::Implied(outer, inner));
            self.get_mut(outer).composites.insert(inner, implied);
            implied
        })
    }

    /// Notes that it selects a register which has sub-registers of its own.
    pub(super) fn mark_compound(&mut self, id: IndexId) {
        self.get_mut(id).selects_a_compound = true;
    }

    /// The first pieces offered for an index count.
    pub(super) fn offer_pieces(&mut self, id: IndexId, pieces: impl FnOnce() -> Vec<IndexId>) {
        if self.get(id).pieces.is_empty() {
            self.get_mut(id).pieces = pieces();
        }
    }

    /// An index among whose pieces, at any depth, it is itself.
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
        Some(Finding::new(RegisterCode::InvalidIndexComposition, record.place(), message))
    }

    /// Each index with nothing inside it takes one bit of a lane mask.
    pub(super) fn too_many_lanes(&self, cx: &Target<'w>) -> Option<Finding> {
        let is_leaf = |&id: &IndexId| {
            let index = self.get(id);
            index.composites.is_empty() && index.pieces.is_empty() && !index.selects_a_compound
        };
        let leaves: Vec<_> = (0..self.indices.len() as u32).map(IndexId).filter(is_leaf).collect();
        let newest =
            leaves.iter().map(|&id| self.outermost(id)).max_by_key(|&r| cx.records.rank(r))?;
        (leaves.len() > MAX_LEAVES).then(|| {
            let message = format!(
                "with `{newest}` there are {} indices that have no smaller parts, \
                 but a lane mask has only 64 bits",
                leaves.len()
            );
            Finding::new(RegisterCode::TooManyLanes, newest.place(), message)
        })
    }

    fn read_composition(&mut self, record: Record<'w>) -> Option<Finding> {
        let invalid = |message| {
            Finding::new(
                RegisterCode::InvalidIndexComposition,
                record.place().field("ComposedOf"),
                message,
            )
        };
        match self.listed(record, "ComposedOf")?[..] {
            [] => None,
            [outer, inner] => {
                let id = self.id(record)?;
                let first = *self.get_mut(outer).composites.entry(inner).or_insert(id);
                (first != id).then(|| {
                    let [first_name, inner, outer] =
                        [first, inner, outer].map(|id| self.describe(id));
                    invalid(format!(
                        "`{record}` is {inner} of {outer}, which is called {first_name} already"
                    ))
                    .with_note(
                        self.outermost(first).place(),
                        format!("{first_name} is defined here"),
                    )
                })
            }
            ref others => {
                let given = wording::count(others.len(), "index");
                Some(invalid(format!(
                    "`{record}` is composed of {given}; expected two, the outer and the inner"
                )))
            }
        }
    }

    fn read_pieces(&mut self, record: Record<'w>) -> Option<Finding> {
        let pieces = self.listed(record, "CoveringSubRegIndices")?;
        if pieces.len() != 1 {
            self.offer_pieces(self.id(record)?, || pieces);
            return None;
        }
        let message = format!("`{record}` is covered by a single index; expected two or more");
        let place = record.place().field("CoveringSubRegIndices");
        Some(Finding::new(RegisterCode::InvalidIndexComposition, place, message))
    }

    fn listed(&self, record: Record<'w>, field: &str) -> Option<Vec<IndexId>> {
        record.list(field)?.iter().map(|index| self.id(index.as_record()?)).collect()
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
    fn outermost(&self, id: IndexId) -> Record<'w> {
        match self.get(id).origin {
            Origin::Defined(record) => record,
            Origin::Implied(outer, _) => self.outermost(outer),
        }
    }

    fn add(&mut self, origin: Origin<'w>) -> IndexId {
        let composites = FxHashMap::default();
        self.indices.push(Index {
            origin,
            composites,
            pieces: Vec::new(),
            selects_a_compound: false,
        });
        IndexId(self.indices.len() as u32 - 1)
    }

    fn get(&self, id: IndexId) -> &Index<'w> {
        &self.indices[id.0 as usize]
    }

    fn get_mut(&mut self, id: IndexId) -> &mut Index<'w> {
        &mut self.indices[id.0 as usize]
    }
}

#[derive(Clone, Copy)]
enum Visit {
    Never,
    Open,
    Done,
}
