//! `$names`, in dags and in strings.

use records::store::{Kind, Store, Ty};
use rustc_hash::FxHashSet;
use syntax::{SyntaxKind, SyntaxNode, SyntaxToken};

use super::offers::{Candidate, Offers, Rank};
use super::scope::{inherited_drafts, subject};
use super::{CompletionKind, Scene};
use crate::features::dag_purpose::{Purpose, purpose};

const MOST_VALUES: usize = 10_000;

struct Name {
    /// Without the `$`.
    text: String,
    /// What it is given to, if that is no dag.
    value: String,
}

/// In a list of operands, only names that it lacks. Elsewhere, those come first.
pub(super) fn in_dag(
    scene: &Scene<'_>,
    token: &SyntaxToken,
    offers: &mut Offers<'_>,
) -> Option<()> {
    let dag = token.parent_ancestors().filter(|it| it.kind() == SyntaxKind::Dag).last()?;
    let declares = |dag: &SyntaxNode| {
        matches!(purpose(scene.evaluation, dag), Some(Purpose::Operands | Purpose::Parameters))
    };
    let subject = subject(&dag).unwrap_or_else(|| dag.clone());
    let mut taken: FxHashSet<_> = written(&dag, token).map(|name| name.text).collect();
    let mut names: Vec<_> = written(&subject, token).collect();
    if declares(&dag) {
        let lists = subject.descendants().filter(|it| it.kind() == SyntaxKind::Dag && declares(it));
        taken.extend(lists.flat_map(|list| written(&list, token)).map(|name| name.text));
        names.retain(|name| !taken.contains(&name.text));
    } else {
        names.extend(inherited(scene.store, &subject));
    }
    add(names, "$", offers, |name| if taken.contains(name) { Rank::Global } else { Rank::Local });
    Some(())
}

/// After a `$` or a `${`.
pub(super) fn in_string<'a>(
    scene: &Scene<'a>,
    token: &SyntaxToken,
    typed: &str,
) -> Option<Offers<'a>> {
    let before =
        typed.trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
    let sigil = if before.ends_with("${") { "" } else { "$" };
    let escaped = before.strip_suffix("${").or(before.strip_suffix('$'))?;
    if escaped.ends_with('\\') {
        return None;
    }
    let mut offers = Offers::new(scene.store, &typed[before.len() - sigil.len()..]);
    add_known(scene, &subject(&token.parent()?)?, token, sigil, &mut offers);
    Some(offers)
}

/// Those of a statement and of its parents.
pub(super) fn add_known(
    scene: &Scene<'_>,
    subject: &SyntaxNode,
    token: &SyntaxToken,
    sigil: &str,
    offers: &mut Offers<'_>,
) {
    let names = written(subject, token).chain(inherited(scene.store, subject));
    add(names.collect(), sigil, offers, |_| Rank::Local);
}

fn add(mut names: Vec<Name>, sigil: &str, offers: &mut Offers<'_>, rank: impl Fn(&str) -> Rank) {
    let mut seen = FxHashSet::default();
    names.sort_by_key(|name| name.value.is_empty());
    // `!dag` can make a name of any text.
    let is_word = |text: &str| {
        !text.is_empty() && text.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
    };
    for Name { text, value } in names {
        if is_word(&text) && seen.insert(text.clone()) {
            let candidate = Candidate::Plain(CompletionKind::Operand, value);
            offers.add(format!("{sigil}{text}"), rank(&text), candidate);
        }
    }
}

fn written(node: &SyntaxNode, except: &SyntaxToken) -> impl Iterator<Item = Name> + use<> {
    let except = except.clone();
    let arguments = node.descendants().filter(|it| it.kind() == SyntaxKind::NamedDagArgument);
    arguments.filter_map(move |argument| {
        let name = argument.last_token().filter(|it| *it != except)?;
        let value = argument.first_child().filter(|it| it.kind() != SyntaxKind::Dag);
        let value = value.map(|it| it.to_string()).unwrap_or_default();
        Some(Name { text: name.text().strip_prefix('$')?.to_owned(), value })
    })
}

/// Those in the dag fields of the parents.
fn inherited(store: &Store, statements: &SyntaxNode) -> Vec<Name> {
    let mut pending = Vec::new();
    for draft in inherited_drafts(store, statements) {
        let fields = store.layouts.fields(draft.layout).iter().zip(&draft.values);
        pending.extend(fields.filter(|(field, _)| field.ty == Ty::DAG).map(|(_, &value)| value));
    }
    let (mut names, mut seen) = (Vec::new(), FxHashSet::default());
    while let Some(value) = pending.pop().filter(|_| seen.len() < MOST_VALUES) {
        if !seen.insert(value) {
            continue;
        }
        pending.extend(store.values.parts(value));
        for pair in store.values.parts_of(Kind::Dag, value).unwrap_or_default().chunks_exact(2) {
            let is_record = matches!(store.values.kind(pair[0]), Kind::Record(_));
            names.extend(pair[1].symbol().map(|name| Name {
                text: store.symbols[name].to_owned(),
                value: if is_record { store.excerpt(pair[0]) } else { String::new() },
            }));
        }
    }
    names
}
