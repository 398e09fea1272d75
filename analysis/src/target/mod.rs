//! Typed views of the records that describe an LLVM target.
//!
//! Each view is built when it is first asked for. Whatever a view cannot read is left out of it
//! and kept as a finding, so that one check reports the slip and all others stay silent.

pub(crate) mod asm_string;
pub(crate) mod assembly;
mod backends;
pub(crate) mod encodings;
mod fault;
mod instructions;
mod modes;
pub(crate) mod patterns;
mod registers;
pub(crate) mod scheduling;
pub(crate) mod sets;
#[cfg(test)]
mod tests;
mod types;
mod version;

use self::assembly::Assembler;
pub(crate) use self::backends::Backend;
pub(crate) use self::fault::{Checked, Fault, required_records, sound, unset_fields};
pub(crate) use self::instructions::{Instruction, Instructions, Operand, Slot, has_own_opcode};
pub(crate) use self::modes::{ByMode, Mode, Modes};
pub(crate) use self::registers::{RegisterClass, RegisterId, Registers};
pub(crate) use self::types::{TypeId, Types, ValueType};
pub(crate) use self::version::Version;
use crate::records::{Record, RecordId, Records};
use crate::reuse::{self, View};

pub(crate) struct Target<'w> {
    records: Records<'w>,
    record: Record<'w>,
    version: Version,
    backends: Vec<Backend>,
    modes: View<Modes<'w>>,
    types: View<Types<'w>>,
    registers: View<Registers<'w>>,
    instructions: Instructions<'w>,
    assembler: View<Option<Assembler<'w>>>,
}

impl<'w> Target<'w> {
    /// `None` for a root that defines no `Target`, or whose class of that name is not LLVM's.
    pub(crate) fn new(records: Records<'w>) -> Option<Target<'w>> {
        Target::built_with(records, None)
    }

    /// Takes the backends that the build names, such as `gen-asm-writer`, in place of a guess.
    pub(crate) fn built_with(records: Records<'w>, named: Option<&[String]>) -> Option<Self> {
        records.class("Target").filter(|class| class.has_field("InstructionSet"))?;
        let targets = records.derived_from("Target").into_iter();
        let record = targets.reduce(|a, b| std::cmp::min_by_key(a, b, |&it| records.rank(it)))?;
        let version = Version::of(records);
        let backends = named.map_or_else(
            || Backend::implied_by(records),
            |names| names.iter().filter_map(|name| Backend::named(name)).collect(),
        );
        let writers_of = backends.contains(&Backend::AsmWriter).then_some(record);
        let instructions = Instructions::new(records, version, writers_of);
        let (modes, types, registers, assembler) = Default::default();
        Some(Target {
            records,
            record,
            version,
            backends,
            modes,
            types,
            registers,
            instructions,
            assembler,
        })
    }

    /// What a job learns from the target without a look at any record.
    pub(crate) fn basis(&self) -> impl std::hash::Hash {
        (self.record.id(), self.version, &self.backends)
    }

    pub(crate) fn records(&self) -> Records<'w> {
        self.records
    }

    /// The first `Target` record.
    pub(crate) fn record(&self) -> Record<'w> {
        self.record
    }

    pub(crate) fn version(&self) -> Version {
        self.version
    }

    pub(crate) fn runs(&self, backend: Backend) -> bool {
        self.backends.contains(&backend)
    }

    pub(crate) fn modes(&self) -> &Modes<'w> {
        self.modes.get(|| Modes::new(self.records))
    }

    pub(crate) fn types(&self) -> &Types<'w> {
        self.types.get(|| Types::new(self.records, self.modes()))
    }

    pub(crate) fn registers(&self) -> &Registers<'w> {
        self.registers.get(|| Registers::new(self))
    }

    pub(crate) fn instructions(&self) -> &Instructions<'w> {
        &self.instructions
    }

    /// `None` if the build makes no assembler, or its `AsmParser` is faulty.
    pub(crate) fn assembler(&self) -> Option<&Assembler<'w>> {
        self.assembler.get(|| Assembler::new(self)).as_ref()
    }

    /// The classes that a `RegisterClass`, `RegClassByHwMode` or `RegisterOperand` stands for.
    /// `None` for any other record, and if one of the classes is faulty.
    pub(crate) fn classes_by_mode(&self, record: Record<'w>) -> Option<ByMode<ClassTypes>> {
        let record =
            if record.is_a("RegisterOperand") { record.record("RegClass")? } else { record };
        if record.is_a("RegClassByHwMode") {
            self.modes().select(record)?.try_map(|_, &class| self.class_types(class))
        } else {
            self.class_types(record).map(ByMode::always)
        }
    }
}

/// What patterns need of the registers. These outlast an edit, which spares it expanding all sets.
impl<'w> Target<'w> {
    fn class_types(&self, class: Record<'w>) -> Option<ClassTypes> {
        reuse::of_record(self, class.id(), |target, id| {
            let class = target.registers().class(target.records.record(id))?;
            Some(ClassTypes { id, types: class.types.to_vec(), is_artificial: class.is_artificial })
        })
    }

    /// The types of all classes that hold a register, or `None` while a faulty one might.
    pub(crate) fn register_types(&self, register: Record<'w>) -> Option<Vec<ByMode<TypeId>>> {
        reuse::of_record(self, register.id(), |target, id| {
            target.registers().types_of(target.records.record(id))
        })
    }

    /// False if an error may have hidden a register class.
    pub(crate) fn knows_all_classes(&self) -> bool {
        self.records.is_complete()
            && !reuse::once(self, |target| target.registers().has_faulty_class())
    }
}

#[derive(Clone)]
pub(crate) struct ClassTypes {
    pub(crate) id: RecordId,
    pub(crate) types: Vec<ByMode<TypeId>>,
    pub(crate) is_artificial: bool,
}
