//! Instructions, with their operands and constraints.

pub mod asm_string;
mod asm_writer;
mod codes;
mod constraints;
pub(crate) mod rules;
mod signature;

use std::hash::BuildHasher;
use std::sync::Arc;

use dashmap::DashMap;
use records::{Field, Finding, Fix, Lazy, LazyMap, Place, Record, ValueId, kind, wording};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

pub(super) use self::codes::OperandCode;
pub(super) use self::constraints::{Slot, Tie};
pub(super) use self::signature::Operand;
use self::signature::Signature;
use super::Target;
use super::assembly::WRITERS;
use crate::td::Instruction::{AsmString, Defs, InOperandList, Namespace, OutOperandList, isPseudo};
use crate::{Checked, Context, ReadError, error_free, td};

/// Each instruction is read when it is first asked for, on the thread that asks.
pub(super) struct Instructions<'w> {
    cx: Context<'w>,
    by_name: Lazy<Vec<Record<'w>>>,
    by_opcode: Lazy<Vec<Record<'w>>>,
    read: LazyMap<Checked<Instruction<'w>>>,
    signatures: DashMap<[Option<ValueId>; 2], Lazy<Option<Signature<'w>>>, FxBuildHasher>,
}

impl<'w> Instructions<'w> {
    pub(super) fn new(cx: Context<'w>) -> Instructions<'w> {
        let (by_name, by_opcode) = (Lazy::numbered(0), Lazy::numbered(1));
        let (read, signatures) = (LazyMap::new(cx.records), DashMap::default());
        Instructions { cx, by_name, by_opcode, read, signatures }
    }

    /// All of them, even those with errors, in the order of their names.
    pub(super) fn records(&self) -> &[Record<'w>] {
        self.by_name.get(|| self.cx.records.derived_from(td::Instruction))
    }

    /// The target's own instructions, as their opcodes are numbered.
    pub(super) fn in_opcode_order(&self) -> &[Record<'w>] {
        self.by_opcode.get(|| {
            let own = self.records().iter().copied().filter(|&record| has_own_opcode(record));
            let mut own =
                Vec::from_iter(own.map(|it| ((it.get(isPseudo) != Some(true), it.name()), it)));
            // They are nearly in this order already, which a stable sort makes use of.
            own.sort_by(|left, right| left.0.cmp(&right.0));
            own.into_iter().map(|(_, record)| record).collect()
        })
    }

    /// `None` for a record that is no instruction, or whose operands, constraints or assembly
    /// string are invalid. One misspelt operand would otherwise give an error wherever it is used.
    pub(super) fn get(&self, record: Record<'w>) -> Option<&Instruction<'w>> {
        self.checked(record).ok()
    }

    fn checked(&self, record: Record<'w>) -> Result<&Instruction<'w>, &ReadError> {
        self.read.get(record.id(), || self.read(record)).as_ref()
    }

    fn read(&self, record: Record<'w>) -> Checked<Instruction<'w>> {
        if !record.is_a(td::Instruction) {
            return Err(ReadError::Inherited);
        }
        let Signature { operands, output_count, is_variadic } =
            self.signature(error_free(record)?)?;
        let (ties, early_clobbers) = Default::default();
        let mut instruction =
            Instruction { record, operands, output_count, is_variadic, ties, early_clobbers };
        (instruction.ties, instruction.early_clobbers) =
            constraints::read(&instruction, self.cx.release())?;
        constraints::check_disabled_encodings(&instruction)?;
        if has_own_opcode(record) {
            for variant in
                WRITERS.generated(self.cx).filter_map(|it| it.get(td::AsmWriter::Variant))
            {
                asm_writer::check(&instruction, variant as usize)?;
            }
        }
        Ok(instruction)
    }

    /// Shared by instructions with equal lists, unless invalid: a finding names its instruction.
    fn signature(&self, record: Record<'w>) -> Checked<Signature<'w>> {
        let lists = [OutOperandList, InOperandList].map(|field| record.value_id(field));
        let lazy = || Lazy::numbered(FxBuildHasher.hash_one(lists) as u32);
        let read = || signature::read(record, self.cx.config);
        let shared = self.signatures.entry(lists).or_insert_with(lazy).get(|| read().ok()).clone();
        shared.map_or_else(read, Ok)
    }
}

/// What an instruction's `Constraints` say of one operand, or of one named part.
pub struct OperandConstraints {
    pub is_clobbered_early: bool,
    /// As in `$rd` or `$address.base`.
    pub tied_to: Vec<String>,
}

impl OperandConstraints {
    /// `None` if the instruction is invalid.
    pub fn of<'w>(target: &Target<'w>, record: Record<'w>, name: &str) -> Option<Self> {
        let instruction = target.instructions().get(record)?;
        let (part, operand) = (instruction.part_named(name), instruction.operand_named(name));
        let is_own = |slot: Slot| part == Some(slot) || operand == Some(slot.operand);
        let ends =
            instruction.ties.iter().flat_map(|it| [(it.output, it.input), (it.input, it.output)]);
        let others = ends.filter(|&(own, _)| is_own(own));
        Some(OperandConstraints {
            is_clobbered_early: instruction.early_clobbers.iter().copied().any(is_own),
            tied_to: others.map(|(_, other)| instruction.reference_to(other)).collect(),
        })
    }
}

/// False for the instructions that every target has, and for what overrides them.
pub(super) fn has_own_opcode(record: Record<'_>) -> bool {
    record.get(Namespace) != Some("TargetOpcode")
        && !record.is_a(td::TargetSpecializedStandardPseudoInstruction)
}

#[derive(Debug)]
pub(super) struct Instruction<'w> {
    pub(super) record: Record<'w>,
    /// The outputs, then the inputs, without `variable_ops`.
    pub(super) operands: Arc<[Operand<'w>]>,
    pub(super) output_count: usize,
    pub(super) is_variadic: bool,
    pub(super) ties: SmallVec<[Tie; 1]>,
    early_clobbers: Vec<Slot>,
}

impl<'w> Instruction<'w> {
    pub(super) fn outputs(&self) -> &[Operand<'w>] {
        &self.operands[..self.output_count]
    }

    pub(super) fn inputs(&self) -> &[Operand<'w>] {
        &self.operands[self.output_count..]
    }

    pub(super) fn operand_named(&self, name: &str) -> Option<usize> {
        self.operands.iter().position(|operand| operand.name == name)
    }

    /// The part that this instruction calls `name`, as in `(mem $base, $offset):$address`.
    pub(super) fn part_named(&self, name: &str) -> Option<Slot> {
        self.operands.iter().enumerate().find_map(|(index, operand)| {
            let part = operand.parts.iter().position(|part| part.name == Some(name))?;
            Some(Slot { operand: index, part })
        })
    }

    fn reference_to(&self, slot: Slot) -> String {
        let Operand { name, parts, .. } = &self.operands[slot.operand];
        match parts.get(slot.part).map(|part| (part.name, part.declared_name)) {
            Some((Some(own), _)) => format!("${own}"),
            Some((None, Some(part))) if parts.len() > 1 => format!("${name}.{part}"),
            _ => format!("${name}"),
        }
    }

    /// An operand's type in its list.
    pub(super) fn place_of(&self, operand: usize) -> Place {
        self.list_of(operand).argument(self.operands[operand].position)
    }

    pub(super) fn name_place_of(&self, operand: usize) -> Place {
        self.list_of(operand).argument_name(self.operands[operand].position)
    }

    /// The place of `piece`, which is a slice of a string field.
    pub(super) fn text_place(&self, field: Field<kind::string>, piece: &str) -> Place {
        let text = self.record.get(field).unwrap_or_default();
        let start = piece.as_ptr().addr() - text.as_ptr().addr();
        self.record.place().field(field).text(start..start + piece.len())
    }

    /// The output that an input is tied to, if the input takes a single slot.
    pub(super) fn tied_output(&self, input: usize) -> Option<Slot> {
        let tie = self.ties.iter().find(|tie| tie.input.operand == input)?;
        (self.operands[input].slot_count() == 1).then_some(tie.output)
    }

    pub(super) fn implicit_defs(&self) -> impl Iterator<Item = Record<'w>> + use<'w> {
        self.record.records(Defs)
    }

    pub(super) fn asm_string(&self) -> &'w str {
        self.record.get(AsmString).unwrap_or_default()
    }

    fn list_of(&self, operand: usize) -> Place {
        let field = if operand < self.output_count { OutOperandList } else { InOperandList };
        self.record.place().field(field)
    }

    /// The mistake may instead be in the operand lists, so they are linked.
    pub(super) fn unknown_operand(&self, name: &str, place: Place) -> Finding {
        let names = self.operands.iter().map(|operand| format!("${}", operand.name));
        let known = match self.operands.len() {
            0 => "it has none".to_owned(),
            _ => format!("it has {}", wording::quoted_list(names, "and")),
        };
        let message = format!("`{}` has no operand `${name}`; {known}", self.record);
        let near = wording::nearest(name, self.operands.iter().map(|operand| operand.name));
        let mut finding = Finding::new(OperandCode::UnknownOperand, place, message)
            .with_fixes(Fix::renames(name, near));
        if !self.outputs().is_empty() {
            finding = finding.with_note(self.list_of(0), "its outputs are named here");
        }
        finding.with_note(self.list_of(self.output_count), "its inputs are named here")
    }
}
