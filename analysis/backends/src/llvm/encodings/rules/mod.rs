//! Rules of the code emitter and the disassembler.

mod build;
mod conflicts;
mod decoders;
mod fields;
mod layout;
mod lints;
mod separation;
mod tables;
#[cfg(test)]
mod tests;
mod webassembly;
mod x86;

use std::sync::Arc;

use records::{Field, Finding, Record, RecordId, Value};

use self::build::Build;
use self::decoders::{Unencoded, first_unencoded};
use self::tables::TableEntry;
use super::EncodingCode::*;
use super::EncodingLint::*;
use super::{BitPattern, Encoding, Segments};
use crate::llvm::operands::Instruction;
use crate::llvm::operands::OperandCode::{InvalidPartReference, UnknownOperand};
use crate::llvm::{Target, TargetRule};
use crate::{
    Checked, Generator, Model, ReadError, error_free, findings_of, release, require_values, td,
};

const DECODER: &[Generator] = &[Generator::Disassembler];
const EMITTER: &[Generator] = &[Generator::Emitter];
const BOTH: &[Generator] = &[Generator::Emitter, Generator::Disassembler];

#[rustfmt::skip]
pub(crate) static RULES: &[TargetRule] = &[
    TargetRule::root(x86::conflicts).reports(&[&DecodingConflict]).enforced_by(DECODER),
    TargetRule::root(x86::invalid_instructions)
        .reports(&[&OperandFormMismatch, &InvalidVectorPrefix]).enforced_by(DECODER),
    TargetRule::root(webassembly::check).reports(&[&UndecodableOpcode]).enforced_by(DECODER),
    TargetRule::root(invalid_encodings).enforced_by(BOTH).reports(&[
        &MissingEncoding, &UnsetEncodingField, &FieldWithoutOperand, &DisabledOperandEncoded,
        &MissingOperandDecoder, &DecoderWithNamedParts, &EncodingSize, &InvalidSoftFail,
        &MalformedSegment, &EncodingLimit, &UnknownOperand, &InvalidPartReference,
    ]),
    TargetRule::root(decoders::unencoded_operands)
        .reports(&[&OperandWithoutField, &MissingOperandDecoder])
        .enforced_by(DECODER).only_if(release::DECODED_OPERANDS_NEED_FIELDS),
    TargetRule::root(decoders::unspecializable).reports(&[&EncodingSize]).enforced_by(DECODER),
    TargetRule::root(tables::conflicts).reports(&[&DecodingConflict])
        .enforced_by(DECODER).only_if(release::DECODING_CONFLICTS_ARE_FATAL),
    TargetRule::root(lints::lost_operands)
        .reports(&[&OperandNotEncoded, &NarrowRegisterField]).enforced_by(EMITTER),
    TargetRule::root(lints::partial_operands)
        .reports(&[&OperandBitsLeftOut]).enforced_by(EMITTER).off_by_default(),
    TargetRule::root(lints::unset_bits)
        .reports(&[&UnsetEncodingBits]).enforced_by(EMITTER).off_by_default(),
    TargetRule::root(lints::unprinted_operands)
        .reports(&[&OperandNotPrinted]).enforced_by(&[Generator::AsmWriter]),
];

fn invalid_encodings(target: &Target<'_>) -> Vec<Finding> {
    let errors = checked_encodings(target).map(|it| it.entry.as_ref().map_err(Clone::clone));
    let mut findings = findings_of(errors);
    if findings.is_empty() && Build::of_inst(target).is_some_and(|build| build.is_little_endian) {
        findings.extend(target.once(layout::irreversible));
    }
    findings
}

struct CheckedEncoding {
    /// Its entry in the disassembler's tables, if it has one, or else its first error.
    entry: Checked<Option<TableEntry>>,
    unencoded: Option<Box<Unencoded>>,
}

/// In the order of opcodes, and then the additional ones. Memoized for each record.
fn checked_encodings<'w>(target: &Target<'w>) -> impl Iterator<Item = &'w CheckedEncoding> {
    let checked = Build::of_inst(target).map(|build| {
        let records =
            [opcode_order(target), target.records.member_ids(td::AdditionalEncoding)].concat();
        // A query that asked for the kind of `Inst` itself would depend on all instructions.
        match build.has_variable_length {
            true => target.each(&records, |target, record| check_record(target, record, true)),
            false => target.each(&records, |target, record| check_record(target, record, false)),
        }
    });
    checked.into_iter().flatten().flatten()
}

fn opcode_order(target: &Target<'_>) -> Arc<[RecordId]> {
    target.once(|target| target.instructions().in_opcode_order().iter().map(|it| it.id()).collect())
}

/// The encodings of an instruction, or an additional one.
fn check_record<'w>(
    target: &Target<'w>,
    record: Record<'w>,
    is_variable: bool,
) -> Box<[CheckedEncoding]> {
    let Some(build) = &Build::new(target, is_variable) else { return Box::default() };
    let encodings = match record.is_a(td::Instruction) {
        true => Encoding::all_of(record, target.modes()),
        false => Encoding::additional(record).into_iter().collect(),
    };
    let needs_fields = !is_variable && build.release.has(release::DECODED_OPERANDS_NEED_FIELDS);
    let checked = encodings.into_iter().map(|encoding| {
        let instruction = target.instructions().get(encoding.instruction);
        let pattern =
            instruction.map_or(Err(ReadError::Inherited), |it| check_encoding(build, encoding, it));
        let is_decoded = matches!(pattern, Ok(Some(_))) && !encoding.has_own_decoder();
        let decoded = instruction.filter(|_| is_decoded && needs_fields);
        CheckedEncoding {
            unencoded: decoded.and_then(|it| first_unencoded(encoding, it)),
            entry: pattern.map(|pattern| Some(TableEntry::new(encoding, pattern?))),
        }
    });
    checked.collect()
}

/// The pattern by which the disassembler recognises an encoding, if it does.
fn check_encoding<'w>(
    build: &Build,
    encoding: Encoding<'w>,
    instruction: &Instruction<'w>,
) -> Checked<Option<BitPattern>> {
    let is_emitted = build.emits(encoding);
    let inst = error_free(encoding.record)?.value(td::InstructionEncoding::Inst);
    match (inst, build.has_variable_length) {
        (Some(Value::Bits(inst)), false) => {
            if is_emitted {
                check_set(encoding.instruction, td::Instruction::PostEncoderMethod)?;
                fields::check_fields(build, encoding, instruction, inst)?;
            }
            let is_decoded = build.decodes(encoding)?;
            let pattern =
                if is_decoded { layout::fixed_pattern(build, encoding, inst)? } else { None };
            if pattern.is_some() {
                fields::check_decoder_settings(encoding)?;
                if !encoding.has_own_decoder() && !build.decodes_by_position {
                    decoders::check_complex_operands(build, instruction)?;
                }
            }
            Ok(pattern)
        }
        (Some(Value::Dag(inst)), true) => {
            let is_decoded = build.decodes(encoding)?;
            if !is_emitted && !is_decoded {
                return Ok(None);
            }
            let segments = Segments::read(encoding, inst)?;
            let pattern = if is_decoded {
                layout::variable_pattern(build, encoding, &segments)?
            } else {
                None
            };
            if is_emitted || (pattern.is_some() && !encoding.has_own_decoder()) {
                fields::check_references(encoding, instruction, &segments)?;
            }
            if pattern.is_some() {
                fields::check_decoder_settings(encoding)?;
            }
            Ok(pattern)
        }
        _ => layout::without_encoding(build, encoding, inst).map(|()| None),
    }
}

/// Looks the field up first, which is cheaper than scanning all fields of an instruction.
fn check_set<K>(record: Record<'_>, field: Field<K>) -> Checked<()> {
    match record.value(field.name()) {
        Some(Value::Unset) => require_values(record, &[field.name()], UnsetEncodingField),
        _ => Ok(()),
    }
}
