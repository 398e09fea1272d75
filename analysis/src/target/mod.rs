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

use std::sync::OnceLock;

pub(crate) use self::backends::Backend;
pub(crate) use self::fault::{Checked, Fault, required_records, sound, unset_fields};
pub(crate) use self::instructions::{Instruction, Instructions, Operand, Slot};
pub(crate) use self::modes::{ByMode, Mode, Modes};
pub(crate) use self::registers::{RegisterClass, RegisterId, Registers};
pub(crate) use self::types::{TypeId, Types, ValueType};
pub(crate) use self::version::Version;
use crate::records::{Record, Records};

/// No initialiser here may use rayon: a worker that waits for it could steal a job that needs it.
pub(crate) struct Target<'w> {
    records: Records<'w>,
    record: Record<'w>,
    version: Version,
    backends: OnceLock<Vec<Backend>>,
    modes: OnceLock<Modes<'w>>,
    types: OnceLock<Types<'w>>,
    registers: OnceLock<Registers<'w>>,
    instructions: OnceLock<Instructions<'w>>,
}

impl<'w> Target<'w> {
    /// `None` for a root that defines no `Target`, or whose class of that name is not LLVM's.
    pub(crate) fn new(records: Records<'w>) -> Option<Target<'w>> {
        records.class("Target").filter(|class| class.has_field("InstructionSet"))?;
        let targets = records.derived_unordered("Target").into_iter();
        Some(Target {
            records,
            record: targets.min_by_key(|&target| records.rank(target))?,
            version: Version::of(records),
            backends: OnceLock::new(),
            modes: OnceLock::new(),
            types: OnceLock::new(),
            registers: OnceLock::new(),
            instructions: OnceLock::new(),
        })
    }

    /// Takes the backends that the build names, such as `gen-asm-writer`, in place of a guess.
    pub(crate) fn built_with(self, backends: &[String]) -> Target<'w> {
        let backends: Vec<_> = backends.iter().filter_map(|name| Backend::named(name)).collect();
        Target { backends: backends.into(), ..self }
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
        self.backends.get_or_init(|| Backend::implied_by(self.records)).contains(&backend)
    }

    pub(crate) fn modes(&self) -> &Modes<'w> {
        self.modes.get_or_init(|| Modes::new(self.records))
    }

    pub(crate) fn types(&self) -> &Types<'w> {
        self.types.get_or_init(|| Types::new(self.records, self.modes()))
    }

    pub(crate) fn registers(&self) -> &Registers<'w> {
        self.registers.get_or_init(|| Registers::new(self))
    }

    pub(crate) fn instructions(&self) -> &Instructions<'w> {
        self.instructions.get_or_init(|| Instructions::new(self))
    }

    /// The classes that a `RegisterClass`, `RegClassByHwMode` or `RegisterOperand` stands for.
    /// `None` for any other record, and if one of the classes is faulty.
    pub(crate) fn classes_by_mode(&self, record: Record<'w>) -> Option<ByMode<&RegisterClass<'w>>> {
        let record =
            if record.is_a("RegisterOperand") { record.record("RegClass")? } else { record };
        if record.is_a("RegClassByHwMode") {
            self.modes().select(record)?.try_map(|_, &class| self.registers().class(class))
        } else {
            self.registers().class(record).map(ByMode::always)
        }
    }
}
