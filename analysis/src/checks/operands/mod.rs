//! Instructions and their operands.
//!
//! Operand lists, constraints and assembly strings are judged as `target::instructions` reads them.

mod fields;
mod opcodes;
mod pointers;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use super::Context;
use crate::diagnostics::Finding;
use crate::records::Record;
use crate::target::Backend;

pub(super) fn check(cx: &Context<'_, '_>) -> Vec<Finding> {
    let instructions = cx.target.instructions().records().par_iter();
    let mut findings: Vec<_> =
        instructions.flat_map_iter(|&record| check_instruction(cx, record)).collect();
    findings.extend(fields::unset_in_operand_types(cx));
    if cx.target.runs(Backend::InstrInfo) {
        findings.extend(opcodes::no_instructions(cx));
        findings.extend(opcodes::missing_namespace(cx));
        findings.extend(pointers::check(cx));
    }
    findings
}

fn check_instruction<'w>(cx: &Context<'_, 'w>, record: Record<'w>) -> Vec<Finding> {
    cx.check_cancelled();
    if let Err(fault) = cx.target.instructions().checked(record) {
        return fault.clone().into_finding().into_iter().collect();
    }
    let mut findings = fields::unset_in_instruction(record);
    if cx.target.runs(Backend::InstrInfo) {
        findings.extend(fields::unset_target_flag(record));
    }
    findings
}
