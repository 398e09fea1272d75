//! What one file tells of the names that macros paste together.

use line_index::TextRange;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::words::{Word, sorted_set};
use crate::directive::Define;
use crate::lexer::{Token, TokenKind, looks_like_macro};

const MAX_QUALIFIERS: usize = 8;

pub(super) struct Macros {
    pub(super) chains: Box<[Chain]>,
    /// Sorted pairs of a macro and a word that it is given.
    pub(super) arguments: Box<[(Word, Word)]>,
    /// Sorted pairs of a macro and one that passes its own arguments on to it.
    pub(super) forwarders: Box<[(Word, Word)]>,
    /// The names of the included files.
    pub(super) includes: Box<[Word]>,
}

/// Tokens that `##` joins.
pub(super) struct Chain {
    pub(super) macro_name: SmolStr,
    pub(super) range: TextRange,
    pub(super) qualifier: Vec<SmolStr>,
    pub(super) pieces: Vec<Piece>,
}

pub(super) enum Piece {
    Text(SmolStr),
    Parameter,
}

pub(super) struct MacrosBuilder<'a> {
    text: &'a str,
    /// Those with parameters that the file has defined so far.
    defined: FxHashSet<&'a str>,
    chains: Vec<Chain>,
    arguments: Vec<(Word, Word)>,
    forwarders: Vec<(Word, Word)>,
    includes: Vec<Word>,
}

/// The place in a run of tokens.
#[derive(Default)]
pub(super) struct Calls {
    /// For each open parenthesis, the macro that it calls.
    open: Vec<Option<Word>>,
    previous: Option<Token>,
    /// Whether the previous token starts an argument, or follows a `##`.
    is_operand: bool,
    is_before_operand: bool,
}

impl<'a> MacrosBuilder<'a> {
    pub(super) fn new(text: &'a str) -> MacrosBuilder<'a> {
        let (chains, arguments, forwarders, includes) = Default::default();
        let defined = FxHashSet::default();
        MacrosBuilder { text, defined, chains, arguments, forwarders, includes }
    }

    pub(super) fn include(&mut self, path: &str) {
        self.includes.extend(path.trim_matches(['"', '<', '>']).rsplit('/').next().map(Word::new));
    }

    pub(super) fn define(&mut self, define: &Define<'a>) {
        let mut calls = Calls::default();
        for &token in &define.body {
            self.advance(&mut calls, token, Some(define));
        }
        let text = |token: &Token| &self.text[token.range];
        let mut start = 0;
        for run in define.body.chunk_by(|a, b| text(a) == "##" || text(b) == "##") {
            self.chains.extend(chain(self.text, define, &define.body[..start], run));
            start += run.len();
        }
        self.defined.extend(define.parameters.as_ref().map(|_| text(&define.name)));
    }

    /// Notes the arguments that are one word, or pasted from words. Only those make a whole name.
    #[inline]
    pub(super) fn advance(&mut self, calls: &mut Calls, token: Token, body: Option<&Define<'a>>) {
        let first = self.text.as_bytes()[usize::from(token.range.start())];
        let previous = calls.previous.replace(token);
        if matches!(first, b',' | b')' | b'#')
            && calls.is_operand
            && let (Some(&Some(callee)), Some(word)) = (calls.open.last(), previous)
        {
            self.argument(callee, &self.text[word.range], body);
        }
        match first {
            b'(' => calls.open.push(previous.and_then(|name| self.callee(name, body))),
            b')' => _ = calls.open.pop(),
            _ => {}
        }
        calls.is_operand = calls.is_before_operand && is_word(token);
        calls.is_before_operand = matches!(first, b'(' | b',' | b'#');
    }

    fn callee(&self, token: Token, body: Option<&Define<'a>>) -> Option<Word> {
        let name = &self.text[token.range];
        match body {
            // In `#define ALL(F) F(a) F(b)`, the words count as arguments of `ALL`.
            Some(list) if list.has_parameter(name) => Some(Word::new(&self.text[list.name.range])),
            _ => (looks_like_macro(name) || self.defined.contains(name)).then(|| Word::new(name)),
        }
    }

    fn argument(&mut self, callee: Word, word: &str, body: Option<&Define<'a>>) {
        match body {
            Some(caller) if caller.has_parameter(word) => {
                self.forwarders.push((callee, Word::new(&self.text[caller.name.range])));
            }
            _ if self.defined.contains(word) => self.forwarders.push((Word::new(word), callee)),
            _ => self.arguments.push((callee, Word::new(word))),
        }
    }

    pub(super) fn finish(self) -> Macros {
        Macros {
            chains: self.chains.into(),
            arguments: sorted_set(self.arguments),
            forwarders: sorted_set(self.forwarders),
            includes: sorted_set(self.includes),
        }
    }
}

fn chain(text: &str, define: &Define<'_>, before: &[Token], run: &[Token]) -> Option<Chain> {
    let [first, .., last] = run else { return None };
    let words = run.iter().filter(|it| is_word(**it)).map(|it| &text[it.range]);
    let pieces = Vec::from_iter(words.map(|word| match define.has_parameter(word) {
        true => Piece::Parameter,
        false => Piece::Text(word.into()),
    }));
    let names = before.rchunks_exact(2).map(|pair| (&text[pair[0].range], pair));
    let names = names.take_while(|(_, it)| is_word(it[0]) && &text[it[1].range] == "::");
    let names = names.take_while(|(name, _)| !define.has_parameter(name));
    let mut qualifier = Vec::from_iter(names.take(MAX_QUALIFIERS).map(|(name, _)| name.into()));
    qualifier.reverse();
    let (macro_name, range) = (text[define.name.range].into(), first.range.cover(last.range));
    (pieces.len() > 1).then_some(Chain { macro_name, range, qualifier, pieces })
}

fn is_word(token: Token) -> bool {
    matches!(token.kind, TokenKind::Identifier | TokenKind::Number)
}
