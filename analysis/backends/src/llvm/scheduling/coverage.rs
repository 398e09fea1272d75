//! The instructions that one `InstRW` lists or matches.

use records::{Dag, Finding, Place, Record, RecordId, Value};
use rustc_hash::FxHashSet;

use super::SchedulingCode::*;
use super::cache::matcher;
use super::instructions::is_scheduled;
use crate::llvm::Target;
use crate::llvm::registers::sets::{SetDomain, Sets, place_of_member};
use crate::td::InstRW::Instrs;
use crate::{Checked, ReadError, required, td};

pub(super) struct Coverage {
    /// `None` if the record is invalid.
    pub(super) instructions: Option<Box<[RecordId]>>,
    pub(super) errors: Box<[Finding]>,
}

impl Coverage {
    pub(super) fn of<'w>(target: &Target<'w>, record: Record<'w>) -> Coverage {
        let mut sets = Sets::new(target.records, InstrsDomain { target });
        let instructions = sets.expand(record).map(|all| all.iter().map(|it| it.id).collect());
        Coverage { instructions, errors: sets.findings.into() }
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

    /// Each `InstRW` has this many to itself.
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
