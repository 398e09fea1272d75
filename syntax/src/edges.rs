//! How a text with errors could be a part of a valid one.
//!
//! An `include` inserts tokens, so a statement or a block may start in one file and end in another.

use crate::SyntaxKind::*;
use crate::lexer::{self, Regions, Token};
use crate::{ErrorKind, ExternalMacros, SyntaxError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edges {
    /// How many more `{` than `}` it has.
    pub brace_surplus: isize,
    /// Its first error is that an `include` comes too early.
    pub is_interrupted: bool,
    /// The same for the end of the text.
    pub is_cut_short: bool,
    /// It starts with `else`, or closes a block that it has not opened.
    pub starts_inside: bool,
    /// It ends with `in`, `then` or `else`.
    pub ends_in_header: bool,
}

impl Edges {
    /// Whether another file could supply what it lacks.
    pub fn is_open(self) -> bool {
        self.brace_surplus > 0 || self.is_interrupted || self.is_cut_short || self.starts_inside
    }

    /// `None` if there is no error, or one that no other file could mend.
    pub(crate) fn of(tokens: &[Token], errors: &[SyntaxError]) -> Option<Edges> {
        let end = errors.first()?.range.end();
        if errors.iter().any(|it| !matches!(it.kind, ErrorKind::Grammar | ErrorKind::Misplaced)) {
            return None;
        }
        let rest = &tokens[tokens.partition_point(|token| token.range.end() < end)..];
        let fails_at = |kind| rest.iter().take(2).any(|token| token.kind == kind);
        Some(Edges {
            brace_surplus: brace_surplus(tokens),
            is_interrupted: fails_at(IncludeKw),
            is_cut_short: fails_at(EndOfFile),
            starts_inside: tokens[0].kind == ElseKw || depths(tokens).any(|depth| depth < 0),
            ends_in_header: is_header_last(tokens),
        })
    }
}

/// See [`Edges::ends_in_header`]. This needs no parse.
pub fn ends_in_header(text: &str, outside: &ExternalMacros) -> bool {
    is_header_last(&lexer::lex(text, Regions::Active(outside)).tokens)
}

fn is_header_last(tokens: &[Token]) -> bool {
    matches!(tokens, [.., last, _] if matches!(last.kind, InKw | ThenKw | ElseKw))
}

pub(crate) fn brace_surplus(tokens: &[Token]) -> isize {
    tokens.iter().map(depth_change).sum()
}

fn depths(tokens: &[Token]) -> impl Iterator<Item = isize> {
    tokens.iter().scan(0, |depth, token| {
        *depth += depth_change(token);
        Some(*depth)
    })
}

fn depth_change(token: &Token) -> isize {
    isize::from(token.kind == LBrace) - isize::from(token.kind == RBrace)
}
