//! What can stand in a combine rule or in one of its fragments.

use backends::td;
use records::ClassName;
use records::store::Site;
use syntax::{SyntaxKind, SyntaxNode, SyntaxToken};

use super::CompletionKind;
use super::completer::{Candidate, Completer, Rank};
use super::scope::record_scope;
use crate::semantics::combines::{CombineDag, CombineList, combine_dag, has_operator};
use crate::semantics::is_word_char;

type Choices = (&'static [ClassName<'static>], &'static [&'static str]);

const TYPES: &[ClassName<'_>] = &[td::ValueType, td::GITypeOf, td::GIVariadic];

/// The classes and the names of the records that fit a dag's operator, or its arguments.
pub(super) fn choices(cx: &Completer<'_>, dag: &SyntaxNode, is_argument: bool) -> Option<Choices> {
    use CombineDag::*;
    use CombineList::*;
    Some(match (combine_dag(cx.evaluation, dag)?, is_argument) {
        (List(Defs), false) => (&[], &["defs"]),
        (List(Defs), true) => (&[td::GIDefMatchData], &["root"]),
        (List(Match), false) => (&[], &["match", "combine"]),
        (List(Apply), false) => (&[], &["apply"]),
        (List(Outputs), false) => (&[], &["outs"]),
        (List(Outputs), true) => (&[], &["root", "gi_mo"]),
        (List(Inputs), false) => (&[], &["ins"]),
        (List(Inputs), true) => (&[], &["gi_mo", "gi_imm"]),
        (List(Alternative), false) => (&[], &["pattern"]),
        (List(Match | Apply | Alternative), true) => (&[], &[]),
        (Pattern(Match) | Opcodes, false) => {
            (&[td::Instruction, td::Intrinsic, td::GICombinePatFrag], &["wip_match_opcode"])
        }
        (Pattern(Apply), false) => (&[td::Instruction, td::Intrinsic, td::GIBuiltinInst], &[]),
        (Pattern(_), false) => (&[td::Instruction, td::Intrinsic], &[]),
        (Pattern(Alternative), true) => (&[td::ValueType], &[]),
        (Pattern(_), true) => (TYPES, &[]),
        (Opcodes, true) => (&[td::Instruction], &[]),
        (Operand, false) => (&[td::ValueType, td::GITypeOf], &["MIFlags"]),
        (Operand, true) if !has_operator(dag, "MIFlags") => (&[], &[]),
        (Operand | ClearedFlags, true) => (&[td::MIFlagEnum], &[]),
        (ClearedFlags, false) => (&[], &["not"]),
    })
}

/// Ranks what most rules use above the thousands of instructions and intrinsics that also fit.
pub(super) fn add_likeliest(cx: &mut Completer<'_>, value: &SyntaxNode) -> Option<()> {
    let dag = value.parent().filter(|it| it.kind() == SyntaxKind::Dag)?;
    let (classes, names) = choices(cx, &dag, value.prev_sibling().is_some())?;
    let (store, records) = (cx.store, cx.evaluation.records());
    let likely = classes.iter().filter_map(|&class| match class {
        td::Instruction => Some(td::GenericInstruction),
        td::GICombinePatFrag | td::GIBuiltinInst => Some(class),
        _ => None,
    });
    let members = likely.flat_map(|class| records.derived_unordered(class));
    for record in members.chain(names.iter().filter_map(|name| records.def(name))) {
        if let Some(body) = store.body(record.id()).filter(|_| !record.is_anonymous()) {
            let site = Site { item: body.item, node: store.items[body.item].hir.statement.keyword };
            cx.add_from(site, record.given_name(), Rank::Local, Candidate::Record(record));
        }
    }
    Some(())
}

/// After a `$` in C++ code, where a name needs braces.
pub(super) fn in_code(cx: &mut Completer<'_>, token: &SyntaxToken, typed: &str) -> Option<()> {
    let before = typed.trim_end_matches(is_word_char).strip_suffix('$')?;
    let code = token.parent().filter(|_| !before.ends_with('\\'))?;
    let holder = code.ancestors().skip(1).find(|it| it.kind() != SyntaxKind::NamedDagArgument)?;
    let holder = Some(holder).filter(|it| it.kind() == SyntaxKind::Dag)?;
    let CombineDag::List(_) = combine_dag(cx.evaluation, &holder)? else { return None };
    cx.typed = typed[before.len()..].to_owned();
    let scope = record_scope(&code).unwrap_or(holder);
    let tokens = scope.descendants_with_tokens().filter_map(|it| it.into_token());
    for name in tokens.filter(|it| it.kind() == SyntaxKind::DollarName) {
        let candidate = Candidate::Plain(CompletionKind::Operand, String::new());
        cx.add(format!("${{{}}}", &name.text()[1..]), Rank::Local, candidate);
    }
    Some(())
}
