//! Streaming, incremental parsing: one statement at a time, without keeping the tree.
//!
//! A small tree that is dropped at once stays in the CPU cache, and a statement that an edit did
//! not touch needs no tree at all.

use rowan::TextRange;

use crate::ast::Piece;
use crate::lexer::{self, Lexed, Regions};
use crate::{Directive, Edges, Edit, ExternalMacros, SyntaxError, error, parser};

/// Each costs a parse of the whole text.
const MAX_SUSPECT_LITERALS: usize = 4;

pub struct Reader<'a> {
    text: &'a str,
    lexed: Lexed,
}

/// Those of a text, which spare most of the lexing after an edit.
pub struct Tokens(Lexed);

/// Everything that parsing yields besides the statements.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseSummary {
    /// As [`Parse::errors`](crate::Parse::errors).
    pub errors: Vec<SyntaxError>,
    pub directives: Vec<Directive>,
    /// The statements that a later parse may reuse, in preorder: those that parse the same at any
    /// position and are outside any loop, branch or multiclass.
    pub reusable: Vec<TextRange>,
    /// Each code literal that seems to lack its `}]`, and to have taken that of a later one.
    pub runaway_code: Vec<TextRange>,
    pub edges: Option<Edges>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, outside: &ExternalMacros) -> Reader<'a> {
        Reader { text, lexed: tokens(text, Regions::Active(outside)) }
    }

    /// `earlier` must have been read under the same macros.
    pub fn after_edit(text: &'a str, earlier: &Tokens, edit: &Edit) -> Option<Reader<'a>> {
        Some(Reader { text, lexed: lexer::relex(text, &earlier.0, edit)? })
    }

    pub fn into_tokens(self) -> Tokens {
        Tokens(self.lexed)
    }

    pub fn directives(&self) -> &[Directive] {
        &self.lexed.directives
    }

    /// Visits the top-level statements. `known` gives the new ranges of an earlier parse's
    /// [`ParseSummary::reusable`] statements. Any of them may be visited as [`Piece::Known`].
    pub fn read(&self, known: &[TextRange], visit: &mut dyn FnMut(Piece<'_>)) -> ParseSummary {
        let (mut errors, reusable) =
            parser::parse_incrementally(self.text, &self.lexed, known, visit);
        errors.extend_from_slice(&self.lexed.trivia_errors);
        let errors = error::sort_and_cap(errors, self.text);
        let edges = Edges::of(&self.lexed.tokens, &errors);
        let (directives, runaway_code) =
            (self.lexed.directives.clone(), self.lexed.runaway_code.clone());
        ParseSummary { errors, directives, reusable, runaway_code, edges }
    }
}

/// A code literal that runs on into the next one is taken for unclosed, if that explains an error.
pub(crate) fn tokens(text: &str, regions: Regions<'_>) -> Lexed {
    let lexed = lexer::lex(text, regions);
    let count_errors = |lexed: &Lexed| parser::parse(text, lexed).1.len();
    let errors = if lexed.runaway_code.is_empty() { 0 } else { count_errors(&lexed) };
    let suspects = lexed.runaway_code.iter().take(MAX_SUSPECT_LITERALS).filter(|_| errors > 0);
    suspects
        .map(|it| lexer::lex_with_unclosed(text, regions, Some(it.start())))
        .find(|guess| count_errors(guess) <= errors)
        .unwrap_or(lexed)
}
