//! The disassembler of X86, which reads an instruction's form, opcode and prefixes, not `Inst`.

mod forms;
mod operand_types;
mod prefixes;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use records::{Field, Finding, Record, RecordId, Records, kind, wording};

use self::forms::{Form, ModRm, OperandRole};
use self::prefixes::Prefixes;
use super::build;
use super::conflicts::{Conflict, report};
use crate::generator::Disassembler;
use crate::llvm::Target;
use crate::llvm::encodings::EncodingCode;
use crate::llvm::operands::Instruction;
use crate::{Checked, Model, ReadError, Release, fields, findings_of, release, td};

pub(super) fn invalid_instructions(target: &Target<'_>) -> Vec<Finding> {
    findings_of(encodings(target).map(|it| it.as_ref().map_err(Clone::clone)))
}

pub(super) fn conflicts(target: &Target<'_>) -> Vec<Finding> {
    let mut by_opcode = BTreeMap::<_, Vec<&X86Encoding>>::new();
    for encoding in encodings(target).flatten() {
        for opcode in encoding.opcodes.clone() {
            by_opcode.entry((encoding.map, opcode)).or_default().push(encoding);
        }
    }
    let found = by_opcode.iter().flat_map(|(&(_, opcode), encodings)| {
        (0..encodings.len()).filter_map(move |index| {
            let replaced = encodings[index].replaced(target.records, &encodings[..index])?;
            Some(conflict(target.records, [replaced, encodings[index]], opcode))
        })
    });
    report(target.records, found.collect(), td::X86Inst::Opcode.name())
}

/// Of each decoded instruction, in the order of opcodes. Memoized for each record.
fn encodings<'w>(target: &Target<'w>) -> impl Iterator<Item = &'w Checked<X86Encoding>> {
    let records = build::uses(target, Disassembler::X86).then(|| super::opcode_order(target));
    let encodings = target.each(&records.unwrap_or_default(), |target, record| {
        let instruction = || target.instructions().get(record).ok_or(ReadError::Inherited);
        is_decoded(record).then(|| read(instruction()?, target.release()))
    });
    encodings.into_iter().flatten()
}

fn is_decoded(record: Record<'_>) -> bool {
    let is_set = |flag| record.get(flag) == Some(true);
    record.is_a(td::X86Inst)
        && number(record, td::X86Inst::FormBits) != Some(0)
        && (!is_set(td::Instruction::isCodeGenOnly) || is_set(td::X86Inst::ForceDisassemble))
        && !is_set(td::Instruction::isAsmParserOnly)
}

fn number(record: Record<'_>, field: Field<kind::bits>) -> Option<i64> {
    record.value(field)?.as_int()
}

/// The machine code that decodes to an instruction.
struct X86Encoding {
    record: RecordId,
    map: Option<i64>,
    prefixes: Prefixes,
    opcodes: std::ops::Range<i64>,
    mod_rm: ModRm,
}

fn read(instruction: &Instruction<'_>, release: Release) -> Checked<X86Encoding> {
    let record = instruction.record;
    let prefixes = Prefixes::of(record)?;
    let form = Form::of(record).ok_or(ReadError::Inherited)?;
    check_operands(instruction, &form, release)?;
    let first = number(record, td::X86Inst::Opcode).ok_or(ReadError::Inherited)?;
    // A span of opcodes that reaches the end of its map is dropped, as is an impossible mode.
    let is_lost = prefixes.is_impossible || (form.opcodes > 1 && first + form.opcodes > 0xFF);
    let opcodes = first..first + if is_lost { 0 } else { form.opcodes };
    let map = number(record, td::X86Inst::OpMapBits);
    Ok(X86Encoding { record: record.id(), map, prefixes, opcodes, mod_rm: form.mod_rm })
}

fn check_operands(instruction: &Instruction<'_>, form: &Form<'_>, release: Release) -> Checked<()> {
    let (record, name) = (instruction.record, form.record);
    // An output that is tied to an input is encoded in that input's place.
    let is_tied = |index| {
        instruction.ties.iter().any(|tie| tie.output.operand == index && tie.input.part == 0)
    };
    let encoded = || instruction.operands.iter().enumerate().filter(|&(index, _)| !is_tied(index));
    let roles = form.required.iter().chain(form.optional);
    let mismatch = encoded().zip(roles.clone()).find(|((_, operand), role)| !role.fits(operand));
    let knows_all_types = release.surely_has(release::HAS_NO_OTHER_X86_OPERANDS);
    let unlisted = encoded().zip(roles).find(|&((_, operand), &role)| {
        knows_all_types && operand_types::of(role).all(|it| it != operand.record.given_name())
    });
    let (place, message) = if let Some(((index, operand), role)) = mismatch {
        let message = format!(
            "`${}` of `{record}` has the type `{}`, where the form `{name}` takes {role}",
            operand.name, operand.record
        );
        (instruction.place_of(index), message)
    } else if encoded().count() < form.required.len() {
        let message = format!(
            "`{record}` has {} to encode, but the form `{name}` takes {}",
            wording::count(encoded().count(), "operand"),
            form.required.iter().map(OperandRole::to_string).collect::<Vec<_>>().join(", then "),
        );
        (record.place().field(td::Instruction::InOperandList), message)
    } else if let Some(((index, operand), role)) = unlisted {
        let message = format!(
            "`${}` of `{record}` has the type `{}`, which the disassembler of this release does \
             not know as {role} in this place of the form `{name}`",
            operand.name, operand.record
        );
        (instruction.place_of(index), message)
    } else {
        return Ok(());
    };
    let finding = Finding::new(EncodingCode::OperandFormMismatch, place, message);
    let causes = fields![td::X86Inst: Form, hasVEX_4V, hasEVEX_K];
    let causes = causes.iter().map(|&field| record.place().field(field)).collect();
    let finding =
        finding.with_note(record.place().field(td::X86Inst::Form), "its form is chosen here");
    Err(Finding { causes, ..finding }.into())
}

impl X86Encoding {
    /// The encoding that this one would replace, of those on the same opcode that come before it.
    fn replaced<'c>(&self, records: Records<'_>, earlier: &[&'c Self]) -> Option<&'c Self> {
        let mut overlapping = earlier.iter().rev().filter(|it| it.mod_rm.overlaps(self.mod_rm));
        let holder = *overlapping.find(|it| it.prefixes.displaces(&self.prefixes))?;
        (holder.prefixes.context == self.prefixes.context && !self.yields_to(records, holder))
            .then_some(holder)
    }

    /// `nop` is the exchange of the accumulator with itself, and the generator knows it by name.
    fn yields_to(&self, records: Records<'_>, other: &X86Encoding) -> bool {
        let [own, other] = [self, other].map(|it| records.record(it.record).given_name());
        other == "NOOP" && matches!(own, "XCHG16ar" | "XCHG32ar" | "XCHG64ar")
    }

    fn describe(&self, records: Records<'_>, opcode: i64) -> String {
        let map = records.record(self.record).get(td::X86Inst::OpMap).map(Record::label);
        format!("`{} {opcode:#04x}{}`", map.unwrap_or_default(), self.mod_rm)
    }
}

fn conflict<'w>(records: Records<'w>, mut pair: [&X86Encoding; 2], opcode: i64) -> Conflict<'w> {
    pair.sort_by_key(|encoding| records.rank(records.record(encoding.record)));
    let [older, newer] = pair.map(|encoding| records.record(encoding.record));
    let [other, own] = pair.map(|encoding| encoding.describe(records, opcode));
    let codes =
        if own == other { format!("both are {own}") } else { format!("{own} overlaps {other}") };
    let message = format!(
        "the disassembler cannot tell `{newer}` from `{older}`: {codes}, with the same prefixes; \
         change the opcode or a prefix, or set `isCodeGenOnly`"
    );
    Conflict { newer, older, message, note: format!("`{older}` is {other}") }
}
