//! What the enum of opcodes needs.

use crate::checks::Context;
use crate::diagnostics::Finding;
use crate::diagnostics::codes::OperandCode;

pub(super) fn no_instructions(cx: &Context<'_, '_>) -> Option<Finding> {
    if !cx.target.instructions().in_opcode_order().is_empty() || !cx.records.is_complete() {
        return None;
    }
    let target = cx.target.record();
    let message = format!("`{target}` has no instructions; expected at least one `Instruction`");
    Some(Finding::new(OperandCode::NoInstructions, target.place(), message))
}

/// The enum lies in the namespace of its first instruction.
pub(super) fn missing_namespace(cx: &Context<'_, '_>) -> Option<Finding> {
    let instructions = cx.target.instructions().in_opcode_order();
    let first = *instructions.first()?;
    if first.str("Namespace") != Some("") || !cx.records.is_complete() {
        return None;
    }
    let mut namespaces = instructions.iter().filter_map(|other| other.str("Namespace"));
    let usual = namespaces.find(|namespace| !namespace.is_empty());
    let message = format!(
        "`{first}` has no `Namespace`, but as the first instruction it gives all opcodes theirs; \
         add `let Namespace = {:?};`",
        usual.map_or_else(|| cx.target.record().label(), str::to_owned),
    );
    Some(Finding::new(OperandCode::MissingNamespace, first.place(), message))
}
