//! Keywords and bang operators.

use syntax::{Operator, SyntaxKind, SyntaxToken};

use super::CompletionKind;
use super::completer::{Candidate, Completer, Rank};
use super::expected::expected;
use super::shape::Shape;
use crate::render::glossary;
use crate::semantics::calls;

pub(super) const TYPES: &[&str] = &["bit", "bits", "code", "dag", "int", "list", "string"];
pub(super) const MEMBERS: &[&str] = &["assert", "defvar", "dump", "field", "let"];
const STATEMENTS: &[&str] = &["assert", "def", "defm", "defvar", "dump", "foreach", "if", "let"];
/// No loop, branch or multiclass can hold these.
const OUTER_STATEMENTS: &[&str] = &["class", "defset", "deftype", "include", "multiclass"];
/// Enter often follows these, and must not meet an open list.
const LINE_ENDS: &[&str] = &["else", "endif", "in", "then"];

pub(super) fn add(cx: &mut Completer<'_>, keywords: &[&'static str], rank: Rank) {
    for &word in keywords {
        if let Some(entry) = glossary::keyword(word) {
            cx.add(word, rank, Candidate::Documented(CompletionKind::Keyword, entry));
        }
    }
}

/// For a word that the parser could not place.
pub(super) fn in_error(cx: &mut Completer<'_>, token: &SyntaxToken) -> Option<()> {
    use SyntaxKind::{Body, Error, Foreach, Hash, If, Let, Multiclass, Unparsed};
    let node = token.parent().filter(|node| node.first_token().as_ref() == Some(token))?;
    match (node.kind(), node.parent()?.kind()) {
        (Error, Let | Foreach) => add(cx, &["in"], Rank::Local),
        (Error, If) => add(cx, &["then"], Rank::Local),
        (Unparsed, _) if calls::previous_token(token).is_some_and(|it| it.kind() == Hash) => {
            let directives =
                glossary::keywords().filter_map(|(word, it)| Some((word.strip_prefix('#')?, it)));
            for (word, entry) in directives {
                cx.add(word, Rank::Local, Candidate::Documented(CompletionKind::Keyword, entry));
            }
        }
        (Unparsed, Body) => add(cx, MEMBERS, Rank::Local),
        (Unparsed, _) => {
            add(cx, STATEMENTS, Rank::Local);
            if !node.ancestors().any(|outer| matches!(outer.kind(), Foreach | If | Multiclass)) {
                add(cx, OUTER_STATEMENTS, Rank::Local);
            }
            if node.prev_sibling().is_some_and(|previous| previous.kind() == If) {
                add(cx, &["else"], Rank::Local);
            }
        }
        _ => return None,
    }
    // The editor must ask again, or it would go on filtering these once the keyword is whole.
    cx.is_incomplete = true;
    let is_finished = LINE_ENDS.contains(&&*cx.typed) && cx.has_exact_match();
    (!is_finished).then_some(())
}

/// Those that cannot give the expected type come last.
pub(super) fn operators(cx: &mut Completer<'_>, token: &SyntaxToken) -> Option<()> {
    let wanted = expected(cx, &token.parent()?);
    for &operator in Operator::ALL {
        let fits = Shape::result_of(operator).fits(&wanted, cx.store);
        let rank = if fits { Rank::Global } else { Rank::Remote };
        let word = Candidate::Documented(CompletionKind::Operator, glossary::operator(operator));
        cx.add(format!("!{}", operator.word()), rank, word);
    }
    Some(())
}
