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

#[derive(Clone, Copy)]
struct OpenBlock {
    /// The first token of its statement.
    keyword: usize,
    brace: usize,
    /// Its first statement is indented, and the latest is not.
    is_dedented: bool,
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
        let (mut open, mut keyword) = (Vec::<OpenBlock>::new(), 0);
        for (index, token) in self.tokens.iter().enumerate() {
            match (token.kind, &mut open[..]) {
                (LBrace, _) if index >= outermost => {
                    open.push(OpenBlock { keyword, brace: index, is_dedented: false });
                }
                (RBrace, &mut [.., outer, inner]) if self.closes_outer(outer, inner, index) => {
                    return Some(inner.brace);
                }
                (RBrace, _) => _ = open.pop(),
                (DefKw | DefmKw | DefsetKw | DefvarKw | ClassKw | MulticlassKw, blocks)
                | (LetKw | ForeachKw | IfKw, blocks) => {
                    keyword = index;
                    if let Some(block) = blocks.last_mut().filter(|_| token.starts_line) {
                        block.is_dedented = self.is_dedented(*block, index);
                    }
                    if let [OpenBlock { is_dedented: true, .. }] = blocks {
                        return None;
                    }
                }
                _ => {}
            }
        }
        None
    }

    /// Whether a `}` that nesting gives to `inner` seems to be meant for `outer`.
    fn closes_outer(self, outer: OpenBlock, inner: OpenBlock, closer: usize) -> bool {
        if !self.tokens[closer].starts_line
            || !matches!(self.tokens[inner.brace - 1].kind, InKw | ThenKw | ElseKw)
            || self.indentation(inner.keyword) != self.indentation(outer.keyword)
        {
            return false;
        }
        let comment = self.gap_after(closer).lines().next().unwrap_or_default();
        let [for_outer, for_inner] = [outer, inner].map(|it| self.mentions(comment, it));
        let looks_new = inner.is_dedented || closer == inner.brace + 1 || self.awaits_body(inner);
        for_outer > for_inner || for_outer == for_inner && looks_new
    }

    /// Whether the block starts indented, and this statement in it is not.
    fn is_dedented(self, block: OpenBlock, statement: usize) -> bool {
        let own = self.indentation(block.keyword);
        self.indentation(statement) <= own && self.indentation(block.brace + 1) > own
    }

    /// Whether an editor has just indented an empty line below the `{`.
    fn awaits_body(self, block: OpenBlock) -> bool {
        let mut lines = self.gap_after(block.brace).split_inclusive('\n');
        lines.nth(1).is_some_and(|it| {
            it.starts_with(' ') && it.trim_start_matches(' ').starts_with(['\r', '\n'])
        })
    }

    /// How many of a header's words a comment repeats, as in `} // Predicates = [HasFPU]`.
    fn mentions(self, comment: &str, block: OpenBlock) -> usize {
        let header = &self.tokens[block.keyword..block.brace];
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
