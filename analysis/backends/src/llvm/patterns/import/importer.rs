//! The state of the walk over one form.

use records::{Record, RecordId};
use smallvec::SmallVec;

use super::failure::Failure;
use super::obstacle::{Obstacle, ObstacleKind};
use crate::llvm::gisel::Equivalents;
use crate::llvm::patterns::arena::Named;
use crate::llvm::patterns::{Form, Inference, NodeId, TypeSet};
use crate::release::Difference;

/// Of a source's commutative nodes, no more than this many are tried both ways.
const MAX_SWAPS: usize = 6;

pub(super) enum Outcome {
    Imported,
    /// All but the last are missing mappings.
    Skipped(Vec<Obstacle>),
    Failed(Failure),
    /// It depends on something with an error.
    Unknown,
}

/// Why a walk ends early.
pub(super) enum Stop {
    Skip(Obstacle),
    Fail(Failure),
    Unknown,
}

pub(super) type Step<T = ()> = Result<T, Stop>;

pub(super) struct Importer<'i, 's, 'w> {
    pub(super) inference: &'i Inference<'s, 'w>,
    pub(super) form: Form,
    /// With `None`, everything is taken to be mapped, and every type and class to fit.
    pub(super) equivalents: Option<&'i Equivalents>,
    /// The commutative nodes whose operands are matched the other way round.
    pub(super) swapped: SmallVec<[NodeId; MAX_SWAPS]>,
    /// The names of matched operands.
    pub(super) operands: Named<'w>,
    /// The names of matched instructions. An empty one stands for any without a name.
    pub(super) instructions: Named<'w>,
    /// The names of the parts of each `ComplexPattern` that heads a dag, with that dag.
    pub(super) parts: Named<'w>,
    missing: Vec<Obstacle>,
    /// It strikes only when the table is written, so a later obstacle still averts it.
    pending_failure: Option<Failure>,
}

impl<'i, 's, 'w> Importer<'i, 's, 'w> {
    /// The outcome for the form as it is written, and for each commuted variant that may differ.
    pub(super) fn run(
        inference: &'i Inference<'s, 'w>,
        form: Form,
        equivalents: Option<&'i Equivalents>,
    ) -> impl Iterator<Item = Outcome> {
        let swappable = inference.swaps_that_matter(form.source);
        (0..1_usize << swappable.len()).map(move |variant| {
            let mut importer = Importer::new(inference, form, equivalents);
            let chosen = swappable.iter().enumerate().filter(|(bit, _)| variant >> bit & 1 != 0);
            importer.swapped = chosen.map(|(_, &id)| id).collect();
            let end = importer.match_root().and_then(|()| importer.render_root());
            importer.outcome(end)
        })
    }

    fn new(
        inference: &'i Inference<'s, 'w>,
        form: Form,
        equivalents: Option<&'i Equivalents>,
    ) -> Self {
        Importer {
            inference,
            form,
            equivalents,
            swapped: SmallVec::new(),
            operands: Named::new(),
            instructions: Named::new(),
            parts: Named::new(),
            missing: Vec::new(),
            pending_failure: None,
        }
    }

    fn outcome(mut self, end: Step) -> Outcome {
        match end {
            Err(Stop::Skip(obstacle)) => self.missing.push(obstacle),
            Err(Stop::Fail(failure)) => self.pending_failure = Some(failure),
            Err(Stop::Unknown) if self.missing.is_empty() => return Outcome::Unknown,
            Err(Stop::Unknown) | Ok(()) => {}
        }
        match self.missing.is_empty() {
            true => self.pending_failure.map_or(Outcome::Imported, Outcome::Failed),
            false => Outcome::Skipped(self.missing),
        }
    }

    /// Notes an obstacle that one more definition would remove, so that the walk can go on.
    pub(super) fn lacks(&mut self, kind: ObstacleKind, node: NodeId) {
        self.missing.push(Obstacle { kind, node });
    }

    pub(super) fn fail_later(&mut self, failure: Failure) {
        self.pending_failure.get_or_insert(failure);
    }

    /// `None` if it is missing, which is noted as this kind of obstacle, or taken for granted.
    pub(super) fn equivalent(
        &mut self,
        subject: RecordId,
        kind: fn(RecordId) -> ObstacleKind,
        node: NodeId,
    ) -> Step<Option<Record<'w>>> {
        let Some(equivalents) = self.equivalents else { return Ok(None) };
        match equivalents.get(subject).map(|id| self.inference.cx.records.record(id)) {
            Some(equivalent) if equivalent.is_broken() => Err(Stop::Unknown),
            Some(equivalent) => Ok(Some(equivalent)),
            None => {
                self.lacks(kind(subject), node);
                Ok(None)
            }
        }
    }

    /// A result of a node must have a low-level type, which is a number of bits or of lanes.
    pub(super) fn check_type(&self, id: NodeId, result: usize, may_be_pointer: bool) -> Step {
        if self.equivalents.is_none() {
            return Ok(());
        }
        let types = self.inference.types_in(id, self.form.mode).nth(result).unwrap_or_default();
        let is_pointer = |ty: usize| self.inference.cx.table.info[ty].name == "iPTR";
        let fits = |ty| self.is_low_level(TypeSet::single(ty)) || may_be_pointer && is_pointer(ty);
        require(types.only().is_some_and(fits), ObstacleKind::Type(result), id)
    }

    pub(super) fn is_low_level(&self, types: TypeSet) -> bool {
        let table = &self.inference.cx.table;
        types.overlaps((table.integers | table.floats | table.vectors) - table.any_wildcard)
    }

    pub(super) fn has(&self, difference: Difference) -> bool {
        self.inference.cx.target.release().has(difference)
    }

    /// Of an operator or a leaf, or empty.
    pub(super) fn head_name(&self, id: NodeId) -> &'w str {
        self.inference.term(id).map_or("", |term| term.record.given_name())
    }
}

pub(super) fn skip<T>(kind: ObstacleKind, node: NodeId) -> Step<T> {
    Err(Stop::Skip(Obstacle { kind, node }))
}

pub(super) fn require(holds: bool, kind: ObstacleKind, node: NodeId) -> Step {
    if holds { Ok(()) } else { skip(kind, node) }
}

impl Inference<'_, '_> {
    /// Only the first node of a name is looked into, so the order matters if a name recurs.
    fn swaps_that_matter(&self, source: NodeId) -> SmallVec<[NodeId; MAX_SWAPS]> {
        let mut names: SmallVec<[&str; 16]> =
            self.arena.walk(source).filter_map(|id| self.arena[id].name).collect();
        names.sort_unstable();
        if !names.windows(2).any(|pair| pair[0] == pair[1]) {
            return SmallVec::new();
        }
        self.arena.walk(source).filter(|&id| self.can_commute(id)).take(MAX_SWAPS).collect()
    }
}
