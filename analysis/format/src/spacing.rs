//! The spaces between two tokens of a line.

use std::ops::RangeInclusive;

use syntax::SyntaxKind::*;

use crate::source::{GroupKind, Source, TokenId};
use crate::tables;

type Widths = RangeInclusive<u32>;

const NONE: Widths = 0..=0;
const ONE: Widths = 1..=1;
/// Upstream has both habits.
const EITHER: Widths = 0..=1;
const AT_LEAST_ONE: Widths = 1..=u32::MAX;
const ANY: Widths = 0..=u32::MAX;

/// The width of the gap before each token. Those at the start of a line are 0.
pub(crate) fn spaces(source: &Source<'_>) -> Vec<u32> {
    let mut spaces = Vec::with_capacity(source.tokens.len());
    for (index, line) in source.lines.iter().enumerate() {
        let code = source.code(index);
        spaces.extend(line.clone().map(|id| {
            let token = &source.tokens[id];
            let widths = match token {
                _ if token.starts_line => NONE,
                _ if token.is_pinned => ANY,
                _ if code.contains(&id) => widths(source, id),
                _ => AT_LEAST_ONE,
            };
            token.space.clamp(*widths.start(), *widths.end())
        }));
    }
    tables::restore_columns(source, &mut spaces);
    spaces
}

/// What the style allows before a token.
fn widths(source: &Source<'_>, id: TokenId) -> Widths {
    let (left, right) = (&source.tokens[id - 1], &source.tokens[id]);
    let group = &source.groups[right.group];
    match (left.kind, right.kind) {
        (Comment, Comma | Semicolon) => NONE,
        (Comma, Comment) => ONE,
        (Comment, _) | (_, Comment) => EITHER,
        (_, Comma | Semicolon) => NONE,
        // `[{` would start a code literal.
        (LBracket, LBrace) => ONE,
        (LBrace, RBrace) => EITHER,
        (LParen | LBracket | LAngle, RParen | RBracket | RAngle) => NONE,
        (LBrace, _) | (_, RBrace) if group.kind.holds_statements() => ONE,
        (LParen | LBracket | LBrace | LAngle, _) | (_, RParen | RBracket | RBrace | RAngle) => {
            inside_brackets(source, id)
        }
        (Comma, _) if group.kind == GroupKind::Brackets(Bits) => EITHER,
        (Comma, _) => ONE,
        (_, LBrace) if matches!(right.parent, Block | Body) => ONE,
        (_, Colon) if right.parent == NamedDagArgument => NONE,
        (Colon, _) if left.parent == NamedDagArgument => NONE,
        (_, Colon) if right.parent == Operation => EITHER,
        // `def A: B` is common, and `def A:B` is not.
        (_, Colon) if source.tokens[id + 1].space > 0 => EITHER,
        (_, Colon) | (Colon, _) => ONE,
        (_, Equals) if right.parent == NamedArgument => EITHER,
        (Equals, _) if left.parent == NamedArgument => EITHER,
        (_, Equals) | (Equals, _) => ONE,
        (_, Hash) | (Hash, _) => EITHER,
        (_, Dot) | (Dot, _) => NONE,
        // `1 - 2`, `1-2` and `1 -2` are different tokens.
        (_, Minus | Ellipsis) | (Minus | Ellipsis, _) => EITHER,
        (_, Integer) if source.token_text(id).starts_with('-') && is_range_end(source, id) => {
            EITHER
        }
        (_, LAngle) if matches!(right.parent, ArgumentList | ParameterList) => EITHER,
        (_, LAngle) => NONE,
        (_, LParen) if right.parent == Operation => NONE,
        (_, LBrace | LBracket) if right.parent == RangeList => NONE,
        _ => ONE,
    }
}

/// `[ a, b ]` keeps its spaces if it has both.
fn inside_brackets(source: &Source<'_>, id: TokenId) -> Widths {
    let group = &source.groups[source.tokens[id].group];
    let is_open = |id: TokenId| source.tokens[id].space > 0 || source.tokens[id].starts_line;
    let is_padded = is_open(group.opener + 1) && group.closer.is_some_and(is_open);
    let may_be_padded = matches!(group.kind, GroupKind::Brackets(List | Bits));
    if is_padded && may_be_padded { EITHER } else { NONE }
}

fn is_range_end(source: &Source<'_>, id: TokenId) -> bool {
    let token = &source.tokens[id];
    let kind = source.groups[token.group].kind;
    token.item != id && (kind == GroupKind::Brackets(RangeList) || kind.holds_statements())
}
