//! The enum of opcodes needs a member and a namespace.

use records::Finding;

use crate::llvm::Target;
use crate::llvm::operands::OperandCode;
use crate::td;

pub(super) fn no_instructions(target: &Target<'_>) -> Vec<Finding> {
    if !target.instructions().in_opcode_order().is_empty() || !target.records.is_complete() {
        return Vec::new();
    }
    let record = target.record();
    let message = format!("`{record}` has no instructions; expected at least one `Instruction`");
    vec![Finding::new(OperandCode::NoInstructions, record.place(), message)]
}

/// The enum lies in the namespace of its first instruction.
pub(super) fn missing_namespace(target: &Target<'_>) -> Vec<Finding> {
    let instructions = target.instructions().in_opcode_order();
    let Some(first) = instructions.first() else { return Vec::new() };
    if first.get(td::Instruction::Namespace) != Some("") || !target.records.is_complete() {
        return Vec::new();
    }
    let mut namespaces =
        instructions.iter().filter_map(|other| other.get(td::Instruction::Namespace));
    let usual = namespaces.find(|namespace| !namespace.is_empty());
    let message = format!(
        "`{first}` has no `Namespace`, but as the first instruction it gives all opcodes theirs; \
         add `let Namespace = {:?};`",
        usual.map_or_else(|| target.record().label(), str::to_owned),
    );
    vec![Finding::new(OperandCode::MissingNamespace, first.place(), message)]
}
