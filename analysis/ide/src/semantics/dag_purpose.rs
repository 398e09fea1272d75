//! What a dag is for, which follows from the field that it ends up in, or else from its operator.

use backends::{ods, td};
use records::FieldName;
use records::replay::Evaluation;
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
    use SyntaxKind::{Dag, List, NamedArgument, NamedDagArgument, Operation, Paste};
    let is_part = |node: &SyntaxNode| {
        node.parent().is_some_and(|it| {
            matches!(it.kind(), Dag | List | NamedArgument | NamedDagArgument | Operation | Paste)
        })
    };
    let whole = dag.ancestors().find(|it| !is_part(it))?;
    let dags =
        dag.ancestors().take_while(is_part).chain([whole.clone()]).filter(|it| it.kind() == Dag);
    let by_operator = dags.filter_map(|dag| by_operator(evaluation, &dag)).last();
    match by_operator {
        Some(DagPurpose::Operands) => by_operator,
        _ => by_field(evaluation, &whole).or(by_operator),
    }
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
    // A template's fields are expressions of its arguments, however many parents lie between.
    let variable = calls::parameter_of(store, value)?.qualified;
    let drafts = calls::drafts_of(store, &outer.parent()?);
    FIELDS.iter().find_map(|&(field, purpose)| {
        let field = store.symbols.find(field.0)?;
        let draft = drafts.iter().find(|draft| {
            let slot = store.layouts.slot(draft.layout, field);
            slot.is_some_and(|slot| store.values.variables(draft.values[slot]).contains(&variable))
        })?;
        let emits = store.find_class(td::OutPatFrag.0).is_some_and(|class| {
            store.derives(draft.parents, class)
                || store.class(class).is_some_and(|it| std::ptr::eq(&it.draft, *draft))
        });
        Some(if emits && purpose == DagPurpose::Source { DagPurpose::Result } else { purpose })
    })
}
