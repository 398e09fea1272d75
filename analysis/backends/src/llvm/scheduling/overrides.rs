//! `InstRW` records, and the instructions that they cover in each model.

use fixedbitset::FixedBitSet;
use records::{Dag, Finding, Place, Record, RecordId, Records, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::instregex::InstregexMatcher;
use super::{AccessReader, AccessRef, ModelId, Owner, SchedInstruction};
use crate::llvm::registers::sets::{SetDomain, Sets, place_of_member};
use crate::llvm::scheduling::SchedulingCode::*;
use crate::td::InstRW::{Instrs, OperandReadWrites};
use crate::td::SchedMachineModel::FullInstRWOverlapCheck;
use crate::{Checked, Context, ReadError, required, td};

/// How many `InstRW` one thread expands at a time.
const BATCH_SIZE: usize = 512;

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
        cx: &Context<'w>,
        instructions: &[SchedInstruction<'w>],
        classes: usize,
        reader: &mut AccessReader<'_, 'w>,
    ) -> Overrides<'w> {
        let (records, models) = (cx.records.derived_from(td::InstRW), reader.models);
        let (members, errors) = expand_all(cx, &records, instructions);
        reader.errors.0.extend(errors);

        let mut overrides = Overrides {
            all: Vec::with_capacity(records.len()),
            covered_anywhere: FixedBitSet::with_capacity(instructions.len()),
            covered: vec![FixedBitSet::with_capacity(instructions.len()); models.len()],
            has_invalid: FixedBitSet::with_capacity(models.len()),
        };
        let mut partition = Partition::new(instructions, classes);
        for (record, members) in records.into_iter().zip(members) {
            let owner = models.owner(record);
            let accesses = reader.list(record, OperandReadWrites).unwrap_or_default();
            let (mut claimed, mut overlapping) = (Vec::new(), Vec::new());
            if members.is_none() {
                overrides.has_invalid.extend(owner.model().map(ModelId::index));
            }
            let members = members.unwrap_or_default();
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
        let matcher = InstregexMatcher::new(cx, vec![member]);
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
}

impl Partition {
    fn new(instructions: &[SchedInstruction<'_>], classes: usize) -> Partition {
        let group_of: Vec<_> = instructions.iter().map(|it| it.class).collect();
        let mut sizes = vec![0; classes];
        group_of.iter().for_each(|&group| sizes[group] += 1);
        Partition { group_of, sizes }
    }

    /// Separates `members` from all others. Says for each whether that splits its group.
    fn refine(&mut self, members: &[usize]) -> Vec<bool> {
        let mut successors = FxHashMap::default();
        let mut former = Vec::with_capacity(members.len());
        for &member in members {
            let old = self.group_of[member];
            let new = *successors.entry(old).or_insert_with(|| {
                self.sizes.push(0);
                self.sizes.len() - 1
            });
            self.group_of[member] = new;
            self.sizes[old] -= 1;
            self.sizes[new] += 1;
            former.push(old);
        }
        former.into_iter().map(|old| self.sizes[old] > 0).collect()
    }
}

/// The instructions of each record, or `None` if it is invalid, and the errors.
fn expand_all<'w>(
    cx: &Context<'w>,
    records: &[Record<'w>],
    instructions: &[SchedInstruction<'w>],
) -> (Vec<Option<Vec<usize>>>, Vec<Finding>) {
    if records.is_empty() {
        return Default::default();
    }
    let matcher = InstregexMatcher::new(cx, instructions.iter().map(|it| it.record).collect());
    let indices: FxHashMap<_, _> = instructions.iter().map(|it| it.record.id()).zip(0..).collect();
    let batches: Vec<_> = records.chunks(BATCH_SIZE).collect();
    let batches = records::in_parallel(&batches, |batch| {
        let domain = InstrsDomain { records: cx.records, matcher: &matcher, indices: &indices };
        let mut sets = Sets::new(cx.records, domain);
        let expand = |&record| {
            cx.check_cancelled();
            Some(sets.expand(record)?.iter().map(|id| indices[id]).collect())
        };
        (batch.iter().map(expand).collect::<Vec<_>>(), sets.findings)
    });
    let (members, errors): (Vec<_>, Vec<_>) = batches.into_iter().unzip();
    (members.concat(), errors.concat())
}

struct InstrsDomain<'p, 'w> {
    records: Records<'w>,
    matcher: &'p InstregexMatcher<'w>,
    indices: &'p FxHashMap<RecordId, usize>,
}

impl<'w> SetDomain<'w> for InstrsDomain<'_, 'w> {
    type Member = RecordId;

    fn member(&self, record: Record<'w>) -> Option<RecordId> {
        (self.indices.contains_key(&record.id()) || !record.is_a(td::InstRW)).then(|| record.id())
    }

    fn expand(sets: &mut Sets<'w, Self>, record: Record<'w>) -> Checked<Vec<RecordId>> {
        let place = record.place().field(Instrs);
        let set = Value::Dag(required(record, Instrs, UnsetSchedulingField)?);
        let members = sets.evaluate(set, &place)?;
        if let Some(&other) = members.iter().find(|id| !sets.domain.indices.contains_key(id)) {
            let other = sets.domain.records.record(other);
            let message = format!("`{other}` is not an instruction, so no `InstRW` can list it");
            let place = place_of_member(set, other, &place).unwrap_or(place);
            return Err(Finding::new(InvalidInstrwMember, place, message).into());
        }
        if members.is_empty() {
            let message = "this `InstRW` covers no instruction; list one, or remove it";
            return Err(Finding::new(EmptyInstrw, place, message).into());
        }
        Ok(members)
    }

    fn apply(
        sets: &mut Sets<'w, Self>,
        operator: &str,
        dag: Dag<'w>,
        place: &Place,
    ) -> Option<Checked<Vec<RecordId>>> {
        let arguments = dag.arguments().enumerate().map(|(at, it)| (it.value, place.argument(at)));
        match operator {
            "instrs" => Some(sets.union(arguments)),
            "instregex" => Some(matches_of(sets, arguments)),
            _ => None,
        }
    }
}

/// Reports every invalid pattern, not just the first.
fn matches_of<'w>(
    sets: &mut Sets<'w, InstrsDomain<'_, 'w>>,
    arguments: impl ExactSizeIterator<Item = (Value<'w>, Place)>,
) -> Checked<Vec<RecordId>> {
    let (mut members, errors) = (Vec::new(), sets.findings.len());
    let may_repeat = arguments.len() > 1;
    for (argument, place) in arguments {
        let found = match argument {
            Value::Str(pattern) => sets.domain.matcher.matches(pattern, &place),
            _ => Err(not_a_pattern(argument, place).into()),
        };
        match found {
            Ok(found) => members.extend_from_slice(&found),
            Err(error) => sets.findings.extend(error.into_finding()),
        }
    }
    if may_repeat {
        let mut seen = FxHashSet::default();
        members.retain(|&member| seen.insert(member));
    }
    if sets.findings.len() > errors { Err(ReadError::Inherited) } else { Ok(members) }
}

fn not_a_pattern(argument: Value<'_>, place: Place) -> Finding {
    let message = format!(
        "`instregex` takes strings, not `{argument}`; quote it, or list instructions with `instrs`"
    );
    Finding::new(InvalidInstregex, place, message)
}
