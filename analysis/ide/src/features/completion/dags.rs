//! Which records can stand in a dag of a known purpose.

use records::Record;
use syntax::{Operator, SyntaxKind, SyntaxNode};

use super::Scene;
use crate::features::calls;
use crate::features::dag_purpose::{Purpose, purpose};

/// LLVM's, and then MLIR's.
#[rustfmt::skip]
const OPERANDS: &[&str] = &[
    "DAGOperand", "Operand", "RegisterClass", "RegisterOperand", "RegClassByHwMode",
    "PointerLikeRegClass", "unknown_class",
    "Constraint", "OpVariable", "Property", "AttrOrTypeParameter",
];
#[rustfmt::skip]
const LEAVES: &[&str] = &[
    "DAGOperand", "Operand", "RegisterClass", "RegisterOperand", "RegClassByHwMode",
    "PointerLikeRegClass", "Register", "SubRegIndex", "ValueType", "CondCode", "ComplexPattern",
    "SDPatternOperator",
];
const NODES: &[&str] = &["SDPatternOperator", "ValueType", "ComplexPattern"];
const EMITTERS: &[&str] = &["Instruction", "OutPatFrag", "SDNodeXForm", "ValueType"];
const SET_OPERATORS: &[&str] =
    &["add", "and", "decimate", "interleave", "rotl", "rotr", "sequence", "shl", "sub", "trunc"];

/// The records that can take one place in a dag.
#[derive(Clone, Copy)]
pub(super) struct Admitted {
    pub(super) classes: &'static [&'static str],
    pub(super) names: &'static [&'static str],
    /// Whether a `Class<…>` is usual there.
    pub(super) instances: bool,
    pub(super) is_argument: bool,
}

impl Admitted {
    /// `None` outside a dag, and in one whose purpose is unknown.
    pub(super) fn at(scene: &Scene<'_>, value: &SyntaxNode) -> Option<Admitted> {
        let element = value.ancestors().find(|it| !stands_for_its_parent(it))?;
        let dag = element.parent().filter(|it| it.kind() == SyntaxKind::Dag)?;
        let is_argument = element.prev_sibling().is_some();
        let is_nested = dag.ancestors().skip(1).any(|it| it.kind() == SyntaxKind::Dag);
        let purpose = purpose(scene.evaluation, &dag)?;
        let (classes, names): (&[&str], &[&str]) = match (purpose, is_argument) {
            (Purpose::Operands, false) if !is_nested => (&[], &["ins", "outs", "ops"]),
            (Purpose::Operands, _) => (OPERANDS, &["variable_ops"]),
            (Purpose::Parameters, false) => (&[], &["ops"]),
            (Purpose::Parameters, true) => (&[], &["node"]),
            (Purpose::Source, false) => (NODES, &["set"]),
            (Purpose::Source, true) => (LEAVES, &["node", "srcvalue"]),
            (Purpose::Result, false) => (EMITTERS, &[]),
            (Purpose::Encoded, false) if is_nested => (OPERANDS, &["ops"]),
            (Purpose::Encoded, false) => (&["Instruction"], &[]),
            (Purpose::Result | Purpose::Encoded, true) => {
                (LEAVES, &["node", "zero_reg", "undef_tied_input"])
            }
            (Purpose::Registers, false) => (&[], SET_OPERATORS),
            (Purpose::Registers, true) => (&["Register", "RegisterClass", "RegisterTuples"], &[]),
            (Purpose::Instructions, false) => (&[], &["instrs", "instregex", "add", "sub"]),
            (Purpose::Instructions, true) => (&["Instruction"], &[]),
        };
        // Any language can use these names.
        let is_known =
            classes.is_empty() || classes.iter().any(|it| scene.records.class(it).is_some());
        is_known.then_some(Admitted {
            classes,
            names,
            instances: purpose == Purpose::Operands,
            is_argument,
        })
    }
}

/// Such an operator needs parentheses of its own.
pub(super) fn takes_operands(record: Record<'_>) -> bool {
    record.record("TypeProfile").is_some_and(|profile| profile.int("NumOperands") != Some(0))
        || record.is_a("PatFrags") && record.dag("Operands").is_some_and(|it| !it.is_empty())
        || record.list("ParamTypes").is_some_and(|types| !types.is_empty())
}

/// A value with a `$name`, or an arm of an `!if`.
fn stands_for_its_parent(value: &SyntaxNode) -> bool {
    value.parent().is_some_and(|outer| {
        outer.kind() == SyntaxKind::NamedDagArgument
            || calls::operator(&outer) == Some(Operator::If) && value.prev_sibling().is_some()
    })
}
