//! The parts of a combine rule or of its fragments. They are read from the tree, so may be half typed.

use backends::td;
use backends::td::GICombinePatFrag::{Alternatives, InOperands, OutOperands};
use backends::td::GICombineRule::{Action0, Action1, Apply, Defs, Match};
use records::replay::Evaluation;
use syntax::{SyntaxKind, SyntaxNode};

use super::dag_purpose::{draft_that_takes, whole_value};
use super::operands::{self, OperandToken};
use super::{Cursor, RootView, calls};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CombineList {
    Defs,
    /// Or `combine`.
    Match,
    Apply,
    Outputs,
    Inputs,
    /// Of a fragment.
    Alternative,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CombineDag {
    List(CombineList),
    Pattern(CombineList),
    /// `wip_match_opcode`
    Opcodes,
    /// A typed number, or an `MIFlags` list.
    Operand,
    /// The `not` in an `MIFlags` list.
    ClearedFlags,
}

/// `None` for a dag that is no part of a combine rule or fragment.
pub(crate) fn combine_dag(evaluation: &Evaluation, dag: &SyntaxNode) -> Option<CombineDag> {
    evaluation.records().class(td::GICombineRule)?;
    let whole = whole_value(dag)?;
    let around = dag.ancestors().take_while(|it| Some(it) != whole.parent().as_ref());
    let dags: Vec<_> = around.filter(|it| it.kind() == SyntaxKind::Dag).collect();
    let list = by_field(evaluation, &whole).or_else(|| by_operator(dags.last()?))?;
    Some(match dags.len() {
        1 => CombineDag::List(list),
        2 if has_operator(dag, "wip_match_opcode") => CombineDag::Opcodes,
        2 => CombineDag::Pattern(list),
        3 => CombineDag::Operand,
        _ => CombineDag::ClearedFlags,
    })
}

/// The `$name` or `${name}` at the cursor with its node, if it stands in a combine rule or fragment.
pub(crate) fn name_at(
    view: &RootView<'_>,
    cursor: &Cursor<'_>,
) -> Option<(OperandToken, SyntaxNode)> {
    let (token, root) = (operands::token_at(view, cursor)?, cursor.parsed_file().parse().syntax());
    let node = root.token_at_offset(token.range.start()).right_biased()?.parent()?;
    combine_dag(view.evaluation, &node.ancestors().find(|it| it.kind() == SyntaxKind::Dag)?)?;
    Some((token, node))
}

pub(crate) fn has_operator(dag: &SyntaxNode, name: &str) -> bool {
    dag.first_child().and_then(|it| calls::name_of(&it)).is_some_and(|it| it.text() == name)
}

fn by_field(evaluation: &Evaluation, value: &SyntaxNode) -> Option<CombineList> {
    let (rule, fragment) = (td::GICombineRule, td::GICombinePatFrag);
    let fields = [
        (rule, Defs.name(), CombineList::Defs),
        (rule, Action0.name(), CombineList::Match),
        (rule, Match.name(), CombineList::Match),
        (rule, Action1.name(), CombineList::Apply),
        (rule, Apply.name(), CombineList::Apply),
        (fragment, OutOperands.name(), CombineList::Outputs),
        (fragment, InOperands.name(), CombineList::Inputs),
        (fragment, Alternatives.name(), CombineList::Alternative),
    ];
    let store = &evaluation.store;
    let drafts = calls::drafts_of(store, &value.parent()?.parent()?);
    fields.into_iter().find_map(|(class, field, list)| {
        draft_that_takes(store, &drafts, value, field)
            .filter(|it| calls::is_a(store, it, class))?;
        Some(list)
    })
}

fn by_operator(dag: &SyntaxNode) -> Option<CombineList> {
    match calls::name_of(&dag.first_child()?)?.text() {
        "defs" => Some(CombineList::Defs),
        "match" | "combine" => Some(CombineList::Match),
        "apply" => Some(CombineList::Apply),
        "pattern" => Some(CombineList::Alternative),
        _ => None,
    }
}
