//! The disassembler of WebAssembly, which looks up the stack form of an instruction by its opcode.

use records::{Finding, Record};
use rustc_hash::FxHashSet;

use super::build;
use crate::generator::Disassembler;
use crate::llvm::Target;
use crate::llvm::encodings::EncodingCode;
use crate::td;
use crate::td::WebAssemblyInst::{Inst, StackBased};

const NO_OPCODE: u32 = u32::MAX;

pub(super) fn check(target: &Target<'_>) -> Vec<Finding> {
    if !build::uses(target, Disassembler::WebAssembly) {
        return Vec::new();
    }
    let records = target.records.error_free_members(td::Instruction);
    let stack_forms = records.iter().filter(|record| record.get(StackBased) != Some(false));
    let mut covered: FxHashSet<_> = stack_forms.filter_map(|&record| slot(record)).collect();
    let findings = records.iter().filter_map(|&record| {
        let message = match record.get(Inst)?.iter().position(|bit| bit.known().is_none()) {
            Some(index) => {
                format!("bit {index} of the opcode of `{record}` is not set; expected 0 or 1")
            }
            None if covered.insert(slot(record)?) && target.records.is_complete() => format!(
                "`{record}` has the opcode {:#x}, but no instruction with `StackBased` does; \
                 define its stack form too",
                record.get(Inst)?.as_int()?
            ),
            None => return None,
        };
        Some(Finding::new(EncodingCode::UndecodableOpcode, record.place().field(Inst), message))
    });
    findings.collect()
}

/// The prefix and the byte after it. The tables have no room for longer opcodes.
fn slot(record: Record<'_>) -> Option<(u32, u8)> {
    let opcode = Some(record.get(Inst)?.as_int()? as u32).filter(|&opcode| opcode != NO_OPCODE)?;
    let shift = if opcode > 0xFFFF { 16 } else { 8 };
    Some((opcode >> shift, u8::try_from(opcode % (1 << shift)).ok()?))
}
