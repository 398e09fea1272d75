//! The enumeration of a target's own nodes.

use records::{Finding, Record};

use crate::llvm::Target;
use crate::llvm::opcodes::OpcodeCode::InconsistentNodeOpcode;
use crate::llvm::opcodes::codes::OpcodeLint::UnqualifiedNodeOpcode;
use crate::td::SDNode::{IsStrictFP, Opcode, Properties, TSFlags, TypeProfile};
use crate::td::SDTypeProfile::{NumOperands, NumResults};
use crate::{Generator, StepOption, repeats, td};

/// The other properties matter only to patterns.
const DESCRIBED_PROPERTIES: [&str; 6] = [
    "SDNPHasChain",
    "SDNPOutGlue",
    "SDNPInGlue",
    "SDNPOptInGlue",
    "SDNPMemOperand",
    "SDNPVariadic",
];

pub(super) fn inconsistent_opcodes(target: &Target<'_>) -> Vec<Finding> {
    let default = format!("{}ISD", target.record());
    let steps = target.config.steps_of(&[Generator::SdNodeInfo]);
    let namespaces =
        Vec::from_iter(steps.map(|it| it.text(StepOption::SdNodeNamespace).unwrap_or(&default)));
    let is_own =
        |opcode: &&str| opcode.split_once("::").is_some_and(|it| namespaces.contains(&it.0));
    let nodes = target.records.error_free_members(td::SDNode);
    let namesakes = repeats(nodes, |node| node.get(Opcode).filter(is_own));
    let findings = namesakes.filter_map(|(first, second)| {
        let mut aspects = description(first)?.into_iter().zip(description(second)?);
        let ((aspect, _), _) = aspects.find(|(left, right)| left != right)?;
        let message = format!(
            "`{first}` has this opcode too, but differs in `{aspect}`, so the opcode is left out \
             of the generated enumeration"
        );
        let finding = Finding::new(InconsistentNodeOpcode, second.place().field(Opcode), message);
        Some(finding.with_note(first.place(), format!("`{first}` is defined here")))
    });
    findings.collect()
}

pub(super) fn unqualified_opcode<'w>(target: &Target<'w>, node: Record<'w>) -> Vec<Finding> {
    let mut steps = target.config.steps_of(&[Generator::SdNodeInfo]);
    let is_wanted = steps.any(|step| !step.turns_off(StepOption::WarnOnSkippedNodes));
    let is_qualified = |opcode: &str| {
        opcode.split_once("::").is_some_and(|it| !it.0.is_empty() && !it.1.is_empty())
    };
    let opcode = node.get(Opcode).filter(|opcode| is_wanted && !is_qualified(opcode));
    Vec::from_iter(opcode.map(|opcode| {
        let message = format!(
            "the opcode `{opcode}` of `{node}` is not of the form `Namespace::NAME`, so it is left \
             out of the generated enumeration"
        );
        Finding::new(UnqualifiedNodeOpcode, node.place().field(Opcode), message)
    }))
}

/// What the table says of an opcode, each aspect with its name.
fn description(node: Record<'_>) -> Option<Vec<(&'static str, i64)>> {
    let profile = node.get(TypeProfile)?;
    let mut aspects = vec![
        (NumResults.name().0, profile.get(NumResults)?),
        (NumOperands.name().0, profile.get(NumOperands)?),
        (TSFlags.name().0, node.get(TSFlags)?.as_int()?),
        (IsStrictFP.name().0, node.get(IsStrictFP)?.into()),
    ];
    let has = |property| node.records(Properties).any(|it| it.given_name() == property);
    aspects.extend(DESCRIBED_PROPERTIES.map(|property| (property, has(property).into())));
    Some(aspects)
}
