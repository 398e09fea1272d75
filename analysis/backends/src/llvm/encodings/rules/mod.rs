//! What the code emitter and the disassembler demand of encodings.

mod build;
mod conflicts;
mod decoders;
mod fields;
mod layout;
mod separation;
mod tables;
#[cfg(test)]
mod tests;
mod webassembly;
mod x86;

use std::sync::Arc;

use records::{Bits, Dag, Finding, Record, RecordId, Value};

use self::build::Build;
pub(crate) use self::build::Disassembler;
use self::decoders::Unencoded;
use self::tables::Entry;
use crate::llvm::encodings::{Encoding, Pattern, Segments};
use crate::llvm::operands::Instruction;
use crate::llvm::{Target, TargetRule};
use crate::{Checked, Model, ReadError, error_free};

pub(crate) static RULES: &[TargetRule] = {
    use crate::llvm::encodings::EncodingCode::*;
    &[TargetRule::root(check).reports(&[
        &MissingEncoding,
        &UnsetEncodingField,
        &FieldWithoutOperand,
        &OperandWithoutField,
        &DisabledOperandEncoded,
        &MissingOperandDecoder,
        &DecoderWithNamedParts,
        &EncodingSize,
        &InvalidSoftFail,
        &MalformedSegment,
        &DecodingConflict,
        &OperandFormMismatch,
        &InvalidVectorPrefix,
        &UndecodableOpcode,
        &EncodingLimit,
        &crate::llvm::operands::OperandCode::UnknownOperand,
    ])]
};

fn check(cx: &Target<'_>) -> Vec<Finding> {
    let Some(build) = Build::new(cx, cx.once(build::has_variable_length)) else {
        return Vec::new();
    };
    let mut findings = match build.disassembler {
        Some(Disassembler::X86) => x86::check(cx),
        Some(Disassembler::WebAssembly) => cx.once(webassembly::check),
        Some(Disassembler::Common) | None => Vec::new(),
    };
    if build.has_emitter || build.disassembler == Some(Disassembler::Common) {
        findings.extend(check_inst_fields(cx, &build));
    }
    findings
}

/// One encoding, with its first fault or else its entry in the disassembler's tables.
struct Judged {
    verdict: Checked<Option<Entry>>,
    unencoded: Option<Box<Unencoded>>,
}

fn opcode_order(cx: &Target<'_>) -> Arc<[RecordId]> {
    cx.once(|cx| cx.instructions().in_opcode_order().iter().map(|it| it.id()).collect())
}

fn check_inst_fields(cx: &Target<'_>, build: &Build) -> Vec<Finding> {
    let records = [opcode_order(cx), cx.records.member_ids("AdditionalEncoding")].concat();
    // Jobs that asked for this themselves would each depend on all instructions.
    let judged = match build.has_variable_length {
        true => cx.each(&records, |cx, record| judge_all(cx, record, true)),
        false => cx.each(&records, |cx, record| judge_all(cx, record, false)),
    };
    let (mut entries, mut faults, mut unencoded) = (Vec::new(), Vec::new(), Vec::new());
    for judged in judged.into_iter().flatten() {
        unencoded.extend(judged.unencoded.as_deref());
        match &judged.verdict {
            Ok(entry) => entries.extend(entry),
            Err(fault) => faults.push(fault.clone()),
        }
    }
    let is_whole = faults.is_empty();
    let mut findings: Vec<_> = faults.into_iter().filter_map(ReadError::into_finding).collect();
    if build.is_little_endian && findings.is_empty() {
        findings.extend(cx.once(layout::irreversible));
    }
    findings.extend(decoders::unencoded_operands(cx, &unencoded));
    if build.rejects_conflicts() {
        findings.extend(tables::conflicts(cx, build, &entries, is_whole));
    }
    findings
}

/// The encodings of an instruction, or an additional one.
fn judge_all<'w>(cx: &Target<'w>, record: Record<'w>, is_variable: bool) -> Box<[Judged]> {
    let Some(build) = &Build::new(cx, is_variable) else { return Box::default() };
    let encodings = match record.is_a("Instruction") {
        true => Encoding::all_of(record, cx.modes()),
        false => Encoding::additional(record).into_iter().collect(),
    };
    let judged = encodings.into_iter().map(|encoding| {
        let instruction = cx.instructions().get(encoding.instruction);
        let verdict =
            instruction.ok_or(ReadError::Inherited).and_then(|it| judge(build, encoding, it));
        let decoded = instruction.filter(|_| matches!(verdict, Ok(Some(_))));
        Judged {
            unencoded: decoded.and_then(|it| Unencoded::first(build, encoding, it)).map(Box::new),
            verdict: verdict.map(|pattern| Some(Entry::new(encoding, pattern?))),
        }
    });
    judged.collect()
}

fn judge<'w>(
    build: &Build,
    encoding: Encoding<'w>,
    instruction: &Instruction<'w>,
) -> Checked<Option<Pattern>> {
    match (error_free(encoding.record)?.value("Inst"), build.has_variable_length) {
        (Some(Value::Bits(inst)), false) => judge_fixed(build, encoding, instruction, inst),
        (Some(Value::Dag(inst)), true) => judge_variable(build, encoding, instruction, inst),
        (inst, _) => layout::without_encoding(build, encoding, inst).map(|()| None),
    }
}

fn judge_fixed<'w>(
    build: &Build,
    encoding: Encoding<'w>,
    instruction: &Instruction<'w>,
    inst: Bits<'w>,
) -> Checked<Option<Pattern>> {
    if build.emits(encoding) {
        fields::check_set(encoding.instruction, "PostEncoderMethod")?;
        fields::check_fields(build, encoding, instruction, inst)?;
    }
    if !build.decodes(encoding)? {
        return Ok(None);
    }
    let Some(pattern) = layout::fixed_pattern(build, encoding, inst)? else { return Ok(None) };
    fields::check_decoder_settings(encoding)?;
    if !encoding.has_own_decoder() && !build.decodes_by_position {
        decoders::check_complex_operands(build, instruction)?;
    }
    Ok(Some(pattern))
}

fn judge_variable<'w>(
    build: &Build,
    encoding: Encoding<'w>,
    instruction: &Instruction<'w>,
    inst: Dag<'w>,
) -> Checked<Option<Pattern>> {
    let (is_emitted, is_decoded) = (build.emits(encoding), build.decodes(encoding)?);
    if !is_emitted && !is_decoded {
        return Ok(None);
    }
    let segments = Segments::read(encoding, inst)?;
    let pattern =
        if is_decoded { layout::variable_pattern(build, encoding, &segments)? } else { None };
    if is_emitted || (pattern.is_some() && !encoding.has_own_decoder()) {
        fields::check_references(encoding, instruction, &segments)?;
    }
    if pattern.is_some() {
        fields::check_decoder_settings(encoding)?;
    }
    Ok(pattern)
}
