//! Registers, tuples of them, and register classes.

mod classes;
mod codes;
mod members;
mod modes;
pub(crate) mod rules;
pub(crate) mod sets;
mod types;

use std::ops::Index;

use records::{Finding, Record, RecordId};
use rustc_hash::FxHashMap;

pub use self::classes::RegisterClass;
pub use self::codes::RegisterCode;
use self::members::Members;
pub use self::modes::{ByMode, Mode, Modes};
use self::sets::Sets;
pub use self::types::{TypeId, Types, ValueType};
use super::Target;
use crate::ReadError;

/// Dense. Defined registers come first, in the order of their definitions, and tuples after them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RegisterId(u32);

impl RegisterId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub struct Register<'w> {
    /// Its definition, or the `RegisterTuples` that makes it.
    pub record: Record<'w>,
    pub tuple: Option<Tuple>,
}

pub struct Tuple {
    /// Its position among the tuples of its record.
    pub position: usize,
    /// One for each of the record's `SubRegIndices`.
    pub members: Box<[RegisterId]>,
    /// The members with every nested tuple spelt out. Together they are its name.
    leaves: Box<[RegisterId]>,
}

impl<'w> Register<'w> {
    /// Empty for a register that assembly cannot name.
    pub fn asm_name(&self) -> &'w str {
        let name = match &self.tuple {
            Some(tuple) => {
                self.record.list("RegAsmNames").and_then(|names| names.get(tuple.position))
            }
            None => self.record.value("AsmName"),
        };
        name.and_then(|name| name.as_str()).unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Registers<'w> {
    registers: Vec<Register<'w>>,
    ids: FxHashMap<RecordId, RegisterId>,
    classes: Vec<RegisterClass<'w>>,
    class_positions: FxHashMap<RecordId, usize>,
    has_faulty_class: bool,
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
        for record in in_order("Register") {
            let id = registers.add(Register { record, tuple: None });
            registers.ids.insert(record.id(), id);
        }

        let mut sets = Sets::new(records, Members::new(registers));
        for record in in_order("RegisterTuples") {
            sets.expand(record);
        }
        for record in in_order("CalleeSavedRegs") {
            members::check_callee_saved(&mut sets, record);
        }
        let classes = records.derived_from("RegisterClass").into_iter();
        let classes: Vec<_> =
            classes.map(|record| classes::read(target, &mut sets, record)).collect();

        let mut registers = Registers { findings: sets.findings, ..sets.domain.registers };
        for class in classes {
            match class {
                Ok(class) => registers.add_class(class),
                Err(fault) => registers.add_faulty_class(fault),
            }
        }
        registers
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (RegisterId, &Register<'w>)> {
        self.registers
            .iter()
            .enumerate()
            .map(|(index, register)| (RegisterId(index as u32), register))
    }

    pub fn id(&self, record: Record<'_>) -> Option<RegisterId> {
        self.ids.get(&record.id()).copied()
    }

    /// A tuple is named by its members: `R0_R1`.
    pub fn label(&self, id: RegisterId) -> String {
        match &self[id].tuple {
            Some(tuple) => {
                let labels: Vec<_> = tuple.leaves.iter().map(|&leaf| self.label(leaf)).collect();
                labels.join("_")
            }
            None => self[id].record.label(),
        }
    }

    /// The record that has a register's fields. A tuple takes most of them from its first member.
    pub fn prototype(&self, id: RegisterId) -> Record<'w> {
        self[self[id].tuple.as_ref().map_or(id, |tuple| tuple.leaves[0])].record
    }

    /// The sound classes, in the order of their names.
    pub fn classes(&self) -> &[RegisterClass<'w>] {
        &self.classes
    }

    /// Whether a class is left out of [`Registers::classes`].
    pub fn has_faulty_class(&self) -> bool {
        self.has_faulty_class
    }

    /// `None` for a faulty class, and for a record that is no `RegisterClass`.
    pub fn class(&self, record: Record<'_>) -> Option<&RegisterClass<'w>> {
        self.class_positions.get(&record.id()).map(|&position| &self.classes[position])
    }

    pub fn classes_of(&self, register: Record<'_>) -> impl Iterator<Item = &RegisterClass<'w>> {
        let id = self.id(register);
        self.classes.iter().filter(move |class| id.is_some_and(|id| class.contains(id)))
    }

    /// The types of all classes that hold a register, or `None` while a faulty one might.
    pub fn types_of(&self, register: Record<'_>) -> Option<Vec<ByMode<TypeId>>> {
        if self.has_faulty_class {
            return None;
        }
        let mut types: Vec<_> = self.classes_of(register).flat_map(|c| &c.types).cloned().collect();
        types.sort();
        types.dedup();
        Some(types)
    }

    /// Why classes, tuples and other sets could not be read.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    fn add(&mut self, register: Register<'w>) -> RegisterId {
        self.registers.push(register);
        RegisterId(self.registers.len() as u32 - 1)
    }

    fn add_class(&mut self, class: RegisterClass<'w>) {
        self.class_positions.insert(class.record.id(), self.classes.len());
        self.classes.push(class);
    }

    fn add_faulty_class(&mut self, fault: ReadError) {
        self.has_faulty_class = true;
        self.findings.extend(fault.into_finding());
    }
}

impl<'w> Index<RegisterId> for Registers<'w> {
    type Output = Register<'w>;

    fn index(&self, id: RegisterId) -> &Register<'w> {
        &self.registers[id.index()]
    }
}
