//! Sets of registers: classes, lists of saved registers, and the tuples that sets are zipped into.

use records::{Finding, List, Place, Record, Value, wording};
use rustc_hash::FxHashMap;

use super::RegisterCode::*;
use super::sets::{SetDomain, Sets, place_of_member};
use super::{Register, RegisterId, Registers, Tuple};
use crate::td::CalleeSavedRegs::{OtherPreserved, SaveList};
use crate::td::RegisterClass::MemberList;
use crate::td::RegisterTuples::{RegAsmNames, SubRegIndices, SubRegs};
use crate::{Checked, findings_of, required, td};

pub(super) type RegisterSets<'w> = Sets<'w, Members<'w>>;

/// Any record may pass through a set, as in `(sub GPR, ADD)`. Only the result must be registers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Member<'w> {
    Register(RegisterId),
    Other(Record<'w>),
}

impl Member<'_> {
    pub(super) fn as_register(self) -> Option<RegisterId> {
        if let Member::Register(id) = self { Some(id) } else { None }
    }
}

pub(super) struct Members<'w> {
    pub(super) registers: Registers<'w>,
    tuples_by_leaves: FxHashMap<Box<[RegisterId]>, RegisterId>,
}

impl<'w> Members<'w> {
    pub(super) fn new(registers: Registers<'w>) -> Members<'w> {
        Members { registers, tuples_by_leaves: FxHashMap::default() }
    }

    fn leaves(&self, members: &[RegisterId]) -> Box<[RegisterId]> {
        let leaves = members.iter().map(|member| match &self.registers[*member].tuple {
            Some(tuple) => &tuple.leaves,
            None => std::slice::from_ref(member),
        });
        leaves.flatten().copied().collect()
    }

    fn add_tuple(&mut self, record: Record<'w>, tuple: Tuple) -> Checked<RegisterId> {
        if let Some(&first) = self.tuples_by_leaves.get(&tuple.leaves) {
            let (name, first) = (self.registers.label(first), self.registers[first].record);
            let message =
                format!("`{record}` makes the tuple `{name}`, which `{first}` makes already");
            let finding = Finding::new(DuplicateTuple, record.place().field(SubRegs), message);
            return Err(finding.with_note(first.place(), "it is first made here").into());
        }
        let leaves = tuple.leaves.clone();
        let id = self.registers.add(Register { record, tuple: Some(tuple) });
        self.tuples_by_leaves.insert(leaves, id);
        Ok(id)
    }
}

impl<'w> SetDomain<'w> for Members<'w> {
    type Member = Member<'w>;

    fn member(&self, record: Record<'w>) -> Option<Member<'w>> {
        let sets = [td::RegisterClass, td::CalleeSavedRegs, td::RegisterTuples];
        match self.registers.id(record) {
            Some(id) => Some(Member::Register(id)),
            None => sets.iter().all(|&set| !record.is_a(set)).then_some(Member::Other(record)),
        }
    }

    fn expand(sets: &mut RegisterSets<'w>, record: Record<'w>) -> Checked<Vec<Member<'w>>> {
        let registers = if record.is_a(td::RegisterTuples) {
            zip_tuples(sets, record)?
        } else {
            let field = if record.is_a(td::RegisterClass) { MemberList } else { SaveList };
            let set = Value::Dag(required(record, field, UnsetRegisterField)?);
            evaluate(sets, set, &record.place().field(field))?
        };
        Ok(registers.into_iter().map(Member::Register).collect())
    }
}

pub(super) fn evaluate<'w>(
    sets: &mut RegisterSets<'w>,
    set: Value<'w>,
    place: &Place,
) -> Checked<Vec<RegisterId>> {
    sets.evaluate(set, place)?.into_iter().map(|member| register(member, set, place)).collect()
}

pub(super) fn check_callee_saved<'w>(sets: &mut RegisterSets<'w>, record: Record<'w>) {
    if let (Some(_), Some(others)) = (sets.expand(record), record.get(OtherPreserved)) {
        let others = evaluate(sets, Value::Dag(others), &record.place().field(OtherPreserved));
        sets.findings.extend(findings_of([others]));
    }
}

fn register(member: Member<'_>, set: Value<'_>, place: &Place) -> Checked<RegisterId> {
    match member {
        Member::Register(id) => Ok(id),
        Member::Other(record) => {
            let message = format!(
                "`{record}` is not a register; expected a `Register`, a `RegisterClass` or `RegisterTuples`"
            );
            let place = place_of_member(set, record, place).unwrap_or_else(|| place.clone());
            Err(Finding::new(NotARegister, place, message).into())
        }
    }
}

/// Makes a register of the nth members of the record's sets, until the shortest ends.
fn zip_tuples<'w>(sets: &mut RegisterSets<'w>, record: Record<'w>) -> Checked<Vec<RegisterId>> {
    let mut columns = Vec::new();
    for (index, set) in tuple_sets(record)?.iter().enumerate() {
        let place = record.place().field(SubRegs).element(index);
        columns.push((sets.evaluate(set, &place)?, set, place));
    }
    let length = columns.iter().map(|(members, ..)| members.len()).min().unwrap_or(0);
    check_tuple_names(record, length)?;
    let tuples = (0..length).map(|position| {
        let members =
            columns.iter().map(|(members, set, place)| register(members[position], *set, place));
        let members: Box<[_]> = members.collect::<Checked<_>>()?;
        let leaves = sets.domain.leaves(&members);
        sets.count(leaves.len(), &record.place())?;
        sets.domain.add_tuple(record, Tuple { position, members, leaves })
    });
    tuples.collect()
}

fn tuple_sets(record: Record<'_>) -> Checked<List<'_>> {
    let list = |field| required(record, field, UnsetRegisterField);
    let (indices, sets) = (list(SubRegIndices)?, list(SubRegs)?);
    let (given, wanted) =
        (wording::count(sets.len(), "set"), wording::count(indices.len(), "index"));
    let (field, message) = if sets.len() != indices.len() {
        let longer = if sets.len() > indices.len() { SubRegs } else { SubRegIndices };
        (longer, format!("`{record}` has {given} of registers for {wanted}; expected one for each"))
    } else if sets.len() < 2 {
        (SubRegIndices, format!("`{record}` has {wanted}, but a tuple has at least two members"))
    } else {
        return Ok(sets);
    };
    Err(Finding::new(TupleShape, record.place().field(field), message).into())
}

fn check_tuple_names(record: Record<'_>, tuples: usize) -> Checked<()> {
    let names = record.get(RegAsmNames).map_or(0, List::len);
    if names == 0 || names >= tuples {
        return Ok(());
    }
    let names = wording::count(names, "assembly name");
    let message =
        format!("`{record}` makes {tuples} tuples, but has only {names}; name all or none");
    Err(Finding::new(UnnamedTuple, record.place().field(RegAsmNames), message).into())
}
