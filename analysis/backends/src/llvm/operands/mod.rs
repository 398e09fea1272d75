//! Instructions, with their operands and constraints.

pub mod asm_string;
mod codes;
mod constraints;
mod printing;
pub(crate) mod rules;
mod signature;

use std::hash::BuildHasher;
use std::sync::Arc;

use dashmap::DashMap;
use records::{Finding, Fix, Lazy, LazyMap, Place, Record, Records, ValueId, wording};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

pub use self::codes::OperandCode;
pub use self::constraints::{Slot, Tie};
pub use self::signature::Operand;
use self::signature::Signature;
use crate::{Checked, ReadError, Version, error_free};

/// Each instruction is read when it is first asked for, on the thread that asks.
pub struct Instructions<'w> {
    records: Records<'w>,
    version: Version,
    /// The target, if its build makes assembly writers.
    writers_of: Option<Record<'w>>,
    by_name: Lazy<Vec<Record<'w>>>,
    by_opcode: Lazy<Vec<Record<'w>>>,
    read: LazyMap<Checked<Instruction<'w>>>,
    signatures: DashMap<[Option<ValueId>; 2], Lazy<Option<Signature<'w>>>, FxBuildHasher>,
}

impl<'w> Instructions<'w> {
    pub(super) fn new(
        records: Records<'w>,
        version: Version,
        writers_of: Option<Record<'w>>,
    ) -> Instructions<'w> {
        let (by_name, by_opcode) = (Lazy::numbered(0), Lazy::numbered(1));
        let (read, signatures) = (LazyMap::new(records), DashMap::default());
        Instructions { records, version, writers_of, by_name, by_opcode, read, signatures }
    }

    /// All of them, sound or not, in the order of their names.
    pub fn records(&self) -> &[Record<'w>] {
        self.by_name.get(|| self.records.derived_from("Instruction"))
    }

    /// The target's own instructions, as their opcodes are numbered.
    pub fn in_opcode_order(&self) -> &[Record<'w>] {
        self.by_opcode.get(|| {
            let mut own: Vec<_> =
                self.records().iter().copied().filter(|&r| has_own_opcode(r)).collect();
            own.sort_by_cached_key(|record| (record.flag("isPseudo") != Some(true), record.name()));
            own
        })
    }

    /// `None` for a record that is no instruction, or whose operands, constraints or assembly
    /// string are faulty. One misspelt operand would otherwise give an error wherever it is used.
    pub fn get(&self, record: Record<'w>) -> Option<&Instruction<'w>> {
        self.checked(record).ok()
    }

    pub fn checked(&self, record: Record<'w>) -> Result<&Instruction<'w>, &ReadError> {
        self.read.get(record.id(), || self.read(record)).as_ref()
    }

    fn read(&self, record: Record<'w>) -> Checked<Instruction<'w>> {
        if !record.is_a("Instruction") {
            return Err(ReadError::Inherited);
        }
        let Signature { operands, output_count, is_variadic } =
            self.signature(error_free(record)?)?;
        let ties = SmallVec::new();
        let mut instruction = Instruction { record, operands, output_count, is_variadic, ties };
        instruction.ties = constraints::read(&instruction, self.version)?;
        constraints::check_disabled_encodings(&instruction)?;
        if has_own_opcode(record) {
            let writers = self.writers_of.iter().flat_map(|it| it.records("AssemblyWriters"));
            for variant in writers.filter_map(|writer| writer.int("Variant")) {
                printing::check(&instruction, variant as usize)?;
            }
        }
        Ok(instruction)
    }

    /// Faulty lists are read anew each time, as each finding names its instruction.
    fn signature(&self, record: Record<'w>) -> Checked<Signature<'w>> {
        let lists = ["OutOperandList", "InOperandList"].map(|field| record.value_id(field));
        let view = || Lazy::numbered(FxBuildHasher.hash_one(lists) as u32);
        let read = || signature::read(record, self.version);
        let shared = self.signatures.entry(lists).or_insert_with(view).get(|| read().ok()).clone();
        shared.map_or_else(read, Ok)
    }
}

/// False for the instructions that every target has, and for what overrides them.
pub fn has_own_opcode(record: Record<'_>) -> bool {
    record.str("Namespace") != Some("TargetOpcode")
        && !record.is_a("TargetSpecializedStandardPseudoInstruction")
}

#[derive(Debug)]
pub struct Instruction<'w> {
    pub record: Record<'w>,
    /// The outputs, then the inputs, without `variable_ops`.
    pub operands: Arc<[Operand<'w>]>,
    pub output_count: usize,
    pub is_variadic: bool,
    pub ties: SmallVec<[Tie; 1]>,
}

impl<'w> Instruction<'w> {
    pub fn outputs(&self) -> &[Operand<'w>] {
        &self.operands[..self.output_count]
    }

    pub fn inputs(&self) -> &[Operand<'w>] {
        &self.operands[self.output_count..]
    }

    pub fn operand_named(&self, name: &str) -> Option<usize> {
        self.operands.iter().position(|operand| operand.name == name)
    }

    /// The part that this instruction calls `name`, as in `(mem $base, $offset):$address`.
    pub fn part_named(&self, name: &str) -> Option<Slot> {
        self.operands.iter().enumerate().find_map(|(index, operand)| {
            let part = operand.parts.iter().position(|part| part.name == Some(name))?;
            Some(Slot { operand: index, part })
        })
    }

    /// An operand's type in its list.
    pub fn place_of(&self, operand: usize) -> Place {
        self.list_of(operand).argument(self.operands[operand].position)
    }

    pub fn name_place_of(&self, operand: usize) -> Place {
        self.list_of(operand).argument_name(self.operands[operand].position)
    }

    pub fn implicit_defs(&self) -> impl Iterator<Item = Record<'w>> + use<'w> {
        self.record.records("Defs")
    }

    pub fn asm_string(&self) -> &'w str {
        self.record.str("AsmString").unwrap_or_default()
    }

    fn list_of(&self, operand: usize) -> Place {
        let field = if operand < self.output_count { "OutOperandList" } else { "InOperandList" };
        self.record.place().field(field)
    }

    /// The slip may as well be in the operand lists, so they are linked.
    pub fn unknown_operand(&self, name: &str, place: Place) -> Finding {
        let names = self.operands.iter().map(|operand| format!("${}", operand.name));
        let known = match self.operands.len() {
            0 => "it has none".to_owned(),
            _ => format!("it has {}", wording::quoted_list(names, "and")),
        };
        let message = format!("`{}` has no operand `${name}`; {known}", self.record);
        let near = wording::nearest(name, self.operands.iter().map(|operand| operand.name));
        let mut finding = Finding::new(OperandCode::UnknownOperand, place, message)
            .with_fixes(Fix::respellings(name, near));
        if !self.outputs().is_empty() {
            finding = finding.with_note(self.list_of(0), "its outputs are named here");
        }
        finding.with_note(self.list_of(self.output_count), "its inputs are named here")
    }
}
