//! Hands over statements one by one, and passes over those that are known.

use rowan::TextRange;

use super::braces::Braces;
use super::statements::Context;
use super::{Parser, parse};
use crate::SyntaxError;
use crate::SyntaxKind::{EndOfFile, Known, RBrace};
use crate::ast::{self, Piece};
use crate::lexer::Lexed;

/// Kept only for a text whose braces balance, as recovery otherwise goes by the layout.
pub(super) struct Portables<'a> {
    /// Those that lie ahead.
    known: &'a [TextRange],
    found: Vec<TextRange>,
}

/// Gives the errors, and the statements that are portable.
pub(crate) fn parse_piecewise(
    text: &str,
    lexed: &Lexed,
    known: &[TextRange],
    visit: &mut dyn FnMut(Piece<'_>),
) -> (Vec<SyntaxError>, Vec<TextRange>) {
    let braces = Braces::new(&lexed.tokens);
    if braces.lacks_closer() || braces.lacks_opener() {
        let (green, errors) = parse(text, lexed);
        ast::File::new(&green).statements().map(Piece::Statement).for_each(visit);
        return (errors, Vec::new());
    }
    let mut parser = Parser::new(text, lexed, braces);
    parser.portables = Some(Portables { known, found: Vec::new() });
    while !parser.at(EndOfFile) {
        let start = parser.token(0).range.start();
        parser.skip_trivia();
        match parser.pass_known() {
            Some(range) => visit(Piece::Known(range)),
            None => {
                parser.noting_if_portable(Context::default());
                let green = parser.builder.take_node();
                Piece::of(&green, start).into_iter().for_each(&mut *visit);
            }
        }
    }
    (parser.errors, parser.portables.map(|it| it.found).unwrap_or_default())
}

impl Parser<'_> {
    /// A statement between braces.
    pub(super) fn listed_statement(&mut self, context: Context) {
        if self.portables.is_none() || context.is_repeated() {
            return self.statement(context);
        }
        self.flush_trivia();
        match self.pass_known() {
            Some(range) => self.node_of_text(range),
            None => self.noting_if_portable(context),
        }
    }

    fn node_of_text(&mut self, range: TextRange) {
        self.builder.start(Known);
        self.builder.unshared_token(Known, &self.text[range]);
        self.builder.finish();
    }

    fn noting_if_portable(&mut self, context: Context) {
        let (start, oddities) = (self.token(0).range, self.oddities + self.errors.len());
        let place = self.portables.as_ref().map_or(0, |portables| portables.found.len());
        self.statement(context);
        let range = start.cover(self.previous().range);
        let is_portable = self.oddities + self.errors.len() == oddities;
        if let Some(portables) = self.portables.as_mut().filter(|_| is_portable) {
            portables.found.insert(place, range);
        }
    }

    fn pass_known(&mut self) -> Option<TextRange> {
        let first = self.token(0);
        let known = &mut self.portables.as_mut()?.known;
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
        self.portables.as_mut()?.found.extend(inside);
        Some(range)
    }

    fn skip_trivia(&mut self) {
        let (trivia, next) = (&self.lexed.trivia[self.next_trivia..], self.token(0).range.start());
        self.next_trivia += trivia.iter().take_while(|(_, range)| range.start() < next).count();
    }
}
