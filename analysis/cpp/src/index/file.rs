//! What the index keeps of a file.

use std::path::{Path, PathBuf};

use super::macros::{Calls, Macros, MacrosBuilder};
use super::words::{Word, WordSet, WordSetBuilder};
use crate::directive::Directive;
use crate::lexer::{Token, TokenKind, tokenize, words_in_literal};

const COMPILED: &[&str] = &["cpp", "cc", "cxx", "c", "mm", "cu"];
const INCLUDED: &[&str] = &["h", "hpp", "hh", "hxx", "def", "inc", "inl"];

/// By its name. `Foo.td.inc` is TableGen.
pub fn is_source(path: &Path) -> bool {
    (has_extension(path, COMPILED) || has_extension(path, INCLUDED))
        && !path.file_stem().is_some_and(|stem| has_extension(stem.as_ref(), &["td"]))
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|it| found == *it))
}

/// The words of a file, without their positions.
pub struct SourceFile {
    pub(super) path: PathBuf,
    pub(super) identifiers: WordSet,
    pub(super) words_in_strings: WordSet,
    pub(super) macros: Macros,
}

impl SourceFile {
    pub fn new(path: PathBuf, text: &str) -> SourceFile {
        let (mut identifiers, mut in_strings) = (WordSetBuilder::new(), WordSetBuilder::new());
        let mut note = |token: Token| match token.kind {
            TokenKind::Identifier => identifiers.insert(Word::new(&text[token.range])),
            TokenKind::String => words_in_literal(&text[token.range])
                .for_each(|(_, word)| in_strings.insert(Word::new(word))),
            _ => {}
        };
        let (mut macros, mut calls) = (MacrosBuilder::new(text), Calls::default());
        let mut tokens = tokenize(text);
        while let Some(token) = tokens.next() {
            if token.kind != TokenKind::Directive {
                note(token);
                macros.advance(&mut calls, token, None);
                continue;
            }
            match Directive::parse(text, token, &mut tokens) {
                Directive::Define(define) => {
                    define.body.iter().copied().chain([define.name]).for_each(&mut note);
                    macros.define(&define);
                }
                Directive::If(line) | Directive::Else(line) => line.into_iter().for_each(&mut note),
                Directive::Include(path) => macros.include(path),
                Directive::EndIf | Directive::Other => {}
            }
        }
        let (identifiers, words_in_strings) = (identifiers.finish(), in_strings.finish());
        SourceFile { path, identifiers, words_in_strings, macros: macros.finish() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether its macros can be called in `other`.
    pub(super) fn shares_macros_with(&self, other: &SourceFile) -> bool {
        let name = other.path.file_name().unwrap_or_default().as_encoded_bytes();
        std::ptr::eq(self, other)
            || self.macros.includes.binary_search(&Word::of_bytes(name)).is_ok()
            || has_extension(&self.path, INCLUDED)
    }
}
