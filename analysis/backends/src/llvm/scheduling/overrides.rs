//! `InstRW` records, and the instructions that they cover in each model.

use fixedbitset::FixedBitSet;
use records::{Dag, Finding, Place, Record, RecordId, Records, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::accesses::Reader;
use super::instregex::Patterns;
use super::{InstructionFacts, Mention, ModelId, Owner};
use crate::llvm::Target;
use crate::llvm::registers::sets::{Domain, Sets, place_of_member};
use crate::llvm::scheduling::SchedulingCode;
use crate::{Checked, ReadError, required_str};

/// How many `InstRW` one job reads.
const BATCH: usize = 512;

/// An `InstRW`. Instructions are given by their indices.
pub struct Override<'w> {
    pub record: Record<'w>,
    pub owner: Owner,
    pub accesses: Vec<Mention>,
    /// The instructions that no earlier `InstRW` of the model covers.
    pub decided: Vec<usize>,
    /// The others, if the model does not allow that.
    pub contested: Vec<usize>,
}

pub struct Overrides<'w> {
    /// In the order of their names, which is the order in which they claim instructions.
    pub all: Vec<Override<'w>>,
    /// The instructions that any model covers.
    pub covered_anywhere: FixedBitSet,
    covered: Vec<FixedBitSet>,
    has_faulty: FixedBitSet,
}

impl<'w> Overrides<'w> {
    pub(super) fn new(
        target: &Target<'w>,
        instructions: &[InstructionFacts<'w>],
        signatures: usize,
        reader: &mut Reader<'_, 'w>,
    ) -> Overrides<'w> {
        let (records, models) = (target.records.derived_from("InstRW"), reader.models);
        let (members, faults) = expand_all(target, &records, instructions);
        reader.faults.0.extend(faults);

        let mut overrides = Overrides {
            all: Vec::with_capacity(records.len()),
            covered_anywhere: FixedBitSet::with_capacity(instructions.len()),
            covered: vec![FixedBitSet::with_capacity(instructions.len()); models.len()],
            has_faulty: FixedBitSet::with_capacity(models.len()),
        };
        let mut classes = Classes::new(instructions, signatures);
        for (record, members) in records.into_iter().zip(members) {
            let owner = models.owner(record);
            let accesses = reader.list(record, "OperandReadWrites").unwrap_or_default();
            let (mut decided, mut contested) = (Vec::new(), Vec::new());
            if members.is_none() {
                overrides.has_faulty.extend(owner.model().map(ModelId::index));
            }
            let members = members.unwrap_or_default();
            overrides.covered_anywhere.extend(members.iter().copied());
            let parted = classes.refine(&members);
            if let Owner::Model(model) = owner {
                let is_strict = models[model].record.flag("FullInstRWOverlapCheck") != Some(false);
                for (member, is_parted) in members.into_iter().zip(parted) {
                    if !overrides.covered[model.index()].put(member) {
                        decided.push(member);
                    } else if is_strict || is_parted {
                        contested.push(member);
                    }
                }
            }
            overrides.all.push(Override { record, owner, accesses, decided, contested });
        }
        overrides
    }

    /// `None` if one of the model's `InstRW` is faulty.
    pub fn covered(&self, model: ModelId) -> Option<&FixedBitSet> {
        (!self.has_faulty[model.index()]).then(|| &self.covered[model.index()])
    }

    /// The name or pattern by which an `InstRW` covers an instruction.
    pub fn place_of(target: &Target<'w>, it: Record<'w>, member: Record<'w>) -> Place {
        let place = it.place().field("Instrs");
        let Some(dag) = it.dag("Instrs") else { return place };
        let only =
            [InstructionFacts { record: member, signature: 0, has_list: false, is_exempt: true }];
        let patterns = Patterns::new(target, &only);
        let by_pattern = || {
            let mut texts = dag.arguments().map(|argument| argument.value.as_str());
            texts.position(|text| text.is_some_and(|text| patterns.matches(text, &place).is_ok()))
        };
        place_of_member(Value::Dag(dag), member, &place)
            .or_else(|| Some(place.argument(by_pattern()?)))
            .unwrap_or_else(|| place.clone())
    }
}

/// Instructions that nothing so far tells apart: neither their signatures nor any `InstRW`.
struct Classes {
    class_of: Vec<usize>,
    sizes: Vec<usize>,
}

impl Classes {
    fn new(instructions: &[InstructionFacts<'_>], signatures: usize) -> Classes {
        let class_of: Vec<_> = instructions.iter().map(|facts| facts.signature).collect();
        let mut sizes = vec![0; signatures];
        class_of.iter().for_each(|&class| sizes[class] += 1);
        Classes { class_of, sizes }
    }

    /// Tells `members` from all others. Says of each whether that parts it from a classmate.
    fn refine(&mut self, members: &[usize]) -> Vec<bool> {
        let mut successors = FxHashMap::default();
        let mut former = Vec::with_capacity(members.len());
        for &member in members {
            let old = self.class_of[member];
            let new = *successors.entry(old).or_insert_with(|| {
                self.sizes.push(0);
                self.sizes.len() - 1
            });
            self.class_of[member] = new;
            self.sizes[old] -= 1;
            self.sizes[new] += 1;
            former.push(old);
        }
        former.into_iter().map(|old| self.sizes[old] > 0).collect()
    }
}

/// The instructions of each record, unless it is faulty, and the faults.
fn expand_all<'w>(
    target: &Target<'w>,
    records: &[Record<'w>],
    instructions: &[InstructionFacts<'w>],
) -> (Vec<Option<Vec<usize>>>, Vec<Finding>) {
    if records.is_empty() {
        return Default::default();
    }
    let patterns = Patterns::new(target, instructions);
    let indices: FxHashMap<_, _> = instructions.iter().map(|it| it.record.id()).zip(0..).collect();
    let batches: Vec<_> = records.chunks(BATCH).collect();
    let batches = records::in_parallel(&batches, |batch| {
        let domain = Members { records: target.records, patterns: &patterns, indices: &indices };
        let mut sets = Sets::new(target.records, domain);
        let expand = |&record| {
            target.check_cancelled();
            Some(sets.expand(record)?.iter().map(|id| indices[id]).collect())
        };
        (batch.iter().map(expand).collect::<Vec<_>>(), sets.findings)
    });
    let (members, faults): (Vec<_>, Vec<_>) = batches.into_iter().unzip();
    (members.concat(), faults.concat())
}

struct Members<'p, 'w> {
    records: Records<'w>,
    patterns: &'p Patterns<'p, 'w>,
    indices: &'p FxHashMap<RecordId, usize>,
}

impl<'w> Domain<'w> for Members<'_, 'w> {
    type Member = RecordId;

    fn member(&self, record: Record<'w>) -> Option<RecordId> {
        (self.indices.contains_key(&record.id()) || !record.is_a("InstRW")).then(|| record.id())
    }

    fn expand(sets: &mut Sets<'w, Self>, record: Record<'w>) -> Checked<Vec<RecordId>> {
        let place = record.place().field("Instrs");
        let set = required_str(record, "Instrs", SchedulingCode::UnsetSchedulingField, Some)?;
        let members = sets.evaluate(set, &place)?;
        if let Some(&stranger) = members.iter().find(|id| !sets.domain.indices.contains_key(id)) {
            let stranger = sets.domain.records.record(stranger);
            let message = format!("`{stranger}` is not an instruction, so no `InstRW` can list it");
            let place = place_of_member(set, stranger, &place).unwrap_or(place);
            return Err(Finding::new(SchedulingCode::InvalidInstrwMember, place, message).into());
        }
        if members.is_empty() {
            let message = "this `InstRW` covers no instruction; list one, or remove it";
            return Err(Finding::new(SchedulingCode::EmptyInstrw, place, message).into());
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

/// Reports every faulty pattern, not just the first.
fn matches_of<'w>(
    sets: &mut Sets<'w, Members<'_, 'w>>,
    arguments: impl Iterator<Item = (Value<'w>, Place)>,
) -> Checked<Vec<RecordId>> {
    let (mut members, mut searches, faults) = (Vec::new(), 0, sets.findings.len());
    for (argument, place) in arguments {
        let found = match argument {
            Value::Str(pattern) => sets.domain.patterns.matches(pattern, &place),
            _ => Err(Box::new(not_a_pattern(argument, place))),
        };
        match found {
            Ok(found) => members.extend_from_slice(&found),
            Err(finding) => sets.findings.push(*finding),
        }
        searches += 1;
    }
    if searches > 1 {
        let mut seen = FxHashSet::default();
        members.retain(|&member| seen.insert(member));
    }
    if sets.findings.len() > faults { Err(ReadError::Inherited) } else { Ok(members) }
}

fn not_a_pattern(argument: Value<'_>, place: Place) -> Finding {
    let message = format!(
        "`instregex` takes strings, not `{argument}`; quote it, or list instructions with `instrs`"
    );
    Finding::new(SchedulingCode::InvalidInstregex, place, message)
}
