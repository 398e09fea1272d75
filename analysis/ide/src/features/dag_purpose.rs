//! What a dag is for, which follows from the field that it ends up in, or else from its operator.

use records::replay::Evaluation;
use syntax::{SyntaxKind, SyntaxNode};

use super::calls;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Operands,
    /// The operands of a fragment.
    Parameters,
    Source,
    Result,
    /// An instruction with its outputs, as in an alias.
    Encoded,
    Registers,
    Instructions,
}

const FIELDS: &[(&str, Purpose)] = &[
    ("OutOperandList", Purpose::Operands),
    ("InOperandList", Purpose::Operands),
    ("MIOperandInfo", Purpose::Operands),
    ("Operands", Purpose::Parameters),
    ("PatternToMatch", Purpose::Source),
    ("Pattern", Purpose::Source),
    ("Fragments", Purpose::Source),
    ("ResultInstrs", Purpose::Result),
    ("ResultInst", Purpose::Encoded),
    ("Input", Purpose::Encoded),
    ("Output", Purpose::Encoded),
    ("MemberList", Purpose::Registers),
    ("Instrs", Purpose::Instructions),
];

pub(super) fn purpose(evaluation: &Evaluation, dag: &SyntaxNode) -> Option<Purpose> {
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
        Some(Purpose::Operands) => by_operator,
        _ => by_field(evaluation, &whole).or(by_operator),
    }
}

fn by_operator(evaluation: &Evaluation, dag: &SyntaxNode) -> Option<Purpose> {
    let records = evaluation.records();
    match calls::name_of(&dag.first_child()?)?.text() {
        "ins" | "outs" => Some(Purpose::Operands),
        "set" => Some(Purpose::Source),
        name => {
            let operator = records.def(name)?;
            let kinds = [("Instruction", Purpose::Result), ("SDPatternOperator", Purpose::Source)];
            kinds.into_iter().find(|(class, _)| operator.is_a(class)).map(|(_, purpose)| purpose)
        }
    }
}

fn by_field(evaluation: &Evaluation, value: &SyntaxNode) -> Option<Purpose> {
    let (store, outer) = (&evaluation.store, value.parent()?);
    if outer.kind() != SyntaxKind::ArgumentList {
        let name = calls::name_of(&outer).filter(|_| outer.kind() != SyntaxKind::Defvar)?;
        return FIELDS.iter().find(|(field, _)| *field == name.text()).map(|&(_, purpose)| purpose);
    }
    // A template's fields are expressions of its arguments, however many parents lie between.
    let variable = calls::parameter_of(store, value)?.qualified;
    let drafts = calls::drafts_of(store, &outer.parent()?);
    FIELDS.iter().find_map(|&(field, purpose)| {
        let field = store.symbols.find(field)?;
        let draft = drafts.iter().find(|draft| {
            let slot = store.layouts.slot(draft.layout, field);
            slot.is_some_and(|slot| store.values.variables(draft.values[slot]).contains(&variable))
        })?;
        let emits = store.find_class("OutPatFrag").is_some_and(|class| {
            store.derives(draft.parents, class)
                || store.class(class).is_some_and(|it| std::ptr::eq(&it.draft, *draft))
        });
        Some(if emits && purpose == Purpose::Source { Purpose::Result } else { purpose })
    })
}
