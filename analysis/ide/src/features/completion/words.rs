//! Keywords and bang operators.

use syntax::{Operator, SyntaxKind, SyntaxToken};

use super::expected::expected;
use super::offers::{Candidate, Offers, Rank};
use super::shape::Shape;
use super::{CompletionKind, Scene};
use crate::features::{calls, glossary};

pub(super) const TYPES: &[&str] = &["bit", "bits", "code", "dag", "int", "list", "string"];
pub(super) const MEMBERS: &[&str] = &["assert", "defvar", "dump", "field", "let"];
const STATEMENTS: &[&str] = &["assert", "def", "defm", "defvar", "dump", "foreach", "if", "let"];
/// No loop, branch or multiclass can hold these.
const OUTER_STATEMENTS: &[&str] = &["class", "defset", "deftype", "include", "multiclass"];

pub(super) fn add(words: &[&'static str], rank: Rank, offers: &mut Offers<'_>) {
    for &word in words {
        if let Some(entry) = glossary::keyword(word) {
            offers.add(word, rank, Candidate::Word(CompletionKind::Keyword, entry));
        }
    }
}

/// For a word that the parser could not place.
pub(super) fn keywords(token: &SyntaxToken, offers: &mut Offers<'_>) -> Option<()> {
    use SyntaxKind::{Body, Error, Foreach, Hash, If, Let, Multiclass, Unparsed};
    let node = token.parent().filter(|node| node.first_token().as_ref() == Some(token))?;
    match (node.kind(), node.parent()?.kind()) {
        (Error, Let | Foreach) => add(&["in"], Rank::Local, offers),
        (Error, If) => add(&["then"], Rank::Local, offers),
        (Unparsed, _) if calls::previous_token(token).is_some_and(|it| it.kind() == Hash) => {
            let directives =
                glossary::keywords().filter_map(|(word, it)| Some((word.strip_prefix('#')?, it)));
            for (word, entry) in directives {
                offers.add(word, Rank::Local, Candidate::Word(CompletionKind::Keyword, entry));
            }
        }
        (Unparsed, Body) => add(MEMBERS, Rank::Local, offers),
        (Unparsed, _) => {
            add(STATEMENTS, Rank::Local, offers);
            if !node.ancestors().any(|outer| matches!(outer.kind(), Foreach | If | Multiclass)) {
                add(OUTER_STATEMENTS, Rank::Local, offers);
            }
            if node.prev_sibling().is_some_and(|previous| previous.kind() == If) {
                add(&["else"], Rank::Local, offers);
            }
        }
        _ => return None,
    }
    Some(())
}

/// Those that cannot give the expected type come last.
pub(super) fn operators(
    scene: &Scene<'_>,
    token: &SyntaxToken,
    offers: &mut Offers<'_>,
) -> Option<()> {
    let wanted = expected(scene, &token.parent()?);
    for &operator in Operator::ALL {
        let rank = match Shape::result_of(operator).fits(&wanted, scene.store) {
            true => Rank::Global,
            false => Rank::Remote,
        };
        let word = Candidate::Word(CompletionKind::Operator, glossary::operator(operator));
        offers.add(format!("!{}", operator.word()), rank, word);
    }
    Some(())
}
