//! The instructions that each `InstRW` lists or matches.

use records::{Dag, Finding, Place, Record, RecordId, Value};
use rustc_hash::FxHashSet;

use super::SchedulingCode::*;
use super::cache::matcher;
use super::instructions::is_scheduled;
use crate::llvm::Target;
use crate::llvm::registers::sets::{MAX_MEMBERS, SetDomain, Sets, past_limit, place_of_member};
use crate::td::InstRW::Instrs;
use crate::{Checked, Model, ReadError, distinct, required, td};

/// So many `InstRW`s are expanded side by side, before their cost is added up.
const BATCH: usize = 64;

/// What each of these covers, with the errors. `None` for one that is invalid or past the limit.
pub(super) fn covered_by<'w>(
    target: &Target<'w>,
    records: &[RecordId],
) -> (Vec<Option<&'w [RecordId]>>, Vec<Finding>) {
    let (mut covered, mut errors, mut cost) = (Vec::new(), Vec::new(), 0);
    let coverages = records.chunks(BATCH).flat_map(|batch| target.each(batch, Coverage::of));
    for (&record, coverage) in records.iter().zip(coverages) {
        cost += coverage.cost;
        if cost > MAX_MEMBERS {
            errors.push(past_limit(record, MAX_MEMBERS));
            break;
        }
        covered.push(coverage.instructions.as_deref());
        errors.extend_from_slice(&coverage.errors);
    }
    covered.resize(records.len(), None);
    // An `InstRW` may list another, and then finds its errors too.
    (covered, distinct(errors))
}

struct Coverage {
    instructions: Option<Box<[RecordId]>>,
    errors: Box<[Finding]>,
    cost: usize,
}

impl Coverage {
    fn of<'w>(target: &Target<'w>, record: Record<'w>) -> Coverage {
        let mut sets = Sets::new(target.records, InstrsDomain { target });
        let instructions = sets.expand(record).map(|all| all.iter().map(|it| it.id).collect());
        Coverage { instructions, cost: sets.cost(), errors: sets.findings.into() }
    }
}

struct InstrsDomain<'t, 'w> {
    target: &'t Target<'w>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Member {
    id: RecordId,
    is_instruction: bool,
}

impl<'w> SetDomain<'w> for InstrsDomain<'_, 'w> {
    type Member = Member;

    /// For one `InstRW`, so that a batch cannot go far past the limit on all.
    const MAX_MEMBERS: usize = 1_000_000;

    fn member(&self, record: Record<'w>) -> Option<Member> {
        let member = Member { id: record.id(), is_instruction: is_scheduled(record) };
        (member.is_instruction || !record.is_a(td::InstRW)).then_some(member)
    }

    fn expand(sets: &mut Sets<'w, Self>, record: Record<'w>) -> Checked<Vec<Member>> {
        let place = record.place().field(Instrs);
        let set = Value::Dag(required(record, Instrs, UnsetSchedulingField)?);
        let members = sets.evaluate(set, &place)?;
        if let Some(other) = members.iter().find(|it| !it.is_instruction) {
            let other = sets.domain.target.records.record(other.id);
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
    ) -> Option<Checked<Vec<Member>>> {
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
) -> Checked<Vec<Member>> {
    let (mut members, errors) = (Vec::new(), sets.findings.len());
    let may_repeat = arguments.len() > 1;
    for (argument, place) in arguments {
        let found = match argument {
            Value::Str(pattern) => matcher(sets.domain.target).matches(pattern, &place),
            _ => Err(not_a_pattern(argument, place).into()),
        };
        match found {
            Ok(found) => {
                members.extend(found.iter().map(|&id| Member { id, is_instruction: true }))
            }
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
