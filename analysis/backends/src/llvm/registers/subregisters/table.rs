//! Every register inside another, at any depth, must have exactly one index there.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use records::{Finding, wording};
use rustc_hash::{FxHashMap, FxHashSet};

use super::indices::{IndexId, Indices};
use crate::llvm::registers::RegisterCode::*;
use crate::llvm::registers::{RegisterId, Registers};
use crate::td::Register::{CoveredBySubRegs, SubRegIndices, SubRegs, isArtificial};
use crate::{Checked, ReadError, error_free, required_records};

/// The registers within one register, sorted by their indices.
pub(super) type Table = Arc<[(IndexId, RegisterId)]>;

/// A sub-register that a register lists itself.
struct Direct {
    index: IndexId,
    register: RegisterId,
    table: Table,
}

pub(super) struct TableBuilder<'b, 'w> {
    pub(super) registers: &'b Registers<'w>,
    pub(super) indices: &'b mut Indices<'w>,
    pub(super) tables: &'b [Option<Table>],
    pub(super) id: RegisterId,
}

impl TableBuilder<'_, '_> {
    pub(super) fn build(mut self) -> Checked<Table> {
        let direct = self.direct()?;
        let mut named = FxHashMap::default();
        named.reserve(direct.iter().map(|sub| sub.table.len() + 1).sum());
        for (position, sub) in direct.iter().enumerate() {
            if let Some(first) = named.insert(sub.index, sub.register) {
                return Err(self.index_used_twice(position, sub, first).into());
            }
        }
        // A deeper register keeps its index if that is still free, and is renamed otherwise.
        let mut unnamed = FxHashSet::default();
        for &(index, register) in direct.iter().flat_map(|sub| sub.table.iter()) {
            match named.entry(index) {
                Entry::Vacant(free) => _ = free.insert(register),
                Entry::Occupied(_) => _ = unnamed.insert(register),
            }
        }
        self.rename(&direct, &mut named, unnamed);

        let mut table: Vec<_> = named.into_iter().collect();
        table.sort_unstable();
        let names = self.names(&direct, &table)?;
        for &(index, register) in &table {
            if !self.table(register).is_empty() {
                self.indices.mark_compound(index);
            }
        }
        for sub in &direct {
            self.indices.offer_pieces(sub.index, || pieces(self.registers, sub.register, &names));
        }
        Ok(table.into())
    }

    fn direct(&self) -> Checked<Vec<Direct>> {
        let record = error_free(self.registers[self.id].record)?;
        let indices = required_records(record, SubRegIndices, UnsetRegisterField)?;
        let members = members(self.registers, self.id)?;
        if members.len() != indices.len() {
            return Err(self.miscounted(members.len(), indices.len()).into());
        }
        if let Some(position) = members.iter().position(|&member| member == self.id) {
            let message = format!("`{record}` cannot be its own sub-register");
            let place = record.place().field(SubRegs).element(position);
            return Err(Finding::new(SubregisterCycle, place, message).into());
        }
        let direct = indices.into_iter().zip(members).map(|(index, register)| {
            let table = self.tables.get(register.index())?.clone()?;
            Some(Direct { index: self.indices.id(index)?, register, table })
        });
        direct.collect::<Option<_>>().ok_or(ReadError::Inherited)
    }

    /// Prefers the composed indices that exist, and creates the others from the deepest index.
    fn rename(
        &mut self,
        direct: &[Direct],
        named: &mut FxHashMap<IndexId, RegisterId>,
        mut unnamed: FxHashSet<RegisterId>,
    ) {
        let mut holders: Vec<_> = direct.iter().map(|sub| (sub.index, sub.register)).collect();
        let mut next = 0;
        while let Some(&(outer, holder)) = holders.get(next).filter(|_| !unnamed.is_empty()) {
            for &(inner, register) in self.table(holder).iter() {
                if let Some(composite) = self.indices.composite(outer, inner)
                    && !named.contains_key(&composite)
                    && unnamed.remove(&register)
                {
                    named.insert(composite, register);
                    holders.push((composite, register));
                }
            }
            next += 1;
        }
        while let Some((outer, holder)) = holders.pop().filter(|_| !unnamed.is_empty()) {
            for &(inner, register) in self.table(holder).iter() {
                if unnamed.remove(&register) {
                    named.insert(self.indices.compose(outer, inner), register);
                }
            }
        }
    }

    /// The one index of each sub-register.
    fn names(
        &self,
        direct: &[Direct],
        table: &[(IndexId, RegisterId)],
    ) -> Checked<FxHashMap<RegisterId, IndexId>> {
        let mut names = FxHashMap::default();
        names.reserve(table.len());
        let entries =
            direct.iter().map(|sub| (sub.index, sub.register)).chain(table.iter().copied());
        for (index, register) in entries {
            if *names.entry(register).or_insert(index) != index {
                let finding = self.reached_twice(direct, register);
                return Err(finding.map_or(ReadError::Inherited, ReadError::from));
            }
        }
        Ok(names)
    }

    fn table(&self, register: RegisterId) -> Table {
        self.tables[register.index()].clone().unwrap_or_default()
    }

    fn miscounted(&self, members: usize, indices: usize) -> Finding {
        let record = self.registers[self.id].record;
        let message = format!(
            "`{record}` has {} and {}; expected one index for each",
            wording::count(members, "sub-register"),
            wording::count(indices, "index"),
        );
        Finding::new(SubregisterCount, record.place().field(SubRegs), message)
            .with_note(record.place().field(SubRegIndices), "the indices are listed here")
    }

    fn index_used_twice(&self, position: usize, sub: &Direct, first: RegisterId) -> Finding {
        let [whole, first, second] =
            [self.id, first, sub.register].map(|id| self.registers.label(id));
        let index = self.indices.describe(sub.index);
        let message = format!(
            "{index} selects both `{first}` and `{second}` in `{whole}`; each needs its own index"
        );
        let place = self.registers[self.id].record.place().field(SubRegIndices).element(position);
        Finding::new(DuplicateSubregisterIndex, place, message)
    }

    /// Points at the last of the direct sub-registers that lead to `shared`.
    fn reached_twice(&self, direct: &[Direct], shared: RegisterId) -> Option<Finding> {
        let routes = direct.iter().enumerate().filter_map(|(position, sub)| {
            let route = if sub.register == shared {
                format!("as {}", self.indices.describe(sub.index))
            } else {
                sub.table.iter().find(|&&(_, register)| register == shared)?;
                format!("inside `{}`", self.registers.label(sub.register))
            };
            Some((position, route))
        });
        let routes: Vec<_> = routes.collect();
        let (position, last) = routes.last()?;
        let [whole, shared] = [self.id, shared].map(|id| self.registers.label(id));
        let how = match &routes[..] {
            [(_, first), _, ..] => format!("twice, {first} and {last}"),
            _ => format!("{last}, where two indices lead to it"),
        };
        let message =
            format!("`{whole}` holds `{shared}` {how}; a sub-register can have only one index");
        let place = self.registers[self.id].record.place().field(SubRegs).element(*position);
        Some(Finding::new(AmbiguousSubregister, place, message))
    }
}

pub(crate) fn members(registers: &Registers<'_>, id: RegisterId) -> Checked<Vec<RegisterId>> {
    if let Some(tuple) = &registers[id].tuple {
        return Ok(tuple.members.to_vec());
    }
    let members = required_records(registers[id].record, SubRegs, UnsetRegisterField)?;
    members.into_iter().map(|member| registers.id(member).ok_or(ReadError::Inherited)).collect()
}

/// The registers that fill `whole`, if it says that several do.
pub(super) fn covering_members(registers: &Registers<'_>, whole: RegisterId) -> Vec<RegisterId> {
    let is_covered = registers[whole].tuple.is_some()
        || registers.prototype(whole).get(CoveredBySubRegs) == Some(true);
    let members = is_covered.then(|| members(registers, whole).ok()).flatten();
    members.filter(|members| members.len() > 1).unwrap_or_default()
}

/// The indices of the real registers that fill `whole`, if it says that several do.
fn pieces(
    registers: &Registers<'_>,
    whole: RegisterId,
    names: &FxHashMap<RegisterId, IndexId>,
) -> Vec<IndexId> {
    let flag = |id, field| registers.prototype(id).get(field) == Some(true);
    let members = covering_members(registers, whole);
    if members.iter().chain([&whole]).any(|&id| flag(id, isArtificial)) {
        return Vec::new();
    }
    members.iter().filter_map(|member| names.get(member).copied()).collect()
}
