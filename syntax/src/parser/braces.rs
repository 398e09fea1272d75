//! Guesses from indentation where a `}` was left out.
//!
//! Indentation means nothing in TableGen, so it is consulted only in a file that has more `{`
//! than `}`, and is wrong anyway.

use super::nesting::{Layout, Nesting};
use super::{MAX_LOOKAHEAD, Parser};
use crate::SyntaxKind::*;
use crate::edges::brace_surplus;
use crate::lexer::Token;

pub(super) struct Braces {
    /// How many more `{` than `}` are not accounted for yet.
    surplus: isize,
    /// Whether the whole text has more `}` than `{`.
    has_extra_closer: bool,
    /// `None` if the layout is ignored.
    nesting: Option<Nesting>,
}

impl Braces {
    pub(super) fn new(text: &str, tokens: &[Token]) -> Braces {
        let braces = Braces::ignoring_layout(tokens);
        Braces { nesting: braces.lacks_closer().then(|| Nesting::new(text, tokens)), ..braces }
    }

    pub(super) fn ignoring_layout(tokens: &[Token]) -> Braces {
        let surplus = brace_surplus(tokens);
        Braces { surplus, has_extra_closer: surplus < 0, nesting: None }
    }

    /// Until the missing `}` is accounted for.
    fn nesting(&self) -> Option<&Nesting> {
        self.nesting.as_ref().filter(|_| self.lacks_closer())
    }

    pub(super) fn has_extra_closer(&self) -> bool {
        self.has_extra_closer
    }

    pub(super) fn lacks_closer(&self) -> bool {
        self.surplus > 0
    }

    pub(super) fn lacks_opener(&self) -> bool {
        self.surplus < 0
    }

    pub(super) fn assume_opener(&mut self) {
        self.surplus += 1;
    }

    pub(super) fn assume_closer(&mut self) {
        self.surplus -= isize::from(self.lacks_closer());
    }
}

/// A `{` whose contents are being read.
#[derive(Clone, Copy)]
pub(super) struct OpenBrace {
    /// The first token of the statement that it belongs to.
    owner: usize,
    /// The first token inside.
    contents: usize,
    /// The owner of the block around it.
    pub(super) outer_owner: Option<usize>,
}

impl Parser<'_> {
    /// To be called just past the brace.
    pub(super) fn open_brace(&self, owner: usize) -> OpenBrace {
        OpenBrace { owner, contents: self.position, outer_owner: self.block_owner }
    }

    /// Whether the indentation shows that the block ended before the current token.
    pub(super) fn is_dedented_from(&self, brace: OpenBrace) -> bool {
        let Some(Nesting { closers, unclosed, .. }) = self.braces.nesting() else { return false };
        if !self.token(0).starts_line || !self.may_lack_closer(brace) {
            return false;
        }
        if self.at(RBrace) && *unclosed == Some(brace.contents - 1) {
            return true;
        }
        let outer = self.indentation(brace.owner);
        // A `}` between the two indentations is just badly aligned.
        let least = brace.outer_owner.map_or(outer, |it| outer.min(self.indentation(it) + 1));
        if let Some(&closer) = closers.get(&(brace.contents - 1))
            && self.indentation(closer) >= least
        {
            return false;
        }
        let here = self.indentation(self.position);
        let is_indented = self.is_indented(brace.contents, brace.owner);
        here < outer || here == outer && is_indented && !self.at(RBrace)
    }

    fn is_indented(&self, contents: usize, owner: usize) -> bool {
        !self.lexed.tokens[contents].starts_line
            || self.indentation(contents) > self.indentation(owner)
    }

    /// Whether the missing `}` may be this block's, with no indentation to show where it belongs.
    pub(super) fn may_be_unclosed(&self, brace: OpenBrace) -> bool {
        self.may_lack_closer(brace) && !self.is_indented(brace.contents, brace.owner)
    }

    fn may_lack_closer(&self, brace: OpenBrace) -> bool {
        let first_unmatched = self.braces.nesting().and_then(|it| it.first_unmatched);
        first_unmatched.is_some_and(|first| first < brace.contents)
    }

    /// Whether a block that [may be unclosed](Self::may_be_unclosed) has no `}` under its keyword,
    /// or has variables, so that [`Self::has_no_body_yet`] is strong evidence.
    pub(super) fn is_likely_unclosed(&self, brace: OpenBrace) -> bool {
        let closer = self.braces.nesting().and_then(|it| it.closers.get(&(brace.contents - 1)));
        closer.is_none_or(|&closer| self.indentation(closer) < self.indentation(brace.owner))
            || !self.variables_of_header(brace.owner).is_empty()
    }

    /// Whether the unfinished `foreach`, `if` or `multiclass` at `owner` was typed above what
    /// follows, which is not indented and uses none of its variables. A `let` gives no such sign.
    pub(super) fn has_no_body_yet(&self, owner: usize) -> bool {
        if self.lexed.tokens[owner].kind == LetKw || self.is_indented(self.position, owner) {
            return false;
        }
        let variables = self.variables_of_header(owner);
        let ahead = self.lexed.tokens[self.position..].iter().take(MAX_LOOKAHEAD);
        !ahead
            .take_while(|token| !matches!(token.kind, ClassKw | MulticlassKw | ForeachKw))
            .any(|token| variables.contains(&&self.text[token.range]))
    }

    /// A loop's variable, or a multiclass's parameters.
    fn variables_of_header(&self, owner: usize) -> Vec<&str> {
        let header = self.lexed.tokens[owner..self.position].windows(2).take(MAX_LOOKAHEAD);
        let declarations = header.filter(|pair| {
            let is_type = matches!(
                pair[0].kind,
                Identifier | RAngle | BitKw | CodeKw | DagKw | IntKw | StringKw
            );
            pair[1].kind == Identifier && (is_type || pair[0].kind == ForeachKw)
        });
        declarations.map(|pair| &self.text[pair[1].range]).collect()
    }

    /// Whether this `}` is one too many, and is in the middle of a line.
    pub(super) fn at_stray_brace(&self) -> bool {
        self.at(RBrace)
            && self.braces.lacks_opener()
            && !self.token(0).starts_line
            && !self.token(1).starts_line
    }

    pub(super) fn report_unclosed(&mut self, brace: OpenBrace) {
        self.braces.assume_closer();
        // A broken member may have swallowed the brace.
        self.broken |= self.follows_error && self.position > brace.contents;
        let owner = self.lexed.tokens[brace.owner].range;
        let keyword = &self.text[owner];
        if self.at(EndOfFile) || !self.is_indented(brace.contents, brace.owner) {
            let opener = self.lexed.tokens[brace.contents - 1].range;
            self.error(opener, format!("the `{{` of this `{keyword}` is never closed"));
        } else {
            self.expected_after_previous(&format!("the `}}` that ends the `{keyword}`"));
        }
    }

    pub(super) fn indentation(&self, token: usize) -> usize {
        Layout { text: self.text, tokens: &self.lexed.tokens }.indentation(token)
    }
}
