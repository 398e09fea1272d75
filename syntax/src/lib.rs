//! A lossless syntax tree for TableGen.
//!
//! Parsing never fails: the tree's text equals the input, and errors are listed separately.

pub mod ast;
mod directive;
mod edges;
mod edit;
mod error;
mod kind;
mod lexer;
mod literal;
mod operator;
mod parser;
mod reader;
#[cfg(test)]
mod tests;

use rowan::GreenNode;
pub use rowan::{TextRange, TextSize};

pub use crate::directive::{Directive, ExternalMacros, Include};
pub use crate::edges::{Edges, ends_in_header};
pub use crate::edit::Edit;
pub use crate::error::{ErrorKind, SyntaxError};
pub use crate::kind::{SyntaxKind, SyntaxNode, SyntaxToken, TableGen};
pub use crate::operator::Operator;
pub use crate::parser::{Context, MAX_NESTING};
pub use crate::reader::{ParseSummary, Reader, Tokens};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parse {
    green: GreenNode,
    errors: Vec<SyntaxError>,
    directives: Vec<Directive>,
}

impl Parse {
    /// The typed tree.
    pub fn file(&self) -> ast::File<'_> {
        ast::File::new(&self.green)
    }

    /// The untyped tree, in which a node knows its parent.
    pub fn syntax(&self) -> SyntaxNode {
        SyntaxNode::new_root(self.green.clone())
    }

    /// In the order of the text.
    pub fn errors(&self) -> &[SyntaxError] {
        &self.errors
    }

    /// The active includes, `#define`s and macro tests, in order.
    pub fn directives(&self) -> &[Directive] {
        &self.directives
    }
}

/// Text that nests [`MAX_NESTING`] deep needs a stack of about 32 MB in a debug build.
pub fn parse(text: &str, outside: &ExternalMacros) -> Parse {
    parse_tokens(text, reader::tokens(text, lexer::Regions::Active(outside)))
}

/// Reads the branches of each conditional one after the other, as if all were active.
pub fn parse_all_branches(text: &str) -> Parse {
    parse_tokens(text, reader::tokens(text, lexer::Regions::All))
}

fn parse_tokens(text: &str, mut lexed: lexer::Lexed) -> Parse {
    let (green, mut errors) = parser::parse(text, &lexed);
    errors.append(&mut lexed.trivia_errors);
    Parse { green, errors: error::sort_and_cap(errors, text), directives: lexed.directives }
}

/// The path of every include, whether the preprocessor would skip it or not.
pub fn include_paths(text: &str) -> Vec<String> {
    lexer::directives_to_last_include(text)
        .into_iter()
        .filter_map(|directive| match directive {
            Directive::Include(include) => Some(include.path),
            Directive::Define { .. } | Directive::Test { .. } => None,
        })
        .collect()
}
