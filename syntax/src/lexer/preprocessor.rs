//! `#define`, the conditionals and `include`. Directives and skipped text become trivia.

use std::collections::{HashMap, HashSet};

use rowan::TextRange;

use super::{Lexer, is_word_byte};
use crate::SyntaxKind::{DirectiveWord, Inactive, MacroName, Whitespace};
use crate::{Directive, ErrorKind, ExternalMacros, Include, SyntaxError, literal};

/// Which branches of the conditionals are read.
#[derive(Clone, Copy)]
pub(crate) enum Regions<'a> {
    Active(&'a ExternalMacros),
    All,
}

pub(super) struct Preprocessor<'a> {
    regions: Regions<'a>,
    defined: HashSet<&'a str>,
    tests: HashMap<&'a str, u32>,
    includes: HashMap<String, u32>,
    open: Vec<Conditional>,
}

struct Conditional {
    word: TextRange,
    active: bool,
    /// Whether the text after its `#else` is active. `None` once that has been seen.
    else_is_active: Option<bool>,
}

impl<'a> Preprocessor<'a> {
    pub(super) fn new(regions: Regions<'a>) -> Self {
        Preprocessor {
            regions,
            defined: HashSet::new(),
            tests: HashMap::new(),
            includes: HashMap::new(),
            open: Vec::new(),
        }
    }

    fn is_active(&self) -> bool {
        matches!(self.regions, Regions::All) || self.open.last().is_none_or(|last| last.active)
    }
}

impl<'a> Lexer<'a> {
    pub(super) fn include(&mut self, keyword: TextRange, start: usize) {
        if self.token_is_malformed() {
            return;
        }
        let path = literal::string(self.text_from(start)).into_owned();
        let occurrence =
            post_increment(self.preprocessor.includes.entry(path.clone()).or_default());
        let include = Include { path, occurrence, range: self.range_from(start), keyword };
        self.lexed.directives.push(Directive::Include(include));
    }

    /// Before any other word, `#` is the paste operator.
    pub(super) fn at_directive(&self) -> bool {
        ["#define", "#ifdef", "#ifndef", "#else", "#endif"].iter().any(|word| {
            self.rest().strip_prefix(word).is_some_and(|after| {
                matches!(
                    after.as_bytes(),
                    [] | [b' ' | b'\t' | b'\n' | b'\r', ..] | [b'/', b'/' | b'*', ..]
                )
            })
        })
    }

    /// Reads one directive, and whatever it makes inactive.
    pub(super) fn directive(&mut self) {
        self.directive_line();
        while !self.preprocessor.is_active() && self.skip_inactive_lines() {
            self.directive_line();
        }
    }

    pub(super) fn end_conditionals(&mut self) {
        if !self.lexed.is_truncated
            && let Some(&Conditional { word, active, .. }) = self.preprocessor.open.last()
        {
            self.directive_error(word, format!("this `{}` has no `#endif`", &self.text[word]));
            self.lexed.is_truncated = !active;
        }
    }

    fn directive_line(&mut self) {
        let start = self.position;
        self.position += 1;
        self.skip_while(is_word_byte);
        self.push_trivia(DirectiveWord, start);
        let word = self.range_from(start);
        let errors = self.lexed.trivia_errors.len();
        match &self.text[word] {
            "#define" => self.define(word),
            "#ifdef" => self.conditional(word, true),
            "#ifndef" => self.conditional(word, false),
            "#else" => self.else_directive(word),
            _ => {
                if self.preprocessor.open.pop().is_none() {
                    self.directive_error(word, "this `#endif` has no `#ifdef` or `#ifndef`");
                }
            }
        }
        if let Some(rest) = self.rest_of_directive_line()
            && self.lexed.trivia_errors.len() == errors
        {
            let message = match &self.text[word] {
                "#define" => "a macro has no value; expected the end of the line".to_owned(),
                word => format!("expected the end of the line after this `{word}`"),
            };
            self.directive_error(rest, message);
        }
    }

    fn define(&mut self, word: TextRange) {
        if let Some(name) = self.macro_name(word) {
            self.preprocessor.defined.insert(name);
            let range = self.range_from(self.position - name.len());
            self.lexed.directives.push(Directive::Define { name: name.to_owned(), range });
        }
    }

    fn conditional(&mut self, word: TextRange, wants_defined: bool) {
        let name = self.macro_name(word);
        let (active, else_is_active) = if self.preprocessor.is_active() {
            // Without a name, the first branch is the better guess.
            let holds = name.is_none_or(|name| self.test_macro(name) == wants_defined);
            (holds, !holds)
        } else {
            (false, false)
        };
        let else_is_active = Some(else_is_active);
        self.preprocessor.open.push(Conditional { word, active, else_is_active });
    }

    fn test_macro(&mut self, name: &'a str) -> bool {
        let Preprocessor { regions, defined, tests, .. } = &mut self.preprocessor;
        let occurrence = post_increment(tests.entry(name).or_default());
        let defined = defined.contains(name)
            || matches!(regions, Regions::Active(outside) if outside.contains(name, occurrence));
        self.lexed.directives.push(Directive::Test { name: name.to_owned(), occurrence, defined });
        defined
    }

    fn else_directive(&mut self, word: TextRange) {
        let Some(conditional) = self.preprocessor.open.last_mut() else {
            return self.directive_error(word, "this `#else` has no `#ifdef` or `#ifndef`");
        };
        match conditional.else_is_active.take() {
            Some(active) => conditional.active = active,
            None => self.directive_error(word, "this conditional already has an `#else`"),
        }
    }

    fn macro_name(&mut self, word: TextRange) -> Option<&'a str> {
        self.blanks();
        if !is_word_byte(self.peek(0)) || self.peek(0).is_ascii_digit() {
            let message = format!("expected the name of a macro after `{}`", &self.text[word]);
            self.directive_error(word, message);
            return None;
        }
        let start = self.position;
        let name = self.skip_while(is_word_byte);
        self.push_trivia(MacroName, start);
        Some(name)
    }

    /// Skips the rest of the line, and returns the range of any text that is not a comment.
    fn rest_of_directive_line(&mut self) -> Option<TextRange> {
        self.blanks();
        while let (b'/', b'/' | b'*') = (self.peek(0), self.peek(1)) {
            self.comment();
            self.blanks();
        }
        let start = self.position;
        self.skip_line();
        self.push_trivia(Inactive, start);
        (start < self.position).then(|| self.range_from(start))
    }

    fn blanks(&mut self) {
        let start = self.position;
        self.skip_while(|byte| matches!(byte, b' ' | b'\t'));
        self.push_trivia(Whitespace, start);
    }

    /// Stops before the next conditional directive, and returns whether there is one. Only a
    /// comment that starts its line can hide a directive here.
    fn skip_inactive_lines(&mut self) -> bool {
        let start = self.position;
        let found = loop {
            self.skip_while(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r'));
            match self.rest() {
                "" => break false,
                rest if rest.starts_with("/*") => self.skip_block_comment(),
                rest if self.at_directive() && !rest.starts_with("#define") => break true,
                _ => self.skip_line(),
            }
        };
        self.push_trivia(Inactive, start);
        found
    }

    fn directive_error(&mut self, range: TextRange, message: impl Into<String>) {
        self.lexed.trivia_errors.push(SyntaxError::new(ErrorKind::Directive, range, message));
    }
}

fn post_increment(counter: &mut u32) -> u32 {
    *counter += 1;
    *counter - 1
}
