//! Parses a format into elements. The rules decide which of them is allowed where.

use std::ops::Range;

use super::lexer::{Token, tokens};
use super::{Directive, Element, ElementKind, is_keyword};

pub(crate) const MAX_DEPTH: usize = 64;
pub(crate) const MAX_TOKENS: usize = 10_000;

const PUNCTUATION: [&str; 17] =
    [":", ",", "=", "<", ">", "(", ")", "[", "]", "{", "}", "?", "+", "-", "*", "->", "..."];

#[derive(Debug)]
pub(crate) struct FormatError {
    pub(crate) problem: FormatProblem,
    pub(crate) range: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum FormatProblem {
    /// The token cannot start an element.
    Stray,
    /// What was expected in place of the token.
    Expected(&'static str),
    /// What was expected after the token.
    Missing(&'static str),
    Unclosed,
    InvalidLiteral,
    TooLarge,
}

type Parsed<T> = Result<T, FormatError>;

pub(crate) fn parse(format: &str) -> Parsed<Vec<Element<'_>>> {
    let tokens: Vec<_> = tokens(format).take(MAX_TOKENS + 1).collect();
    if let Some(&excess) = tokens.get(MAX_TOKENS) {
        return fail(FormatProblem::TooLarge, excess);
    }
    let mut parser = Parser { tokens, position: 0, depth: 0 };
    let mut elements = Vec::new();
    while parser.peek().is_some() {
        elements.push(parser.element()?);
    }
    Ok(elements)
}

struct Parser<'t> {
    tokens: Vec<Token<'t>>,
    position: usize,
    depth: usize,
}

impl<'t> Parser<'t> {
    fn element(&mut self) -> Parsed<Element<'t>> {
        let token = self.next("a literal, a variable or a directive")?;
        if self.depth == MAX_DEPTH {
            return fail(FormatProblem::TooLarge, token);
        }
        self.depth += 1;
        let element = match token.text {
            "(" => self.group(token),
            "`" | "\"" => fail(FormatProblem::Unclosed, token),
            _ if let Some(text) = token.quoted('`') => literal(token, text),
            _ if token.quoted('"').is_some() => Ok(node(ElementKind::Code, token, Vec::new())),
            _ if let Some(name) = token.variable() => {
                Ok(node(ElementKind::Variable(name), token, vec![]))
            }
            text if let Some(it) = Directive::named(text) => self.directive(token, it),
            _ => fail(FormatProblem::Stray, token),
        };
        self.depth -= 1;
        element
    }

    fn directive(&mut self, word: Token<'t>, directive: Directive) -> Parsed<Element<'t>> {
        let children = match directive {
            Directive::Qualified => {
                let inner = self.arguments(Some(1))?.remove(0);
                return Ok(Element { qualifier: Some(word.range()), ..inner });
            }
            Directive::Type | Directive::Ref => self.arguments(Some(1))?,
            Directive::FunctionalType => self.arguments(Some(2))?,
            Directive::Struct => self.arguments(None)?,
            Directive::Custom => {
                self.custom_name()?;
                self.arguments(None)?
            }
            Directive::OiList => self.clauses()?,
            _ => Vec::new(),
        };
        Ok(node(ElementKind::Directive(directive), word, children))
    }

    fn custom_name(&mut self) -> Parsed<()> {
        const NAME: &str = "the name of a pair of `parse…` and `print…` functions";
        self.expect("<", "`<` and a name")?;
        let name = self.next(NAME)?;
        if !name.is_word() || Directive::named(name.text).is_some() {
            return fail(FormatProblem::Expected(NAME), name);
        }
        self.expect(">", "`>`").map(drop)
    }

    /// Parses exactly `count` arguments, or else one or more.
    fn arguments(&mut self, count: Option<usize>) -> Parsed<Vec<Element<'t>>> {
        self.expect("(", "arguments in parentheses")?;
        let mut arguments = Vec::new();
        loop {
            if let Some(token) = self.eat(")") {
                return fail(FormatProblem::Expected("an argument"), token);
            }
            arguments.push(self.element()?);
            match count {
                Some(count) if arguments.len() < count => {
                    self.expect(",", "`,` and the results")?;
                }
                Some(_) => return self.expect(")", "`)`").map(|_| arguments),
                None if self.eat(",").is_some() => {}
                None => return self.expect(")", "`,` or `)`").map(|_| arguments),
            }
        }
    }

    fn clauses(&mut self) -> Parsed<Vec<Element<'t>>> {
        const KEYWORD: &str = "a literal that opens the clause";
        let open = self.expect("(", "clauses in parentheses")?;
        let mut clauses = Vec::new();
        loop {
            let keyword = self.next(KEYWORD)?;
            let Some(text) = keyword.quoted('`') else {
                return fail(FormatProblem::Expected(KEYWORD), keyword);
            };
            let mut elements = vec![literal(keyword, text)?];
            while !self.is_at_end_of(open, &["|", ")"])? {
                elements.push(self.element()?);
            }
            clauses.push(node(ElementKind::Sequence, keyword, elements));
            if self.next("`)`")?.text == ")" {
                return Ok(clauses);
            }
        }
    }

    fn group(&mut self, open: Token<'t>) -> Parsed<Element<'t>> {
        let mut branches = vec![self.branch(open)?];
        if self.eat(":").is_some() {
            let open = self.expect("(", "the other branch in parentheses")?;
            branches.push(self.branch(open)?);
        }
        self.expect("?", "the `?` that ends an optional group")?;
        Ok(node(ElementKind::Group, open, branches))
    }

    fn branch(&mut self, open: Token<'t>) -> Parsed<Element<'t>> {
        let mut elements = Vec::new();
        while !self.is_at_end_of(open, &[")"])? {
            let element = self.element()?;
            elements.push(Element { anchor: self.eat("^").map(Token::range), ..element });
        }
        let close = self.next("`)`")?;
        if elements.is_empty() {
            return fail(FormatProblem::Expected("at least one element"), close);
        }
        Ok(node(ElementKind::Sequence, open, elements))
    }

    fn is_at_end_of(&self, open: Token<'t>, ends: &[&str]) -> Parsed<bool> {
        self.peek()
            .map_or(fail(FormatProblem::Unclosed, open), |token| Ok(ends.contains(&token.text)))
    }

    fn peek(&self) -> Option<Token<'t>> {
        self.tokens.get(self.position).copied()
    }

    fn next(&mut self, wanted: &'static str) -> Parsed<Token<'t>> {
        let token = self.peek().ok_or_else(|| self.missing(wanted))?;
        self.position += 1;
        Ok(token)
    }

    fn eat(&mut self, text: &str) -> Option<Token<'t>> {
        self.peek().filter(|token| token.text == text).inspect(|_| self.position += 1)
    }

    /// The error is on the previous token, as the next one may be correct and lines away.
    fn expect(&mut self, text: &str, wanted: &'static str) -> Parsed<Token<'t>> {
        self.eat(text).ok_or_else(|| self.missing(wanted))
    }

    fn missing(&self, wanted: &'static str) -> FormatError {
        let range = self.tokens[self.position - 1].range();
        FormatError { problem: FormatProblem::Missing(wanted), range }
    }
}

fn literal<'t>(token: Token<'t>, text: &'t str) -> Parsed<Element<'t>> {
    let kind = match text {
        "" | " " | "\\n" => ElementKind::Space,
        _ if is_keyword(text) || PUNCTUATION.contains(&text) => ElementKind::Literal(text),
        _ => return fail(FormatProblem::InvalidLiteral, token),
    };
    Ok(node(kind, token, Vec::new()))
}

fn node<'t>(kind: ElementKind<'t>, word: Token<'t>, children: Vec<Element<'t>>) -> Element<'t> {
    Element { kind, range: word.range(), children, anchor: None, qualifier: None }
}

fn fail<T>(problem: FormatProblem, token: Token<'_>) -> Parsed<T> {
    Err(FormatError { problem, range: token.range() })
}
