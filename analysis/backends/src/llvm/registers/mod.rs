//! Registers, tuples of them, and register classes.

mod classes;
mod codes;
mod members;
mod modes;
pub(crate) mod rules;
pub(crate) mod sets;
mod subregisters;
#[cfg(test)]
mod tests;
mod types;

use std::ops::Index;

use records::{Finding, Record, RecordId};
use rustc_hash::FxHashMap;

pub use self::classes::RegisterClass;
pub(crate) use self::codes::RegisterCode;
use self::codes::RegisterLint;
use self::members::Members;
pub use self::modes::{ByMode, Mode, Modes};
use self::sets::Sets;
pub(super) use self::subregisters::Subregisters;
pub use self::types::{TypeId, Types, ValueType};
use super::Target;
use crate::{Generator, td};

/// Dense. Defined registers come first, in the order of their definitions, and tuples after them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RegisterId(u32);

impl RegisterId {
    fn index(self) -> usize {
        self.0 as usize
    }
}

pub struct Register<'w> {
    /// Its definition, or the `RegisterTuples` that makes it.
    record: Record<'w>,
    tuple: Option<Tuple>,
}

struct Tuple {
    /// Its position among the tuples of its record.
    position: usize,
    /// One for each of the record's `SubRegIndices`.
    members: Box<[RegisterId]>,
    /// The members with every nested tuple spelt out. Together they are its name.
    leaves: Box<[RegisterId]>,
}

impl<'w> Register<'w> {
    /// Empty for a register that assembly cannot name.
    pub(super) fn asm_name(&self) -> &'w str {
        let names = || self.record.get(td::RegisterTuples::RegAsmNames);
        let name = match &self.tuple {
            Some(tuple) => names().and_then(|it| it.get(tuple.position)),
            None => self.record.value(td::Register::AsmName),
        };
        name.and_then(|name| name.as_str()).unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Registers<'w> {
    registers: Vec<Register<'w>>,
    ids: FxHashMap<RecordId, RegisterId>,
    /// The valid ones, in the order of their names.
    classes: Vec<RegisterClass<'w>>,
    class_positions: FxHashMap<RecordId, usize>,
    /// Whether a class is left out of `classes`.
    pub(super) has_invalid_class: bool,
    findings: Vec<Finding>,
}

impl<'w> Registers<'w> {
    pub(super) fn new(target: &Target<'w>) -> Registers<'w> {
        let records = target.records;
        let in_order = |class| {
            let mut defined = records.derived_unordered(class);
            defined.sort_by_key(|&record| records.rank(record));
            defined
        };
        let mut registers = Registers::default();
        for record in in_order(td::Register) {
            let id = registers.add(Register { record, tuple: None });
            registers.ids.insert(record.id(), id);
        }

        let mut sets = Sets::new(records, Members::new(registers));
        for record in in_order(td::RegisterTuples) {
            target.check_cancelled();
            sets.expand(record);
        }
        if target.runs(Generator::RegisterInfo) {
            for record in in_order(td::CalleeSavedRegs) {
                members::check_callee_saved(&mut sets, record);
            }
        }
        let classes = records.derived_from(td::RegisterClass).into_iter();
        let classes = classes.inspect(|_| target.check_cancelled());
        let classes: Vec<_> =
            classes.map(|record| classes::read(target, &mut sets, record)).collect();

        let mut registers = Registers { findings: sets.findings, ..sets.domain.registers };
        for class in classes {
            match class {
                Ok(class) => {
                    registers.class_positions.insert(class.record.id(), registers.classes.len());
                    registers.classes.push(class);
                }
                Err(error) => {
                    registers.has_invalid_class = true;
                    registers.findings.extend(error.into_finding());
                }
            }
        }
        registers
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (RegisterId, &Register<'w>)> {
        (0..).map(RegisterId).zip(&self.registers)
    }

    pub(super) fn id(&self, record: Record<'_>) -> Option<RegisterId> {
        self.ids.get(&record.id()).copied()
    }

    /// A tuple is named by its members: `R0_R1`.
    pub fn label(&self, id: RegisterId) -> String {
        match &self[id].tuple {
            Some(tuple) => Vec::from_iter(tuple.leaves.iter().map(|&it| self.label(it))).join("_"),
            None => self[id].record.label(),
        }
    }

    /// Its `HWEncoding`. `None` if that is unset, or the register has an error.
    pub(super) fn encoding(&self, id: RegisterId) -> Option<i64> {
        let record = Some(self.prototype(id)).filter(|it| !it.is_broken())?;
        record.get(td::Register::HWEncoding)?.as_int()
    }

    /// The record that has a register's fields. A tuple takes most of them from its first member.
    fn prototype(&self, id: RegisterId) -> Record<'w> {
        self[self[id].tuple.as_ref().map_or(id, |tuple| tuple.leaves[0])].record
    }

    /// The valid ones, in the order of their names.
    pub(super) fn classes(&self) -> &[RegisterClass<'w>] {
        &self.classes
    }

    /// `None` for an invalid class, and for a record that is no `RegisterClass`.
    pub fn class(&self, record: Record<'_>) -> Option<&RegisterClass<'w>> {
        self.class_positions.get(&record.id()).map(|&position| &self.classes[position])
    }

    /// The types of all classes that hold a register, or `None` while an invalid one might.
    pub(super) fn types_of(&self, register: Record<'_>) -> Option<Vec<ByMode<TypeId>>> {
        if self.has_invalid_class {
            return None;
        }
        let id = self.id(register);
        let classes = self.classes.iter().filter(|class| id.is_some_and(|id| class.contains(id)));
        let mut types: Vec<_> = classes.flat_map(|class| &class.types).cloned().collect();
        types.sort();
        types.dedup();
        Some(types)
    }

    /// Whether some class has an integer type, which LLVM's own pattern fragments need.
    pub(super) fn hold_integers(&self, types: &Types<'_>) -> bool {
        let mut held = self.classes.iter().flat_map(|it| &it.types).flat_map(ByMode::entries);
        held.any(|&(_, ty)| types[ty].is_integer || types[ty].name == "iPTR")
    }

    /// Why classes, tuples and other sets could not be read.
    pub(super) fn findings(&self) -> &[Finding] {
        &self.findings
    }

    fn add(&mut self, register: Register<'w>) -> RegisterId {
        self.registers.push(register);
        RegisterId(self.registers.len() as u32 - 1)
    }
}

impl<'w> Index<RegisterId> for Registers<'w> {
    type Output = Register<'w>;

    fn index(&self, id: RegisterId) -> &Register<'w> {
        &self.registers[id.index()]
    }
}
