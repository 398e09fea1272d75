//! What a dag is for, which follows from the field that it ends up in, or else from its operator.

use backends::{ods, td};
use records::FieldName;
use records::replay::Evaluation;
use records::store::{Draft, Store};
use syntax::{SyntaxKind, SyntaxNode};

use super::calls;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DagPurpose {
    Operands,
    /// The operands of a fragment.
    Parameters,
    Source,
    Result,
    /// An instruction with its outputs, as in an alias.
    Encoded,
    Registers,
    Instructions,
    /// The values of an operand that is left out.
    Defaults,
    /// The features that an assembler predicate tests.
    Features,
    /// An encoding of variable length.
    Encoding,
    Regions,
    Successors,
    /// What an MLIR pattern matches.
    RewriteSource,
    RewriteResult,
    Benefit,
}

const FIELDS: &[(FieldName<'_>, DagPurpose)] = &[
    (td::Instruction::OutOperandList.name(), DagPurpose::Operands),
    (td::Instruction::InOperandList.name(), DagPurpose::Operands),
    (td::Operand::MIOperandInfo.name(), DagPurpose::Operands),
    (td::PatFrags::Operands.name(), DagPurpose::Parameters),
    (td::Pattern::PatternToMatch.name(), DagPurpose::Source),
    (td::Instruction::Pattern.name(), DagPurpose::Source),
    (td::PatFrags::Fragments.name(), DagPurpose::Source),
    (td::Pattern::ResultInstrs.name(), DagPurpose::Result),
    (td::InstAlias::ResultInst.name(), DagPurpose::Encoded),
    (td::CompressPat::Input.name(), DagPurpose::Encoded),
    (td::CompressPat::Output.name(), DagPurpose::Encoded),
    (td::RegisterClass::MemberList.name(), DagPurpose::Registers),
    (td::RegisterClass::AltOrders.name(), DagPurpose::Registers),
    (td::RegisterTuples::SubRegs.name(), DagPurpose::Registers),
    (td::CalleeSavedRegs::SaveList.name(), DagPurpose::Registers),
    (td::CalleeSavedRegs::OtherPreserved.name(), DagPurpose::Registers),
    (td::InstRW::Instrs.name(), DagPurpose::Instructions),
    (td::OperandWithDefaultOps::DefaultOps.name(), DagPurpose::Defaults),
    (td::Predicate::AssemblerCondDag.name(), DagPurpose::Features),
    (td::Instruction::Inst.name(), DagPurpose::Encoding),
    (ods::Op::arguments.name(), DagPurpose::Operands),
    (ods::Op::results.name(), DagPurpose::Operands),
    (ods::AttrOrTypeDef::parameters.name(), DagPurpose::Operands),
    (ods::OpBuilder::dagParams.name(), DagPurpose::Operands),
    (ods::Op::regions.name(), DagPurpose::Regions),
    (ods::Op::successors.name(), DagPurpose::Successors),
    (ods::Pattern::sourcePattern.name(), DagPurpose::RewriteSource),
    (ods::Pattern::resultPatterns.name(), DagPurpose::RewriteResult),
    (ods::Pattern::supplementalPatterns.name(), DagPurpose::RewriteResult),
    (ods::Pattern::benefitDelta.name(), DagPurpose::Benefit),
];

pub(crate) fn dag_purpose(evaluation: &Evaluation, dag: &SyntaxNode) -> Option<DagPurpose> {
    let whole = whole_value(dag)?;
    let parts = dag.ancestors().take_while(|it| *it != whole);
    let dags = parts.chain([whole.clone()]).filter(|it| it.kind() == SyntaxKind::Dag);
    let by_operator = dags.filter_map(|dag| by_operator(evaluation, &dag)).last();
    match by_operator {
        Some(DagPurpose::Operands) => by_operator,
        _ => by_field(evaluation, &whole).or(by_operator),
    }
}

/// The outermost expression that a value is a part of.
pub(super) fn whole_value(value: &SyntaxNode) -> Option<SyntaxNode> {
    use SyntaxKind::{Dag, List, NamedArgument, NamedDagArgument, Operation, Paste};
    value.ancestors().find(|node| {
        !node.parent().is_some_and(|it| {
            matches!(it.kind(), Dag | List | NamedArgument | NamedDagArgument | Operation | Paste)
        })
    })
}

fn by_operator(evaluation: &Evaluation, dag: &SyntaxNode) -> Option<DagPurpose> {
    match calls::name_of(&dag.first_child()?)?.text() {
        "ins" | "outs" => Some(DagPurpose::Operands),
        "set" => Some(DagPurpose::Source),
        name => match evaluation.records().def(name)? {
            operator if operator.is_a(td::Instruction) => Some(DagPurpose::Result),
            operator => operator.is_a(td::SDPatternOperator).then_some(DagPurpose::Source),
        },
    }
}

fn by_field(evaluation: &Evaluation, value: &SyntaxNode) -> Option<DagPurpose> {
    let (store, outer) = (&evaluation.store, value.parent()?);
    if outer.kind() != SyntaxKind::ArgumentList {
        let name = calls::name_of(&outer).filter(|_| outer.kind() != SyntaxKind::Defvar)?;
        return Some(FIELDS.iter().find(|(field, _)| field.0 == name.text())?.1);
    }
    let drafts = calls::drafts_of(store, &outer.parent()?);
    FIELDS.iter().find_map(|&(field, purpose)| {
        let emits =
            calls::is_a(store, draft_that_takes(store, &drafts, value, field)?, td::OutPatFrag);
        Some(if emits && purpose == DagPurpose::Source { DagPurpose::Result } else { purpose })
    })
}

/// The first of a template's `drafts` in which an argument goes into this field.
pub(super) fn draft_that_takes<'s>(
    store: &Store,
    drafts: &[&'s Draft],
    argument: &SyntaxNode,
    field: FieldName<'_>,
) -> Option<&'s Draft> {
    // A template's fields are expressions of its arguments, however many parents lie between.
    let (variable, field) =
        (calls::parameter_of(store, argument)?.qualified, store.symbols.find(field.0)?);
    drafts.iter().copied().find(|draft| {
        let slot = store.layouts.slot(draft.layout, field);
        slot.is_some_and(|slot| store.values.variables(draft.values[slot]).contains(&variable))
    })
}
