//! What the enum of opcodes needs.

use records::Finding;

use crate::llvm::Target;
use crate::llvm::operands::OperandCode;

pub(super) fn no_instructions(cx: &Target<'_>) -> Option<Finding> {
    if !cx.instructions().in_opcode_order().is_empty() || !cx.records.is_complete() {
        return None;
    }
    let target = cx.record();
    let message = format!("`{target}` has no instructions; expected at least one `Instruction`");
    Some(Finding::new(OperandCode::NoInstructions, target.place(), message))
}

/// The enum lies in the namespace of its first instruction.
pub(super) fn missing_namespace(cx: &Target<'_>) -> Option<Finding> {
    let instructions = cx.instructions().in_opcode_order();
    let first = *instructions.first()?;
    if first.str("Namespace") != Some("") || !cx.records.is_complete() {
        return None;
    }
    let mut namespaces = instructions.iter().filter_map(|other| other.str("Namespace"));
    let usual = namespaces.find(|namespace| !namespace.is_empty());
    let message = format!(
        "`{first}` has no `Namespace`, but as the first instruction it gives all opcodes theirs; \
         add `let Namespace = {:?};`",
        usual.map_or_else(|| cx.record().label(), str::to_owned),
    );
    Some(Finding::new(OperandCode::MissingNamespace, first.place(), message))
}
