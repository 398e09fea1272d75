//! `$names`, in dags and in strings.

use records::store::{Kind, Store, Ty};
use rustc_hash::FxHashSet;
use syntax::{SyntaxKind, SyntaxNode, SyntaxToken};

use super::CompletionKind;
use super::completer::{Candidate, Completer, Rank};
use super::scope::{inherited_drafts, record_scope};
use crate::semantics::{DagPurpose, dag_purpose, is_word, is_word_char};

const MAX_VALUES: usize = 10_000;

struct OperandName {
    /// Without the `$`.
    text: String,
    /// What it is given to, if that is no dag.
    value: String,
}

/// In a list of operands, only names that it lacks. Elsewhere, those come first.
pub(super) fn in_dag(cx: &mut Completer<'_>, token: &SyntaxToken) -> Option<()> {
    let dag = token.parent_ancestors().filter(|it| it.kind() == SyntaxKind::Dag).last()?;
    let evaluation = cx.evaluation;
    let declares = |dag: &SyntaxNode| {
        matches!(dag_purpose(evaluation, dag), Some(DagPurpose::Operands | DagPurpose::Parameters))
    };
    let scope = record_scope(&dag).unwrap_or_else(|| dag.clone());
    let mut taken: FxHashSet<_> = written(&dag, token).map(|name| name.text).collect();
    let mut names: Vec<_> = written(&scope, token).collect();
    if declares(&dag) {
        let lists = scope.descendants().filter(|it| it.kind() == SyntaxKind::Dag && declares(it));
        taken.extend(lists.flat_map(|list| written(&list, token)).map(|name| name.text));
        names.retain(|name| !taken.contains(&name.text));
    } else {
        names.extend(inherited(cx.store, &scope));
    }
    add(cx, names, "$", |name| if taken.contains(name) { Rank::Global } else { Rank::Local });
    Some(())
}

/// After a `$` or a `${`.
pub(super) fn in_string(cx: &mut Completer<'_>, token: &SyntaxToken, typed: &str) -> Option<()> {
    let before = typed.trim_end_matches(is_word_char);
    let sigil = if before.ends_with("${") { "" } else { "$" };
    let escaped = before.strip_suffix("${").or(before.strip_suffix('$'))?;
    if escaped.ends_with('\\') {
        return None;
    }
    let scope = record_scope(&token.parent()?)?;
    cx.typed = typed[before.len() - sigil.len()..].to_owned();
    add_known(cx, &scope, token, sigil);
    Some(())
}

/// The names in a statement and in its parents.
pub(super) fn add_known(
    cx: &mut Completer<'_>,
    scope: &SyntaxNode,
    token: &SyntaxToken,
    sigil: &str,
) {
    let names = written(scope, token).chain(inherited(cx.store, scope));
    add(cx, names.collect(), sigil, |_| Rank::Local);
}

fn add(
    cx: &mut Completer<'_>,
    mut names: Vec<OperandName>,
    sigil: &str,
    rank: impl Fn(&str) -> Rank,
) {
    let mut seen = FxHashSet::default();
    names.sort_by_key(|name| name.value.is_empty());
    for OperandName { text, value } in names {
        // `!dag` can make a name of any text.
        if is_word(&text) && seen.insert(text.clone()) {
            let candidate = Candidate::Plain(CompletionKind::Operand, value);
            cx.add(format!("{sigil}{text}"), rank(&text), candidate);
        }
    }
}

fn written(node: &SyntaxNode, except: &SyntaxToken) -> impl Iterator<Item = OperandName> + use<> {
    let except = except.clone();
    let arguments = node.descendants().filter(|it| it.kind() == SyntaxKind::NamedDagArgument);
    arguments.filter_map(move |argument| {
        let name = argument.last_token().filter(|it| *it != except)?;
        let value = argument.first_child().filter(|it| it.kind() != SyntaxKind::Dag);
        let value = value.map(|it| it.to_string()).unwrap_or_default();
        Some(OperandName { text: name.text().strip_prefix('$')?.to_owned(), value })
    })
}

/// Those in the dag fields of the parents.
fn inherited(store: &Store, statements: &SyntaxNode) -> Vec<OperandName> {
    let mut pending = Vec::new();
    for draft in inherited_drafts(store, statements) {
        let fields = store.layouts.fields(draft.layout).iter().zip(&draft.values);
        pending.extend(fields.filter(|(field, _)| field.ty == Ty::DAG).map(|(_, &value)| value));
    }
    let (mut names, mut seen) = (Vec::new(), FxHashSet::default());
    while let Some(value) = pending.pop().filter(|_| seen.len() < MAX_VALUES) {
        if !seen.insert(value) {
            continue;
        }
        pending.extend(store.values.parts(value));
        for pair in store.values.parts_of(Kind::Dag, value).unwrap_or_default().chunks_exact(2) {
            let is_record = matches!(store.values.kind(pair[0]), Kind::Record(_));
            names.extend(pair[1].symbol().map(|name| OperandName {
                text: store.symbols[name].to_owned(),
                value: if is_record { store.excerpt(pair[0]) } else { String::new() },
            }));
        }
    }
    names
}
