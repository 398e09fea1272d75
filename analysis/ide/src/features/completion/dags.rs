//! Which records can stand in a dag of a known purpose.

use backends::{ods, td};
use records::{ClassName, Record};
use syntax::{Operator, SyntaxKind, SyntaxNode};

use super::combines;
use super::completer::Completer;
use crate::semantics::{DagPurpose, calls, dag_purpose};

/// LLVM's, and then MLIR's.
#[rustfmt::skip]
const OPERANDS: &[ClassName<'_>] = &[
    td::DAGOperand, td::Operand, td::RegisterClass, td::RegisterOperand, td::RegClassByHwMode,
    td::PointerLikeRegClass, td::unknown_class,
    ods::Constraint, ods::OpVariable, ods::Property, ods::AttrOrTypeParameter,
];
#[rustfmt::skip]
const LEAVES: &[ClassName<'_>] = &[
    td::DAGOperand, td::Operand, td::RegisterClass, td::RegisterOperand, td::RegClassByHwMode,
    td::PointerLikeRegClass, td::Register, td::SubRegIndex, td::ValueType, td::CondCode,
    td::ComplexPattern, td::SDPatternOperator,
];
const NODES: &[ClassName<'_>] = &[td::SDPatternOperator, td::ValueType, td::ComplexPattern];
const EMITTERS: &[ClassName<'_>] =
    &[td::Instruction, td::OutPatFrag, td::SDNodeXForm, td::ValueType];
const REGISTERS: &[ClassName<'_>] = &[td::Register, td::RegisterClass, td::RegisterTuples];
const SET_OPERATORS: &[&str] =
    &["add", "and", "decimate", "interleave", "rotl", "rotr", "sequence", "shl", "sub", "trunc"];
const REWRITERS: &[ClassName<'_>] = &[ods::Op, ods::NativeCodeCall];

/// The records that can take one place in a dag.
#[derive(Clone, Copy)]
pub(super) struct DagSlot {
    pub(super) classes: &'static [ClassName<'static>],
    pub(super) names: &'static [&'static str],
    /// Whether a `Class<…>` is usual there.
    pub(super) instances: bool,
    pub(super) is_argument: bool,
}

impl DagSlot {
    /// `None` outside a dag, and in one whose purpose is unknown.
    pub(super) fn at(cx: &Completer<'_>, value: &SyntaxNode) -> Option<DagSlot> {
        use DagPurpose::*;
        let element = value.ancestors().find(|it| !stands_for_its_parent(it))?;
        let dag = element.parent().filter(|it| it.kind() == SyntaxKind::Dag)?;
        let is_argument = element.prev_sibling().is_some();
        if let Some((classes, names)) = combines::choices(cx, &dag, is_argument) {
            let instances =
                classes.contains(&td::GITypeOf) || classes.contains(&td::GIDefMatchData);
            return Some(DagSlot { classes, names, instances, is_argument });
        }
        let is_nested = dag.ancestors().skip(1).any(|it| it.kind() == SyntaxKind::Dag);
        let purpose = dag_purpose(cx.evaluation, &dag)?;
        let (classes, names): (&[_], &[_]) = match (purpose, is_argument) {
            (Operands, false) if !is_nested => (&[], &["ins", "outs", "ops"]),
            (Operands, _) => (OPERANDS, &["variable_ops"]),
            (Parameters, false) => (&[], &["ops"]),
            (Parameters, true) => (&[], &["node"]),
            (Source, false) => (NODES, &["set"]),
            (Source, true) => (LEAVES, &["node", "srcvalue"]),
            (Result, false) => (EMITTERS, &[]),
            (Encoded, false) if is_nested => (OPERANDS, &["ops"]),
            (Encoded, false) => (&[td::Instruction], &[]),
            (Result | Encoded, true) => (LEAVES, &["node", "zero_reg", "undef_tied_input"]),
            (Registers, false) => (&[], SET_OPERATORS),
            (Registers, true) => (REGISTERS, &[]),
            (Instructions, false) => (&[], &["instrs", "instregex", "add", "sub"]),
            (Instructions, true) => (&[td::Instruction], &[]),
            (Defaults, false) if !is_nested => (&[], &["ops"]),
            (Defaults, false) => (EMITTERS, &[]),
            (Defaults, true) => (LEAVES, &["zero_reg", "undef_tied_input"]),
            (Features, false) => (&[], &["all_of", "any_of", "not"]),
            (Features, true) => (&[td::SubtargetFeature], &[]),
            (Encoding, false) if !is_nested => (&[], &["ascend", "descend"]),
            (Encoding, false) => {
                (&[], &["ascend", "descend", "operand", "slice", "encoder", "decoder"])
            }
            (Regions, false) => (&[], &["region"]),
            (Regions, true) => (&[ods::RegionConstraint], &[]),
            (Successors, false) => (&[], &["successor"]),
            (Successors, true) => (&[ods::SuccessorConstraint], &[]),
            (RewriteSource, false) if !is_nested => (&[ods::Op], &[]),
            (RewriteSource, false) => (REWRITERS, &["either", "variadic"]),
            (RewriteResult, false) => (REWRITERS, &["replaceWithValue", "location", "returnType"]),
            (Benefit, false) => (&[], &["addBenefit"]),
            (Encoding | RewriteSource | RewriteResult | Benefit, true) => return None,
        };
        // Other backends may have fields of the same names.
        let records = cx.evaluation.records();
        let is_known = match classes {
            [] => names.iter().any(|name| records.def(name).is_some()),
            _ => classes.iter().any(|&class| records.class(class).is_some()),
        };
        let instances =
            matches!(purpose, Operands | Regions | Successors | RewriteSource | RewriteResult);
        is_known.then_some(DagSlot { classes, names, instances, is_argument })
    }
}

/// Such an operator needs parentheses of its own.
pub(super) fn takes_operands(record: Record<'_>) -> bool {
    let profile = record.get(td::SDNode::TypeProfile);
    let parameters = record.get(td::PatFrags::Operands).filter(|_| record.is_a(td::PatFrags));
    profile.is_some_and(|it| it.get(td::SDTypeProfile::NumOperands) != Some(0))
        || parameters.is_some_and(|it| !it.is_empty())
        || record.get(td::Intrinsic::ParamTypes).is_some_and(|types| !types.is_empty())
}

/// A value with a `$name`, or an arm of an `!if`.
fn stands_for_its_parent(value: &SyntaxNode) -> bool {
    value.parent().is_some_and(|outer| {
        outer.kind() == SyntaxKind::NamedDagArgument
            || calls::operator(&outer) == Some(Operator::If) && value.prev_sibling().is_some()
    })
}
