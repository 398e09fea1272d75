//! A run of tokens, read forwards and backwards from an index.

use std::borrow::Cow;
use std::ops::Range;

use smol_str::SmolStr;

use crate::lexer::{Token, TokenKind};

/// How many tokens a search around a name passes, which keeps a scan linear.
pub(super) const MAX_LOOKAROUND: usize = 64;

pub struct Tokens<'a> {
    text: &'a str,
    pub all: Cow<'a, [Token]>,
    /// For each parenthesis, the index of its partner.
    partners: Vec<Option<u32>>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, all: impl Into<Cow<'a, [Token]>>) -> Tokens<'a> {
        let all = all.into();
        let (mut partners, mut open) = (vec![None; all.len()], Vec::new());
        for (index, token) in all.iter().enumerate() {
            let first = text.as_bytes().get(usize::from(token.range.start()));
            if first == Some(&b'(') {
                open.push(index);
            } else if let Some(start) = open.pop_if(|_| first == Some(&b')')) {
                (partners[start], partners[index]) = (Some(index as u32), Some(start as u32));
            }
        }
        Tokens { text, all, partners }
    }

    /// Empty past the end.
    pub fn at(&self, index: usize) -> &'a str {
        self.all.get(index).map_or("", |token| &self.text[token.range])
    }

    pub fn before(&self, index: usize) -> &'a str {
        self.at(index.wrapping_sub(1))
    }

    pub fn is_identifier(&self, index: usize) -> bool {
        self.all.get(index).is_some_and(|token| token.kind == TokenKind::Identifier)
    }

    /// An identifier after which no expression starts, so it can be a type or a namespace.
    pub(super) fn is_name(&self, index: usize) -> bool {
        self.is_identifier(index) && !is_operator_keyword(self.at(index))
    }

    pub fn partner(&self, index: usize) -> Option<usize> {
        self.partners.get(index)?.map(|partner| partner as usize)
    }

    /// The index of the name that ends just before `end`, where template arguments may follow it.
    pub(super) fn name_before(&self, end: usize) -> Option<usize> {
        let mut depth = 0;
        for index in (0..end).rev().take(MAX_LOOKAROUND) {
            match self.at(index) {
                ">" => depth += 1,
                _ if depth == 0 => return self.is_name(index).then_some(index),
                "<" => depth -= 1,
                ";" | "{" | "}" | "&&" | "||" => break,
                _ => {}
            }
        }
        None
    }

    /// From the last name of the type that stands before `start` to the end of that name's
    /// template arguments.
    pub fn type_before(&self, start: usize) -> Option<Range<usize>> {
        let before = (0..start).rev().take(MAX_LOOKAROUND).map(|index| self.at(index));
        let end = start - before.take_while(|it| matches!(*it, "*" | "&" | "&&" | "const")).count();
        Some(self.name_before(end)?..end)
    }

    /// The qualifier of the name at `index`, and the index at which the qualified name starts.
    pub(super) fn qualifier(&self, index: usize) -> (Vec<SmolStr>, usize) {
        let (mut names, mut start) = (Vec::new(), index);
        while self.before(start) == "::" && names.len() < MAX_LOOKAROUND {
            start -= 1;
            let is_global = |&name: &usize| is_specifier(self.at(name)) || self.is_gap(start);
            let Some(name) = self.name_before(start).filter(|it| !is_global(it)) else { break };
            names.push(self.at(name).into());
            start = name;
        }
        names.reverse();
        (names, start)
    }

    /// In `Type ::ns::f`, the space tells that `Type` is no part of the qualifier.
    fn is_gap(&self, colons: usize) -> bool {
        let touches = |left: usize| {
            let right = self.all.get(left + 1);
            right.is_some_and(|right| self.all[left].range.end() == right.range.start())
        };
        !touches(colons - 1) && touches(colons)
    }

    /// The qualified name that starts at `start`, and the index after it.
    pub(super) fn path(&self, start: usize) -> (Vec<SmolStr>, usize) {
        let (mut names, mut end) = (Vec::new(), start + usize::from(self.at(start) == "::"));
        while self.is_identifier(end) && names.len() < MAX_LOOKAROUND {
            names.push(self.at(end).into());
            end += 1;
            if self.at(end) != "::" {
                break;
            }
            end += 1;
        }
        (names, end)
    }

    /// The variable or the called function before the `.` or `->` at `index`.
    pub(super) fn receiver(&self, index: usize) -> Option<SmolStr> {
        let end = if self.before(index) == ")" { self.partner(index - 1)? } else { index };
        Some(self.at(self.name_before(end)?).into())
    }
}

fn is_operator_keyword(word: &str) -> bool {
    matches!(word, "return" | "co_return" | "co_yield" | "co_await" | "throw" | "new" | "delete")
        || matches!(word, "if" | "else" | "do" | "while" | "for" | "switch" | "case" | "goto")
        || matches!(word, "sizeof" | "not" | "and" | "or" | "using" | "namespace" | "operator")
}

/// A keyword that is a part of a type or a declaration, and names nothing.
pub(super) fn is_specifier(word: &str) -> bool {
    matches!(word, "const" | "constexpr" | "static" | "inline" | "extern" | "virtual" | "typename")
        || matches!(word, "void" | "bool" | "char" | "int" | "long" | "unsigned" | "auto")
        || matches!(word, "public" | "protected" | "private" | "final" | "override" | "noexcept")
        || matches!(word, "class" | "struct" | "union" | "enum" | "decltype" | "__attribute__")
}
