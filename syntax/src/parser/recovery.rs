//! Error recovery.

use super::{MAX_LOOKAHEAD, Parser};
use crate::SyntaxKind::{self, *};

impl Parser<'_> {
    /// The kind of the current token, with contextual keywords recognized.
    pub(super) fn leading_keyword(&self) -> SyntaxKind {
        match self.kind() {
            Identifier if self.token_text() == "deftype" => DeftypeKw,
            Identifier if self.token_text() == "dump" => DumpKw,
            IncludeKw if self.at_inner_include() => Error,
            kind => kind,
        }
    }

    /// Whether the tokens on both sides of an `include` show that it supplies a part of a
    /// statement. That statement is broken until the file is spliced in, but has no error.
    pub(super) fn at_inner_include(&self) -> bool {
        let follows_statement = || match self.previous().kind {
            Semicolon | LBrace | RBrace | InKw | ThenKw | ElseKw => true,
            // A paste, unless it is C++'s `#include`.
            Hash => self.previous().starts_line,
            Quoted => self.lexed.tokens[self.position.saturating_sub(2)].kind == IncludeKw,
            _ => self.position == 0,
        };
        let is_continued = || {
            let mut after = self.lexed.tokens[self.position..].chunks(2).take(MAX_LOOKAHEAD);
            after.find(|pair| pair[0].kind != IncludeKw).is_some_and(|pair| match pair[0].kind {
                Identifier => !matches!(&self.text[pair[0].range], "deftype" | "dump"),
                kind => !kind.is_keyword() && !matches!(kind, RBrace | EndOfFile),
            })
        };
        // A malformed path is never followed, so nothing else would report it.
        let has_path = || self.token(1).kind == Quoted && !self.token(1).malformed;
        self.at(IncludeKw) && has_path() && !follows_statement() && is_continued()
    }

    pub(super) fn at_statement(&self) -> bool {
        self.at_statement_only()
            || matches!(self.leading_keyword(), LetKw | DefvarKw | AssertKw | DumpKw)
    }

    /// At a statement that cannot be a member of a body.
    pub(super) fn at_statement_only(&self) -> bool {
        matches!(
            self.leading_keyword(),
            ClassKw
                | DefKw
                | DefmKw
                | DefsetKw
                | DeftypeKw
                | ForeachKw
                | IfKw
                | IncludeKw
                | MulticlassKw
        )
    }

    pub(super) fn at_field_declaration(&self) -> bool {
        match self.kind() {
            FieldKw | BitKw | BitsKw | CodeKw | DagKw | IntKw | ListKw | StringKw => true,
            Identifier => {
                self.token(1).kind == Identifier && matches!(self.token(2).kind, Equals | Semicolon)
            }
            _ => false,
        }
    }

    /// Whether the `let` here reaches an `in` before a `;`.
    pub(super) fn at_let_statement(&self) -> bool {
        let mut kinds = self.lexed.tokens[self.position + 1..].iter().map(|token| token.kind);
        self.at(LetKw)
            && kinds.find(|kind| matches!(kind, InKw | Semicolon | LetKw | ForeachKw)) == Some(InKw)
    }

    /// Whether a line starts here with a new statement or member.
    pub(super) fn at_next_item(&self) -> bool {
        self.at(EndOfFile)
            || self.token(0).starts_line
                && (self.at_statement() || self.at(ElseKw) || self.at_whole_field_declaration())
    }

    /// Distinguishes a field from a template parameter, which starts the same way.
    fn at_whole_field_declaration(&self) -> bool {
        if !self.at_field_declaration() {
            return false;
        }
        let mut depth = 0_isize;
        for (index, token) in self.lexed.tokens[self.position..].iter().enumerate() {
            match token.kind {
                Semicolon => return true,
                Comma if depth == 0 => return false,
                _ if index > 0 && token.starts_line => return true,
                kind => depth += depth_change(kind),
            }
            if depth < 0 || index > 256 {
                break;
            }
        }
        false
    }

    /// Skips to a token outside brackets that `stops` accepts. It also stops at a `;`, at a line
    /// that starts an item, and at an unmatched `}`.
    pub(super) fn skip_until(&mut self, stops: impl Fn(SyntaxKind) -> bool) {
        let start = self.position;
        let (mut depth, mut braces) = (0_isize, 0_usize);
        loop {
            let kind = self.kind();
            if braces == 0 && self.at_stray_brace() {
                self.braces.assume_opener();
                braces += 1;
                depth += 1;
            }
            let closes_block = kind == RBrace && braces == 0;
            if kind == Semicolon || closes_block || self.at_next_item() || depth == 0 && stops(kind)
            {
                break;
            }
            depth = (depth + depth_change(kind)).max(0);
            braces = braces + usize::from(kind == LBrace) - usize::from(kind == RBrace);
            if self.position == start {
                self.start(Error);
            }
            self.bump();
        }
        if self.position > start {
            self.finish();
        }
    }

    /// Skips text that is neither a member nor a statement, with any braces: they may be the body
    /// of a misspelt keyword. If they are never closed, it stops where `resumes` holds.
    pub(super) fn skip_invalid(&mut self, resumes: fn(&Self) -> bool) {
        let mut depth = 0_usize;
        loop {
            let kind = self.kind();
            self.bump();
            depth = depth + usize::from(kind == LBrace) - usize::from(kind == RBrace);
            let ends = kind == Semicolon || self.at(RBrace) || self.at_next_item();
            let never_closed = self.braces.lacks_closer() && resumes(self);
            if self.at(EndOfFile) || depth == 0 && ends || never_closed {
                break;
            }
        }
    }

    /// Reads `a, b` and the closing bracket.
    pub(super) fn separated(
        &mut self,
        closer: SyntaxKind,
        trailing_comma: TrailingComma,
        mut element: impl FnMut(&mut Self),
    ) {
        let first = self.position;
        loop {
            element(self);
            if !self.at(Comma) && !self.at(closer) {
                self.report_unclosed_list(first, closer);
                self.skip_until(|kind| {
                    matches!(kind, Comma | InKw | ThenKw) || is_list_boundary(kind)
                });
            }
            let comma = self.token(0).range;
            if !self.eat(Comma) {
                break;
            }
            if self.at(closer) {
                if trailing_comma == TrailingComma::Forbidden {
                    self.error(comma, "nothing follows this `,`; remove it");
                }
                break;
            }
        }
        if !self.eat(closer) && closer == RBrace {
            self.braces.assume_closer();
        }
    }

    fn report_unclosed_list(&mut self, first: usize, closer: SyntaxKind) {
        let closer = closer.spelling().unwrap_or_default();
        if !self.broken
            && (self.at(Semicolon) || depth_change(self.kind()) < 0)
            && let Some(comma) = self.comma_after_list(first)
        {
            self.error(
                self.lexed.tokens[comma].range,
                format!("expected `{closer}` before this `,`"),
            );
        }
        self.expected(&format!("`,` or `{closer}`"));
    }

    /// Guesses from the layout where an unclosed list ends: at a comma, if the next element
    /// is indented no further than the line that opened the list.
    fn comma_after_list(&self, first: usize) -> Option<usize> {
        let tokens = &self.lexed.tokens;
        let outer = self.indentation(first - 1);
        if outer == 0 || tokens[first].starts_line && self.indentation(first) <= outer {
            return None;
        }
        let mut depth = 0;
        (first..self.position).find(|&index| {
            depth += depth_change(tokens[index].kind);
            depth == 0
                && tokens[index].kind == Comma
                && tokens[index + 1].starts_line
                && self.indentation(index + 1) <= outer
        })
    }

    /// Reads the `;` that ends a statement or member, and skips any tokens before it.
    pub(super) fn semicolon(&mut self) {
        if self.eat(Semicolon) {
            return;
        }
        if self.at_statement()
            || self.at_field_declaration()
            || self.at(RBrace) && !self.at_stray_brace()
        {
            self.expected_after_previous("`;`");
            return;
        }
        self.expected("`;`");
        self.skip_until(|_| false);
        self.eat(Semicolon);
    }

    /// Reads the `in` or `then` that ends a header, and skips any tokens before it.
    pub(super) fn end_header(&mut self, word: SyntaxKind) {
        if self.eat(word) {
            return;
        }
        let what = format!("`{}`", word.spelling().unwrap_or_default());
        if self.at_statement() || self.at(LBrace) {
            self.expected_after_previous(&what);
            return;
        }
        self.expected(&what);
        self.skip_until(|kind| matches!(kind, InKw | ThenKw | LBrace | DefKw | DefmKw));
        if matches!(self.kind(), InKw | ThenKw) {
            self.bump();
        }
    }

    /// A declared name. A keyword in its place is consumed, unless it starts the next statement.
    pub(super) fn name(&mut self, what: &str) {
        if !self.eat(Identifier) {
            self.expected(what);
            if self.kind().is_keyword() && !self.token(0).starts_line && !self.at(InKw) {
                self.node(Error, Self::bump);
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TrailingComma {
    Allowed,
    Forbidden,
}

/// A closing bracket belongs to an enclosing list, and a brace may open the record's body.
fn is_list_boundary(kind: SyntaxKind) -> bool {
    kind == LBrace || depth_change(kind) < 0
}

fn depth_change(kind: SyntaxKind) -> isize {
    match kind {
        LParen | LBracket | LBrace | LAngle => 1,
        RParen | RBracket | RBrace | RAngle => -1,
        _ => 0,
    }
}
