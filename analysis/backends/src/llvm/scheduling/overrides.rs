//! `InstRW` records, and the instructions that they cover in each model.

use fixedbitset::FixedBitSet;
use records::{Place, Record, Value};
use rustc_hash::FxHashMap;

use super::coverage::covered_by;
use super::instregex::InstregexMatcher;
use super::{AccessReader, AccessRef, ModelId, Owner, SchedInstruction};
use crate::llvm::Target;
use crate::llvm::registers::sets::place_of_member;
use crate::td::InstRW::{Instrs, OperandReadWrites};
use crate::td::SchedMachineModel::FullInstRWOverlapCheck;
use crate::{Context, td};

/// An `InstRW`. Instructions are given by their indices.
pub struct Override<'w> {
    pub record: Record<'w>,
    pub(super) owner: Owner,
    pub(super) accesses: Vec<AccessRef>,
    /// The instructions that no earlier `InstRW` of the model covers.
    pub claimed: Vec<usize>,
    /// Those that an earlier one covers, unless the model allows the overlap.
    pub overlapping: Vec<usize>,
}

pub struct Overrides<'w> {
    /// In the order of their names, which is the order in which they claim instructions.
    pub all: Vec<Override<'w>>,
    /// The instructions that any model covers.
    pub(super) covered_anywhere: FixedBitSet,
    covered: Vec<FixedBitSet>,
    has_invalid: FixedBitSet,
}

impl<'w> Overrides<'w> {
    pub(super) fn new(
        target: &Target<'w>,
        instructions: &[SchedInstruction<'w>],
        classes: usize,
        reader: &mut AccessReader<'_, 'w>,
    ) -> Overrides<'w> {
        let (records, models) = (target.records.member_ids(td::InstRW), reader.models);
        let (coverages, errors) = covered_by(target, &records);
        reader.errors.0.extend(errors);
        let listed = instructions.iter().filter(|_| !records.is_empty());
        let indices: FxHashMap<_, usize> = listed.map(|it| it.record.id()).zip(0..).collect();

        let mut overrides = Overrides {
            all: Vec::with_capacity(records.len()),
            covered_anywhere: FixedBitSet::with_capacity(instructions.len()),
            covered: vec![FixedBitSet::with_capacity(instructions.len()); models.len()],
            has_invalid: FixedBitSet::with_capacity(models.len()),
        };
        let mut partition = Partition::new(instructions, classes);
        for (&id, members) in records.iter().zip(coverages) {
            let record = target.records.record(id);
            let owner = models.owner(record);
            let accesses = reader.list(record, OperandReadWrites).unwrap_or_default();
            let (mut claimed, mut overlapping) = (Vec::new(), Vec::new());
            if members.is_none() {
                overrides.has_invalid.extend(owner.model().map(ModelId::index));
            }
            let members = Vec::from_iter(members.into_iter().flatten().map(|id| indices[id]));
            overrides.covered_anywhere.extend(members.iter().copied());
            let splits = partition.refine(&members);
            if let Owner::Model(model) = owner {
                let is_strict = models[model].record.get(FullInstRWOverlapCheck) != Some(false);
                for (member, is_split) in members.into_iter().zip(splits) {
                    if !overrides.covered[model.index()].put(member) {
                        claimed.push(member);
                    } else if is_strict || is_split {
                        overlapping.push(member);
                    }
                }
            }
            overrides.all.push(Override { record, owner, accesses, claimed, overlapping });
        }
        overrides
    }

    /// `None` if one of the model's `InstRW` is invalid.
    pub(super) fn covered(&self, model: ModelId) -> Option<&FixedBitSet> {
        (!self.has_invalid[model.index()]).then(|| &self.covered[model.index()])
    }

    /// The name or pattern by which an `InstRW` covers an instruction.
    pub(super) fn place_of(cx: &Context<'w>, it: Record<'w>, member: Record<'w>) -> Place {
        let place = it.place().field(Instrs);
        let Some(dag) = it.get(Instrs) else { return place };
        let matcher = InstregexMatcher::new(cx, &[member]);
        let by_pattern = || {
            let mut texts = dag.arguments().map(|argument| argument.value.as_str());
            texts.position(|text| text.is_some_and(|text| matcher.matches(text, &place).is_ok()))
        };
        place_of_member(Value::Dag(dag), member, &place)
            .or_else(|| Some(place.argument(by_pattern()?)))
            .unwrap_or_else(|| place.clone())
    }
}

/// Groups the instructions that have the same scheduling class, and so far the same `InstRW`s.
struct Partition {
    group_of: Vec<usize>,
    sizes: Vec<usize>,
    /// The group that was last split off each.
    successors: Vec<usize>,
}

impl Partition {
    fn new(instructions: &[SchedInstruction<'_>], classes: usize) -> Partition {
        let group_of: Vec<_> = instructions.iter().map(|it| it.class).collect();
        let mut sizes = vec![0; classes];
        group_of.iter().for_each(|&group| sizes[group] += 1);
        Partition { group_of, sizes, successors: vec![0; classes] }
    }

    /// Separates `members` from all others. Says for each whether that splits its group.
    fn refine(&mut self, members: &[usize]) -> Vec<bool> {
        let first_new = self.sizes.len();
        let mut former = Vec::with_capacity(members.len());
        for &member in members {
            let old = self.group_of[member];
            if self.successors[old] < first_new {
                self.successors[old] = self.sizes.len();
                self.sizes.push(0);
                self.successors.push(0);
            }
            let new = self.successors[old];
            self.group_of[member] = new;
            self.sizes[old] -= 1;
            self.sizes[new] += 1;
            former.push(old);
        }
        former.into_iter().map(|old| self.sizes[old] > 0).collect()
    }
}
