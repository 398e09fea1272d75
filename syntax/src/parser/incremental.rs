//! Yields statements one at a time, and skips those that an earlier parse has seen.

use rowan::TextRange;

use super::braces::Braces;
use super::statements::Context;
use super::{Parser, parse};
use crate::SyntaxError;
use crate::SyntaxKind::{EndOfFile, Known, RBrace};
use crate::ast::{self, Piece};
use crate::lexer::Lexed;

/// Used only if the braces balance, since recovery otherwise depends on the surrounding layout.
pub(super) struct Incremental<'a> {
    /// The reusable statements of the earlier parse, from the current token on.
    known: &'a [TextRange],
    /// The reusable statements of this parse.
    found: Vec<TextRange>,
}

/// Returns the errors, and the ranges of the reusable statements.
pub(crate) fn parse_incrementally(
    text: &str,
    lexed: &Lexed,
    known: &[TextRange],
    visit: &mut dyn FnMut(Piece<'_>),
) -> (Vec<SyntaxError>, Vec<TextRange>) {
    let braces = Braces::new(text, &lexed.tokens);
    if braces.lacks_closer() || braces.lacks_opener() {
        let (green, errors) = parse(text, lexed);
        ast::File::new(&green).statements().map(Piece::Statement).for_each(visit);
        return (errors, Vec::new());
    }
    let mut parser = Parser::new(text, lexed, braces);
    parser.incremental = Some(Incremental { known, found: Vec::new() });
    while !parser.at(EndOfFile) {
        let start = parser.token(0).range.start();
        parser.skip_trivia();
        match parser.skip_known() {
            Some(range) => visit(Piece::Known(range)),
            None => {
                parser.reusable_statement(Context::default());
                let green = parser.builder.take_node();
                Piece::of(&green, start).into_iter().for_each(&mut *visit);
            }
        }
    }
    (parser.errors, parser.incremental.map(|it| it.found).unwrap_or_default())
}

impl Parser<'_> {
    /// A statement between braces.
    pub(super) fn block_statement(&mut self, context: Context) {
        if self.incremental.is_none() || context.in_expansion() {
            return self.statement(context);
        }
        self.flush_trivia();
        match self.skip_known() {
            Some(range) => self.known_node(range),
            None => self.reusable_statement(context),
        }
    }

    fn known_node(&mut self, range: TextRange) {
        self.builder.start(Known);
        self.builder.unshared_token(Known, &self.text[range]);
        self.builder.finish();
    }

    fn reusable_statement(&mut self, context: Context) {
        let (start, barriers) = (self.token(0).range, self.barriers + self.errors.len());
        let index = self.incremental.as_ref().map_or(0, |incremental| incremental.found.len());
        self.statement(context);
        let range = start.cover(self.previous().range);
        let is_reusable = self.barriers + self.errors.len() == barriers;
        if let Some(incremental) = self.incremental.as_mut().filter(|_| is_reusable) {
            incremental.found.insert(index, range);
        }
    }

    fn skip_known(&mut self) -> Option<TextRange> {
        let first = self.token(0);
        let known = &mut self.incremental.as_mut()?.known;
        *known = &known[known.iter().take_while(|it| it.start() < first.range.start()).count()..];
        let known = *known;
        let &range = known.first().filter(|it| it.start() == first.range.start())?;
        if self.line_has_error && !first.starts_line {
            return None;
        }
        let before = self.position;
        self.position += self.lexed.tokens[before..]
            .iter()
            .take_while(|it| it.range.start() < range.end())
            .count();
        // An `else` or a `;` that follows would be read as a part of it.
        if !(self.at_statement() || self.at(RBrace) || self.at(EndOfFile)) {
            self.position = before;
            return None;
        }
        let trivia = &self.lexed.trivia[self.next_trivia..];
        self.next_trivia += trivia.iter().take_while(|(_, it)| it.start() < range.end()).count();
        (self.follows_error, self.line_has_error) = (false, false);
        let inside = known.iter().take_while(|it| range.contains_range(**it));
        self.incremental.as_mut()?.found.extend(inside);
        Some(range)
    }

    fn skip_trivia(&mut self) {
        let (trivia, next) = (&self.lexed.trivia[self.next_trivia..], self.token(0).range.start());
        self.next_trivia += trivia.iter().take_while(|(_, range)| range.start() < next).count();
    }
}
