//! Parsing one statement at a time, for those who keep no tree.
//!
//! A small tree that is dropped at once stays in the processor's cache, and a statement that an
//! edit has left alone needs no tree at all.

use rowan::TextRange;

use crate::ast::Piece;
use crate::lexer::{self, Lexed};
use crate::{Directive, OutsideMacros, SyntaxError, error, parser};

pub struct Reader<'a> {
    text: &'a str,
    lexed: Lexed,
}

/// What is known of a text besides its statements.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Digest {
    /// As [`Parse::errors`](crate::Parse::errors).
    pub errors: Vec<SyntaxError>,
    pub directives: Vec<Directive>,
    /// The statements that read the same wherever they stand, outside any loop, branch or
    /// multiclass. Each comes before those inside it.
    pub portable: Vec<TextRange>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, outside: &OutsideMacros) -> Reader<'a> {
        Reader { text, lexed: lexer::lex(text, lexer::Regions::Active(outside)) }
    }

    pub fn directives(&self) -> &[Directive] {
        &self.lexed.directives
    }

    /// Visits the top-level statements. `known` says where [`Digest::portable`] statements of an
    /// earlier text stand now. Any of those may come as [`Piece::Known`].
    pub fn read(mut self, known: &[TextRange], visit: &mut dyn FnMut(Piece<'_>)) -> Digest {
        let (mut errors, portable) = parser::parse_piecewise(self.text, &self.lexed, known, visit);
        errors.append(&mut self.lexed.trivia_errors);
        let errors = error::condense(errors, self.text);
        Digest { errors, directives: self.lexed.directives, portable }
    }
}
