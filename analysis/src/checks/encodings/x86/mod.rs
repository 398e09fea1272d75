//! The disassembler of X86, which reads an instruction's form, opcode and prefixes, not `Inst`.

mod forms;
mod prefixes;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use self::forms::{Form, ModRm, Role};
use self::prefixes::Prefixes;
use super::conflicts::{self, Conflict};
use crate::checks::Context;
use crate::diagnostics::codes::EncodingCode;
use crate::diagnostics::{Finding, wording};
use crate::records::{Record, Records};
use crate::reuse::in_parallel;
use crate::target::{Checked, Fault, Instruction};

pub(super) fn check(cx: &Context<'_, '_>) -> Vec<Finding> {
    let instructions = cx.target.instructions();
    let mut decoded = instructions.in_opcode_order().to_vec();
    decoded.retain(|&record| is_decoded(record));
    let verdicts = in_parallel(&decoded, |&record| {
        cx.check_cancelled();
        judge(instructions.get(record).ok_or(Fault::Inherited)?)
    });

    let mut by_opcode = BTreeMap::<_, Vec<&Claim<'_>>>::new();
    for claim in verdicts.iter().flatten() {
        for opcode in claim.opcodes.clone() {
            by_opcode.entry((claim.record.int("OpMapBits"), opcode)).or_default().push(claim);
        }
    }
    let found = by_opcode.iter().flat_map(|(&(_, opcode), claims)| {
        (0..claims.len()).filter_map(move |index| {
            let rival = claims[index].rival(&claims[..index])?;
            Some(conflict(cx.records, [rival, claims[index]], opcode))
        })
    });
    let mut findings = conflicts::report(cx.records, found.collect(), "Opcode");
    findings.extend(verdicts.into_iter().filter_map(|verdict| verdict.err()?.into_finding()));
    findings
}

fn is_decoded(record: Record<'_>) -> bool {
    let is_set = |flag| record.flag(flag) == Some(true);
    record.is_a("X86Inst")
        && record.int("FormBits") != Some(0)
        && (!is_set("isCodeGenOnly") || is_set("ForceDisassemble"))
        && !is_set("isAsmParserOnly")
}

/// The machine code that an instruction wants for itself.
struct Claim<'w> {
    record: Record<'w>,
    prefixes: Prefixes,
    opcodes: std::ops::Range<i64>,
    mod_rm: ModRm,
}

fn judge<'w>(instruction: &Instruction<'w>) -> Checked<Claim<'w>> {
    let record = instruction.record;
    let prefixes = Prefixes::of(record)?;
    let form = Form::of(record).ok_or(Fault::Inherited)?;
    check_operands(instruction, &form)?;
    let first = record.int("Opcode").ok_or(Fault::Inherited)?;
    // A span of opcodes that reaches the end of its map is lost, and so is an impossible mode.
    let is_lost = prefixes.is_impossible || (form.opcodes > 1 && first + form.opcodes > 0xFF);
    let opcodes = first..first + if is_lost { 0 } else { form.opcodes };
    Ok(Claim { record, prefixes, opcodes, mod_rm: form.mod_rm })
}

fn check_operands(instruction: &Instruction<'_>, form: &Form<'_>) -> Checked<()> {
    let (record, name) = (instruction.record, form.record);
    // An output that is tied to an input is encoded in that input's place.
    let is_tied = |index| {
        instruction.ties.iter().any(|tie| tie.output.operand == index && tie.input.part == 0)
    };
    let encoded = || instruction.operands.iter().enumerate().filter(|&(index, _)| !is_tied(index));
    let roles = form.required.iter().chain(form.optional);
    let misfit = encoded().zip(roles).find(|((_, operand), role)| !role.fits(operand));
    let expected = || {
        let roles: Vec<_> = form.required.iter().map(Role::to_string).collect();
        roles.join(", then ")
    };
    let (place, message) = if let Some(((index, operand), role)) = misfit {
        let message = format!(
            "`${}` of `{record}` has the type `{}`, where the form `{name}` takes {role}",
            operand.name, operand.record
        );
        (instruction.place_of(index), message)
    } else if encoded().count() < form.required.len() {
        let message = format!(
            "`{record}` has {} to encode, but the form `{name}` takes {}",
            wording::count(encoded().count(), "operand"),
            expected(),
        );
        (record.place().field("InOperandList"), message)
    } else {
        return Ok(());
    };
    let finding = Finding::new(EncodingCode::OperandFormMismatch, place, message);
    let causes = ["Form", "hasVEX_4V", "hasEVEX_K"].map(|field| record.place().field(field)).into();
    let finding = finding.with_note(record.place().field("Form"), "its form is chosen here");
    Err(Finding { causes, ..finding }.into())
}

impl<'w> Claim<'w> {
    /// The claim that this one would replace, of those on the same opcode that come before it.
    fn rival<'c>(&self, earlier: &[&'c Claim<'w>]) -> Option<&'c Claim<'w>> {
        let mut overlapping = earlier.iter().rev().filter(|it| it.mod_rm.overlaps(self.mod_rm));
        let holder = *overlapping.find(|it| it.prefixes.displaces(&self.prefixes))?;
        (holder.prefixes.context == self.prefixes.context && !self.yields_to(holder))
            .then_some(holder)
    }

    /// `nop` is the exchange of the accumulator with itself, and the generator knows it by name.
    fn yields_to(&self, other: &Claim<'w>) -> bool {
        other.record.given_name() == "NOOP"
            && matches!(self.record.given_name(), "XCHG16ar" | "XCHG32ar" | "XCHG64ar")
    }

    fn describe(&self, opcode: i64) -> String {
        let map = self.record.record("OpMap").map(Record::label).unwrap_or_default();
        format!("`{map} {opcode:#04x}{}`", self.mod_rm)
    }
}

fn conflict<'w>(records: Records<'w>, mut pair: [&Claim<'w>; 2], opcode: i64) -> Conflict<'w> {
    pair.sort_by_key(|claim| records.rank(claim.record));
    let [older, newer] = pair.map(|claim| claim.record);
    let [other, own] = pair.map(|claim| claim.describe(opcode));
    let codes =
        if own == other { format!("both are {own}") } else { format!("{own} overlaps {other}") };
    let message = format!(
        "the disassembler cannot tell `{newer}` from `{older}`: {codes}, with the same prefixes; \
         change the opcode or a prefix, or set `isCodeGenOnly`"
    );
    Conflict { newer, older, message, note: format!("`{older}` is {other}") }
}
