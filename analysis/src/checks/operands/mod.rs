//! Instructions and their operands.
//!
//! Operand lists, constraints and assembly strings are judged as `target::instructions` reads them.

mod fields;
mod opcodes;
mod pointers;
#[cfg(test)]
mod tests;

use super::Context;
use crate::diagnostics::Finding;
use crate::records::Record;
use crate::target::Backend;

pub(super) fn check(cx: &Context<'_, '_>) -> Vec<Finding> {
    let mut findings = cx.each("Instruction", check_instruction);
    findings.extend(cx.once(fields::unset_in_operand_types));
    if cx.target.runs(Backend::InstrInfo) {
        findings.extend(cx.once(opcodes::no_instructions));
        findings.extend(cx.once(opcodes::missing_namespace));
        findings.extend(cx.once(pointers::check));
    }
    findings
}

fn check_instruction<'w>(cx: &Context<'_, 'w>, record: Record<'w>) -> Vec<Finding> {
    if let Err(fault) = cx.target.instructions().checked(record) {
        return fault.clone().into_finding().into_iter().collect();
    }
    let mut findings = fields::unset_in_instruction(record);
    if cx.target.runs(Backend::InstrInfo) {
        findings.extend(fields::unset_target_flag(record));
    }
    findings
}
