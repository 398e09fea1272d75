//! A recursive-descent parser: its cursor, its tree and its errors.
//!
//! Each statement, and each member of a body, reports only its first error. The parser then
//! recovers without reporting until the next statement or member.

mod braces;
mod incremental;
mod nesting;
mod records;
mod recovery;
mod statements;
mod tree;
mod values;

use rowan::{GreenNode, TextRange, TextSize};

use self::braces::Braces;
use self::incremental::Incremental;
pub(crate) use self::incremental::parse_incrementally;
pub use self::statements::Context;
use self::tree::{Checkpoint, TreeBuilder};
use crate::SyntaxKind::{self, *};
use crate::error::quote;
use crate::lexer::{Lexed, Token};
use crate::{ErrorKind, SyntaxError};

/// How deep values, types and statements may nest, taken together.
pub const MAX_NESTING: usize = 4_000;
/// Bounds the work of each guess that recovery makes.
const MAX_LOOKAHEAD: usize = 64;

pub(crate) fn parse(text: &str, lexed: &Lexed) -> (GreenNode, Vec<SyntaxError>) {
    let braces = Braces::new(text, &lexed.tokens);
    let guesses = braces.lacks_closer();
    let (green, errors) = parse_with(text, lexed, braces);
    if guesses && errors.len() > 1 {
        // Odd indentation in error-free code may have misled the guess.
        let (plain, plain_errors) = parse_with(text, lexed, Braces::ignoring_layout(&lexed.tokens));
        if plain_errors.len() < errors.len() {
            return (plain, plain_errors);
        }
    }
    (green, errors)
}

fn parse_with(text: &str, lexed: &Lexed, braces: Braces) -> (GreenNode, Vec<SyntaxError>) {
    let mut parser = Parser::new(text, lexed, braces);
    parser.file();
    parser.flush_trivia();
    (parser.builder.into_file(), parser.errors)
}

struct Parser<'a> {
    text: &'a str,
    lexed: &'a Lexed,
    position: usize,
    next_trivia: usize,
    builder: TreeBuilder<'a>,
    errors: Vec<SyntaxError>,
    /// The innermost statement or member holds an error.
    broken: bool,
    /// The previous statement or member held an error, so some of its tokens may remain.
    follows_error: bool,
    /// A token of the current line was read after an error.
    line_has_error: bool,
    /// The rest of the text was skipped after an error, so errors at its end are suppressed.
    is_truncated: bool,
    braces: Braces,
    /// The first token of the statement whose braces the current one is in.
    block_owner: Option<usize>,
    depth: usize,
    /// The depth of the deepest part of the value being read.
    deepest: usize,
    /// Counts broken items, includes and directives. A statement with one is not reusable.
    barriers: usize,
    incremental: Option<Incremental<'a>>,
}

/// The cursor.
impl<'a> Parser<'a> {
    fn new(text: &'a str, lexed: &'a Lexed, braces: Braces) -> Parser<'a> {
        Parser {
            text,
            lexed,
            position: 0,
            next_trivia: 0,
            builder: TreeBuilder::new(),
            errors: Vec::new(),
            broken: false,
            follows_error: false,
            line_has_error: false,
            is_truncated: lexed.is_truncated,
            braces,
            block_owner: None,
            depth: 0,
            deepest: 0,
            barriers: 0,
            incremental: None,
        }
    }

    fn token(&self, ahead: usize) -> Token {
        let tokens = &self.lexed.tokens;
        tokens[(self.position + ahead).min(tokens.len() - 1)]
    }

    fn previous(&self) -> Token {
        self.lexed.tokens[self.position.saturating_sub(1)]
    }

    fn kind(&self) -> SyntaxKind {
        self.lexed.tokens[self.position].kind
    }

    fn token_text(&self) -> &'a str {
        &self.text[self.token(0).range]
    }

    fn at(&self, kind: SyntaxKind) -> bool {
        self.kind() == kind
    }

    fn bump(&mut self) {
        self.bump_as(self.kind());
    }

    fn bump_as(&mut self, kind: SyntaxKind) {
        let text = self.advance();
        self.builder.token(kind, text);
    }

    /// Bumps a token that is a node by itself.
    fn bump_leaf(&mut self, node: SyntaxKind) {
        let token = self.kind();
        let text = self.advance();
        self.builder.leaf(node, token, text);
    }

    fn advance(&mut self) -> &'a str {
        let token = self.lexed.tokens[self.position];
        debug_assert!(token.kind != EndOfFile);
        self.line_has_error &= !token.starts_line;
        if token.malformed {
            self.report_malformed(self.position);
        }
        self.line_has_error |= self.broken;
        self.flush_trivia();
        self.position += 1;
        &self.text[token.range]
    }

    fn eat(&mut self, kind: SyntaxKind) -> bool {
        let found = self.at(kind);
        if found {
            self.bump();
        }
        found
    }

    fn expect(&mut self, kind: SyntaxKind) -> bool {
        let found = self.eat(kind);
        if !found {
            self.expected(&format!("`{}`", kind.spelling().unwrap_or_default()));
        }
        found
    }
}

/// The tree. Trivia stay outside the node that they precede.
impl Parser<'_> {
    fn flush_trivia(&mut self) {
        let next_token = self.token(0).range.start();
        while let Some(&(kind, range)) = self.lexed.trivia.get(self.next_trivia)
            && range.start() < next_token
        {
            match kind {
                Whitespace => self.builder.token(kind, &self.text[range]),
                _ => self.builder.unshared_token(kind, &self.text[range]),
            }
            self.barriers += usize::from(!matches!(kind, Whitespace | Comment));
            self.next_trivia += 1;
        }
    }

    fn start(&mut self, kind: SyntaxKind) {
        self.flush_trivia();
        self.builder.start(kind);
    }

    fn checkpoint(&mut self) -> Checkpoint {
        self.flush_trivia();
        self.builder.checkpoint()
    }

    fn start_at(&mut self, checkpoint: Checkpoint, kind: SyntaxKind) {
        self.builder.start_at(checkpoint, kind);
    }

    fn finish(&mut self) {
        self.builder.finish();
    }

    fn node(&mut self, kind: SyntaxKind, contents: impl FnOnce(&mut Self)) {
        self.start(kind);
        contents(self);
        self.finish();
    }

    fn empty_node(&mut self, kind: SyntaxKind) {
        self.builder.start(kind);
        self.finish();
    }

    /// The keyword of a statement or member. One that is typed twice is read once.
    fn bump_keyword(&mut self, keyword: SyntaxKind) {
        let next = self.token(1);
        if next.kind == keyword && !next.starts_line {
            let message = format!("`{}` stands here twice; remove one", self.token_text());
            self.error(self.token(0).range, message);
            self.node(Error, Self::bump);
        }
        self.bump_as(keyword);
    }

    /// Parses a statement or a member, which reports at most one error.
    fn item(&mut self, kind: SyntaxKind, contents: impl FnOnce(&mut Self)) {
        let outer_is_broken = std::mem::replace(&mut self.broken, false);
        self.start(kind);
        contents(self);
        self.barriers += usize::from(self.broken || kind == Include);
        if self.broken {
            self.empty_node(Error);
        }
        self.finish();
        self.follows_error = std::mem::replace(&mut self.broken, outer_is_broken);
    }
}

/// Errors.
impl Parser<'_> {
    fn report(&mut self, kind: ErrorKind, range: TextRange, message: impl Into<String>) {
        if !std::mem::replace(&mut self.broken, true) {
            self.errors.push(SyntaxError::new(kind, range, message));
        }
    }

    /// Whether the current token probably belongs to an item that an error ended early.
    fn at_leftovers(&self) -> bool {
        self.follows_error || self.line_has_error && !self.token(0).starts_line
    }

    fn report_malformed(&mut self, token: usize) {
        let errors = &self.lexed.token_errors;
        let (_, error) = &errors[errors.partition_point(|&(index, _)| index < token)];
        self.report(error.kind, error.range, &error.message);
    }

    /// A grammar error, unless a malformed token is the likelier cause.
    fn error(&mut self, range: TextRange, message: impl Into<String>) {
        if self.broken || (self.is_truncated && self.at(EndOfFile)) || self.at_inner_include() {
            self.broken = true;
        } else if let Some(token) = self.malformed_token_on_line() {
            self.report_malformed(token);
        } else {
            self.report(ErrorKind::Grammar, range, message);
        }
    }

    /// A missing quote causes grammar errors before the line's last string turns out unclosed.
    fn malformed_token_on_line(&self) -> Option<usize> {
        let ahead = self.lexed.tokens[self.position..].iter().take(MAX_LOOKAHEAD).enumerate();
        ahead
            .take_while(|&(distance, token)| distance == 0 || !token.starts_line)
            .find(|&(distance, token)| token.malformed && (distance == 0 || token.kind == Quoted))
            .map(|(distance, _)| self.position + distance)
    }

    /// Reports a missing token. At a line break, it marks the token before the break.
    fn expected(&mut self, what: &str) {
        if self.token(0).starts_line && self.position > 0 {
            self.expected_after_previous(what);
        } else {
            self.unexpected(what);
        }
    }

    fn expected_after_previous(&mut self, what: &str) {
        let Token { kind, range, .. } = self.previous();
        match kind {
            Code => {
                let closer = TextRange::at(range.end() - TextSize::of("}]"), TextSize::of("}]"));
                self.error(closer, format!("expected {what} after `}}]`"));
            }
            _ => self.error(range, format!("expected {what} after {}", quote(&self.text[range]))),
        }
    }

    fn unexpected(&mut self, what: &str) {
        let found = match self.kind() {
            kind if kind.is_keyword() => format!("the keyword `{}`", self.token_text()),
            _ => quote(self.token_text()),
        };
        self.error(self.token(0).range, format!("expected {what}, found {found}"));
    }

    fn report_too_deep(&mut self) {
        // Near the limit, the headers of several nested statements can each exceed it.
        self.broken |= self.errors.last().is_some_and(|last| last.kind == ErrorKind::TooDeep);
        let message = format!("this nests more than {MAX_NESTING} levels deep, which is the limit");
        self.report(ErrorKind::TooDeep, self.token(0).range, message);
    }
}
