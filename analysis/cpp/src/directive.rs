//! The preprocessor's lines, as far as they bear on names.

use rustc_hash::FxHashSet;

use crate::lexer::{Token, TokenKind, tokenize};

/// The paths of the `#include` lines, with their quotes or angle brackets.
pub fn includes(text: &str) -> impl Iterator<Item = &str> {
    let mut tokens = tokenize(text);
    let directives = std::iter::from_fn(move || {
        let head = tokens.find(|token| token.kind == TokenKind::Directive)?;
        Some(Directive::parse(text, head, &mut tokens))
    });
    directives.filter_map(|directive| match directive {
        Directive::Include(path) => Some(path),
        _ => None,
    })
}

pub(crate) enum Directive<'a> {
    Define(Define<'a>),
    /// With its quotes or angle brackets.
    Include(&'a str),
    If(Vec<Token>),
    /// `#elif` too.
    Else(Vec<Token>),
    EndIf,
    Other,
}

pub(crate) struct Define<'a> {
    pub(crate) name: Token,
    /// `None` if it takes no arguments.
    pub(crate) parameters: Option<FxHashSet<&'a str>>,
    pub(crate) body: Vec<Token>,
}

impl<'a> Directive<'a> {
    /// Takes the rest of the directive that starts with `head` from `tokens`.
    pub(crate) fn parse(
        text: &'a str,
        head: Token,
        tokens: &mut impl Iterator<Item = Token>,
    ) -> Directive<'a> {
        let line = Vec::from_iter(tokens.take_while(|it| it.kind != TokenKind::DirectiveEnd));
        match (head.directive_name(text), &line[..]) {
            ("define", [name, rest @ ..]) if name.kind == TokenKind::Identifier => {
                Directive::Define(Define::parse(text, *name, rest))
            }
            ("include", [first, ..]) => {
                Directive::Include(&text[first.range.cover(line[line.len() - 1].range)])
            }
            ("if" | "ifdef" | "ifndef", _) => Directive::If(line),
            ("else" | "elif" | "elifdef" | "elifndef", _) => Directive::Else(line),
            ("endif", _) => Directive::EndIf,
            _ => Directive::Other,
        }
    }
}

impl<'a> Define<'a> {
    fn parse(text: &'a str, name: Token, rest: &[Token]) -> Define<'a> {
        if !text[name.range.end().into()..].starts_with('(') {
            return Define { name, parameters: None, body: rest.to_vec() };
        }
        let close = rest.iter().position(|it| &text[it.range] == ")");
        let (list, body) = rest.split_at(close.map_or(rest.len(), |close| close + 1));
        let names = list.iter().filter(|it| it.kind == TokenKind::Identifier);
        let parameters = names.map(|it| &text[it.range]).chain(["__VA_ARGS__"]).collect();
        Define { name, parameters: Some(parameters), body: body.to_vec() }
    }

    pub(crate) fn has_parameter(&self, name: &str) -> bool {
        self.parameters.as_ref().is_some_and(|parameters| parameters.contains(name))
    }
}
