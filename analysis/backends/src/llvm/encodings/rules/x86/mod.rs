//! The disassembler of X86, which reads an instruction's form, opcode and prefixes, not `Inst`.

mod forms;
mod prefixes;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use records::{Finding, Record, RecordId, Records, wording};

use self::forms::{Form, ModRm, Role};
use self::prefixes::Prefixes;
use super::conflicts;
use super::conflicts::Conflict;
use crate::llvm::Target;
use crate::llvm::encodings::EncodingCode;
use crate::llvm::operands::Instruction;
use crate::{Checked, Model, ReadError};

pub(super) fn check(cx: &Target<'_>) -> Vec<Finding> {
    let verdicts = cx.each(&super::opcode_order(cx), |cx, record| {
        let instruction = || cx.instructions().get(record).ok_or(ReadError::Inherited);
        is_decoded(record).then(|| judge(instruction()?))
    });
    let verdicts = || verdicts.iter().copied().flatten();

    let mut by_opcode = BTreeMap::<_, Vec<&Claim>>::new();
    for claim in verdicts().flatten() {
        for opcode in claim.opcodes.clone() {
            by_opcode.entry((claim.map, opcode)).or_default().push(claim);
        }
    }
    let found = by_opcode.iter().flat_map(|(&(_, opcode), claims)| {
        (0..claims.len()).filter_map(move |index| {
            let rival = claims[index].rival(cx.records, &claims[..index])?;
            Some(conflict(cx.records, [rival, claims[index]], opcode))
        })
    });
    let mut findings = conflicts::report(cx.records, found.collect(), "Opcode");
    findings
        .extend(verdicts().filter_map(|verdict| verdict.as_ref().err()?.clone().into_finding()));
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
struct Claim {
    record: RecordId,
    map: Option<i64>,
    prefixes: Prefixes,
    opcodes: std::ops::Range<i64>,
    mod_rm: ModRm,
}

fn judge(instruction: &Instruction<'_>) -> Checked<Claim> {
    let record = instruction.record;
    let prefixes = Prefixes::of(record)?;
    let form = Form::of(record).ok_or(ReadError::Inherited)?;
    check_operands(instruction, &form)?;
    let first = record.int("Opcode").ok_or(ReadError::Inherited)?;
    // A span of opcodes that reaches the end of its map is lost, and so is an impossible mode.
    let is_lost = prefixes.is_impossible || (form.opcodes > 1 && first + form.opcodes > 0xFF);
    let opcodes = first..first + if is_lost { 0 } else { form.opcodes };
    Ok(Claim {
        record: record.id(),
        map: record.int("OpMapBits"),
        prefixes,
        opcodes,
        mod_rm: form.mod_rm,
    })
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

impl Claim {
    /// The claim that this one would replace, of those on the same opcode that come before it.
    fn rival<'c>(&self, records: Records<'_>, earlier: &[&'c Claim]) -> Option<&'c Claim> {
        let mut overlapping = earlier.iter().rev().filter(|it| it.mod_rm.overlaps(self.mod_rm));
        let holder = *overlapping.find(|it| it.prefixes.displaces(&self.prefixes))?;
        (holder.prefixes.context == self.prefixes.context && !self.yields_to(records, holder))
            .then_some(holder)
    }

    /// `nop` is the exchange of the accumulator with itself, and the generator knows it by name.
    fn yields_to(&self, records: Records<'_>, other: &Claim) -> bool {
        records.record(other.record).given_name() == "NOOP"
            && matches!(
                records.record(self.record).given_name(),
                "XCHG16ar" | "XCHG32ar" | "XCHG64ar"
            )
    }

    fn describe(&self, records: Records<'_>, opcode: i64) -> String {
        let map =
            records.record(self.record).record("OpMap").map(Record::label).unwrap_or_default();
        format!("`{map} {opcode:#04x}{}`", self.mod_rm)
    }
}

fn conflict<'w>(records: Records<'w>, mut pair: [&Claim; 2], opcode: i64) -> Conflict<'w> {
    pair.sort_by_key(|claim| records.rank(records.record(claim.record)));
    let [older, newer] = pair.map(|claim| records.record(claim.record));
    let [other, own] = pair.map(|claim| claim.describe(records, opcode));
    let codes =
        if own == other { format!("both are {own}") } else { format!("{own} overlaps {other}") };
    let message = format!(
        "the disassembler cannot tell `{newer}` from `{older}`: {codes}, with the same prefixes; \
         change the opcode or a prefix, or set `isCodeGenOnly`"
    );
    Conflict { newer, older, message, note: format!("`{older}` is {other}") }
}
