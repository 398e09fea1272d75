//! Matches braces in a text that lacks a `}`.
//!
//! By nesting alone, the outermost block is the unclosed one, as each block in it takes the `}` of
//! the next. Where they are indented alike, smaller signs may show which block that starts with.

use std::collections::HashMap;

use super::MAX_LOOKAHEAD;
use crate::SyntaxKind::*;
use crate::lexer::Token;

pub(super) struct Nesting {
    /// For each `{`, its `}`.
    pub(super) closers: HashMap<usize, usize>,
    /// The first `{` that has none. Any later one may have taken its `}`.
    pub(super) first_unmatched: Option<usize>,
    /// A `{` that is known to have none, although one follows at its depth.
    pub(super) unclosed: Option<usize>,
}

impl Nesting {
    pub(super) fn new(text: &str, tokens: &[Token]) -> Nesting {
        let plain = Nesting::without(tokens, None);
        let layout = Layout { text, tokens };
        match plain.first_unmatched.and_then(|outermost| layout.unclosed_inside(outermost)) {
            Some(unclosed) => Nesting::without(tokens, Some(unclosed)),
            None => plain,
        }
    }

    fn without(tokens: &[Token], unclosed: Option<usize>) -> Nesting {
        let (mut closers, mut open) = (HashMap::new(), Vec::new());
        for (index, token) in tokens.iter().enumerate() {
            match token.kind {
                LBrace if unclosed != Some(index) => open.push(index),
                RBrace => closers.extend(open.pop().map(|opener| (opener, index))),
                _ => {}
            }
        }
        let first_unmatched = open.first().copied().into_iter().chain(unclosed).min();
        Nesting { closers, first_unmatched, unclosed }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Layout<'a> {
    pub(super) text: &'a str,
    pub(super) tokens: &'a [Token],
}

/// The first token of a statement, and its `{`.
#[derive(Clone, Copy)]
struct Header {
    keyword: usize,
    brace: usize,
}

impl Layout<'_> {
    /// The indentation of the line that holds the token.
    pub(super) fn indentation(self, token: usize) -> usize {
        // Bounds the work on a file that is one long line.
        const MAX_LOOKBEHIND: usize = 256;
        let end = usize::from(self.tokens[token].range.start());
        let before = &self.text.as_bytes()[end.saturating_sub(MAX_LOOKBEHIND)..end];
        let line = before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        line.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
    }

    /// The first block within `outermost` that shows a sign of having no `}` of its own.
    fn unclosed_inside(self, outermost: usize) -> Option<usize> {
        let (mut open, mut keyword) = (Vec::<Header>::new(), 0);
        for (index, token) in self.tokens.iter().enumerate() {
            let is_statement =
                matches!(token.kind, DefKw | DefmKw | LetKw | ForeachKw | IfKw | ClassKw)
                    || matches!(token.kind, MulticlassKw | DefsetKw | DefvarKw);
            if token.starts_line && (is_statement || token.kind == RBrace) {
                match open[..] {
                    [only] if self.is_dedented(only, index) => return None,
                    [.., outer, inner] if self.belongs_to_outer(outer, inner, index) => {
                        return Some(inner.brace);
                    }
                    _ => {}
                }
            }
            match token.kind {
                LBrace if index >= outermost => open.push(Header { keyword, brace: index }),
                RBrace => _ = open.pop(),
                _ if is_statement => keyword = index,
                _ => {}
            }
        }
        None
    }

    /// Whether a token that starts a line seems to be outside `inner`, which nesting puts it in.
    fn belongs_to_outer(self, outer: Header, inner: Header, token: usize) -> bool {
        let is_block = matches!(self.tokens[inner.brace - 1].kind, InKw | ThenKw | ElseKw);
        if !is_block || self.indentation(inner.keyword) != self.indentation(outer.keyword) {
            return false;
        }
        if self.tokens[token].kind != RBrace {
            return self.is_dedented(inner, token);
        }
        let comment = self.gap_after(token).lines().next().unwrap_or_default();
        token == inner.brace + 1
            || self.awaits_body(inner)
            || self.mentions(comment, outer) > self.mentions(comment, inner)
    }

    /// Whether the block starts indented, and this statement in it is not.
    fn is_dedented(self, block: Header, statement: usize) -> bool {
        let own = self.indentation(block.keyword);
        self.tokens[statement].kind != RBrace
            && self.indentation(statement) <= own
            && self.indentation(block.brace + 1) > own
    }

    /// Whether an editor has just indented an empty line below the `{`.
    fn awaits_body(self, block: Header) -> bool {
        let mut lines = self.gap_after(block.brace).split_inclusive('\n');
        lines.nth(1).is_some_and(|it| {
            it.starts_with(' ') && it.trim_start_matches(' ').starts_with(['\r', '\n'])
        })
    }

    /// How many of a header's words a comment repeats, as in `} // Predicates = [HasFPU]`.
    fn mentions(self, comment: &str, header: Header) -> usize {
        let header = &self.tokens[header.keyword..header.brace];
        let words = comment.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
        let is_in_header = |word: &&str| {
            let mut tokens = header.iter().take(MAX_LOOKAHEAD);
            tokens.any(|token| token.kind == Identifier && &self.text[token.range] == *word)
        };
        words.take(MAX_LOOKAHEAD).filter(is_in_header).count()
    }

    fn gap_after(&self, token: usize) -> &str {
        let (start, end) = (self.tokens[token].range.end(), self.tokens[token + 1].range.start());
        &self.text[start.into()..end.into()]
    }
}
