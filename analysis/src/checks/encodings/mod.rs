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

use self::build::{Build, Disassembler};
use self::tables::Entry;
use super::Context;
use crate::diagnostics::Finding;
use crate::records::{Bits, Dag, Value};
use crate::reuse::in_parallel;
use crate::target::encodings::{Encoding, Pattern, Segments};
use crate::target::{Checked, Fault, Instruction, sound};

pub(super) fn check(cx: &Context<'_, '_>) -> Vec<Finding> {
    let Some(build) = Build::new(cx) else { return Vec::new() };
    let mut findings = match build.disassembler {
        Some(Disassembler::X86) => x86::check(cx),
        Some(Disassembler::WebAssembly) => webassembly::check(cx),
        Some(Disassembler::Common) | None => Vec::new(),
    };
    if build.has_emitter || build.disassembler == Some(Disassembler::Common) {
        findings.extend(check_inst_fields(cx, &build));
    }
    findings
}

fn check_inst_fields(cx: &Context<'_, '_>, build: &Build) -> Vec<Finding> {
    let (instructions, modes) = (cx.target.instructions(), cx.target.modes());
    let own = instructions.in_opcode_order().iter();
    let own = own.flat_map(|&instruction| Encoding::all_of(instruction, modes));
    let additional = cx.records.derived_from("AdditionalEncoding").into_iter();
    let encodings: Vec<_> = own.chain(additional.filter_map(Encoding::additional)).collect();
    let verdicts = in_parallel(&encodings, |&encoding| {
        cx.check_cancelled();
        judge(build, encoding, instructions.get(encoding.instruction).ok_or(Fault::Inherited)?)
    });

    let is_whole = verdicts.iter().all(Result::is_ok);
    let (mut entries, mut findings) = (Vec::new(), Vec::new());
    for verdict in verdicts {
        match verdict {
            Ok(entry) => entries.extend(entry),
            Err(fault) => findings.extend(fault.into_finding()),
        }
    }
    if build.is_little_endian && findings.is_empty() {
        findings.extend(layout::irreversible(cx));
    }
    findings.extend(decoders::unencoded_operands(cx, build, &entries));
    if build.rejects_conflicts() {
        findings.extend(tables::conflicts(cx, build, &entries, is_whole));
    }
    findings
}

/// The first fault of an encoding, or else its entry in the disassembler's tables, if it has one.
fn judge<'w>(
    build: &Build,
    encoding: Encoding<'w>,
    instruction: &Instruction<'w>,
) -> Checked<Option<Entry<'w>>> {
    let pattern = match (sound(encoding.record)?.get("Inst"), build.has_variable_length) {
        (Some(Value::Bits(inst)), false) => judge_fixed(build, encoding, instruction, inst)?,
        (Some(Value::Dag(inst)), true) => judge_variable(build, encoding, instruction, inst)?,
        (inst, _) => layout::without_encoding(build, encoding, inst).map(|()| None)?,
    };
    Ok(pattern.map(|pattern| Entry { encoding, pattern }))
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
