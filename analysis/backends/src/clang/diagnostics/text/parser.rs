//! Reads a text as `clang-tblgen` does, and stops at its first fault.

use super::{Argument, Branch, Directive, MODIFIERS, Modifier, Piece, Text, TextError};
use crate::clang::span::Span;

const MAX_DEPTH: usize = 64;

/// What ends the text of a branch.
const BRANCH_ENDS: &[u8] = b"|}";
const SLOT_ENDS: &[u8] = b"|}$";

type Parsed<'t, T> = Result<T, TextError<'t>>;

pub fn parse(text: &str) -> Result<Text<'_>, TextError<'_>> {
    let mut parser = Parser { rest: Span::new(text), depth: 0, oddities: Vec::new() };
    Ok(Text { pieces: parser.pieces(b"")?, oddities: parser.oddities })
}

struct Parser<'t> {
    rest: Span<'t>,
    depth: usize,
    oddities: Vec<(Span<'t>, &'static str)>,
}

impl<'t> Parser<'t> {
    fn pieces(&mut self, ends: &[u8]) -> Parsed<'t, Vec<Piece<'t>>> {
        let mut pieces = Vec::new();
        loop {
            let prose = self.prose(ends);
            pieces.extend((!prose.is_empty()).then_some(Piece::Prose(prose)));
            if !self.at("%") {
                return Ok(pieces);
            }
            pieces.push(Piece::Directive(self.directive()?));
        }
    }

    fn prose(&mut self, ends: &[u8]) -> &'t str {
        let mut length = 0;
        loop {
            length += match &self.rest.text.as_bytes()[length..] {
                [b'%', b'%' | b'|' | b'$', ..] => 2,
                [byte, ..] if *byte != b'%' && !ends.contains(byte) => 1,
                _ => return self.take(length).text,
            };
        }
    }

    fn directive(&mut self) -> Parsed<'t, Directive<'t>> {
        let start = self.rest;
        let percent = self.take(1);
        let keyword = self.take_until(|it| it.is_ascii_digit() || matches!(it, '<' | '{'));
        let Some(&(_, modifier)) = MODIFIERS.iter().find(|it| it.0 == keyword.text) else {
            return Err(no_modifier(percent, keyword));
        };
        let span = start.up_to(self.rest);
        if self.depth == MAX_DEPTH {
            return Err(TextError::TooDeep(span));
        }
        let (branches, arguments) = Default::default();
        let mut directive = Directive { span, modifier, keyword, name: None, branches, arguments };
        self.depth += 1;
        match modifier {
            Modifier::Print => directive.arguments.push(self.argument(span, span)?),
            Modifier::Select => self.choice(&mut directive, Self::option)?,
            Modifier::Plural => self.choice(&mut directive, Self::plural_form)?,
            Modifier::EnumSelect => self.enum_select(&mut directive)?,
            Modifier::Diff => self.diff(&mut directive)?,
            Modifier::Substitute => self.substitution(&mut directive)?,
        }
        self.depth -= 1;
        Ok(Directive { span: start.up_to(self.rest), ..directive })
    }

    fn choice(
        &mut self,
        directive: &mut Directive<'t>,
        branch: fn(&mut Self, Span<'t>) -> Parsed<'t, Branch<'t>>,
    ) -> Parsed<'t, ()> {
        let head = directive.span;
        if self.at_digit() {
            let digit = self.take(1);
            self.oddities.push((digit, "this digit is taken for the `{` that is missing here"));
        } else {
            self.expect("{", head, "its choices in braces")?;
        }
        directive.branches.push(branch(self, head)?);
        while self.eat("|") {
            directive.branches.push(branch(self, head)?);
        }
        let brace = self.expect("}", head, "a `}` after its last choice")?;
        directive.arguments.push(self.argument(head, brace)?);
        Ok(())
    }

    fn option(&mut self, _: Span<'t>) -> Parsed<'t, Branch<'t>> {
        Ok(Branch { label: None, pieces: self.pieces(BRANCH_ENDS)? })
    }

    fn plural_form(&mut self, head: Span<'t>) -> Parsed<'t, Branch<'t>> {
        let condition = self.take_until(|it| it == ':');
        if !self.eat(":") {
            let form = condition.split_before(|it| matches!(it, '|' | '}')).0;
            let message = "each form of `%plural` starts with a condition and a `:`, \
                           and the last condition may be empty";
            return Err(TextError::Malformed(or(form, head), message.to_owned()));
        }
        Ok(Branch { label: Some(condition), ..self.option(head)? })
    }

    fn enum_select(&mut self, directive: &mut Directive<'t>) -> Parsed<'t, ()> {
        let head = directive.span;
        self.expect("<", head, "the name of its enumeration in `<…>`")?;
        directive.name = Some(self.take_until(|it| it == '>')).filter(|it| !it.is_empty());
        self.expect(">", head, "a `>` after the name of its enumeration")?;
        if !self.at("{") {
            return Err(self.lacks(head, "its choices in braces"));
        }
        self.choice(directive, Self::enumerator)
    }

    /// `%Name{text}`, `{text}` or `text`.
    fn enumerator(&mut self, head: Span<'t>) -> Parsed<'t, Branch<'t>> {
        let name = self.eat("%").then(|| self.take_until(|it| it == '{'));
        if name.is_none() && !self.at("{") {
            return self.option(head);
        }
        self.expect("{", head, "the text of each enumerator in braces")?;
        let branch = self.option(head)?;
        self.expect("}", head, "a `}` after the text of each enumerator")?;
        Ok(Branch { label: name.filter(|it| !it.is_empty()), ..branch })
    }

    fn diff(&mut self, directive: &mut Directive<'t>) -> Parsed<'t, ()> {
        const SLOTS: &str = "a `$` for each of its two types";
        let head = directive.span;
        let mut last = self.expect("{", head, "its two texts in braces")?;
        for (ends, end, need) in [
            (SLOT_ENDS, "$", SLOTS),
            (SLOT_ENDS, "$", SLOTS),
            (BRANCH_ENDS, "|", "a `|` and a second text, for when the types are shown apart"),
            (BRANCH_ENDS, "}", "a `}` after its second text"),
        ] {
            directive.branches.push(Branch { label: None, pieces: self.pieces(ends)? });
            last = self.expect(end, head, need)?;
        }
        directive.arguments.push(self.argument(head, last)?);
        let comma = self.expect(",", head, "the numbers of two arguments, as in `0,1`")?;
        directive.arguments.push(self.argument(head, comma)?);
        Ok(())
    }

    fn substitution(&mut self, directive: &mut Directive<'t>) -> Parsed<'t, ()> {
        self.expect("{", directive.span, "the name of a substitution in braces")?;
        directive.name = Some(self.take_until(|it| it == '}'));
        self.expect("}", directive.span, "a `}` after the name of its substitution")?;
        while self.at_digit() {
            directive.arguments.push(self.argument(directive.span, directive.span)?);
            let comma = self.rest.first();
            if !self.eat(",") {
                break;
            }
            if !self.at_digit() {
                let message = "this comma is taken for part of `%sub`, and is not printed";
                self.oddities.push((comma, message));
            }
        }
        Ok(())
    }

    fn argument(&mut self, head: Span<'t>, previous: Span<'t>) -> Parsed<'t, Argument<'t>> {
        let span = self.take_until(|it| !it.is_ascii_digit());
        if span.is_empty() {
            let message = match head.text {
                "%" => LONE_PERCENT.to_owned(),
                _ if previous == head => format!("`{head}` needs the number of an argument"),
                _ => format!("`{head}` needs the number of an argument after this `{previous}`"),
            };
            return Err(TextError::Malformed(previous, message));
        }
        Ok(Argument { index: span.text.parse().unwrap_or(usize::MAX), span })
    }

    fn expect(&mut self, token: &str, head: Span<'t>, need: &str) -> Parsed<'t, Span<'t>> {
        if self.at(token) { Ok(self.take(token.len())) } else { Err(self.lacks(head, need)) }
    }

    /// At the end of the text, the directive takes the blame.
    fn lacks(&self, head: Span<'t>, need: &str) -> TextError<'t> {
        TextError::Malformed(or(self.rest.first(), head), format!("`{head}` needs {need}"))
    }

    fn at(&self, token: &str) -> bool {
        self.rest.text.starts_with(token)
    }

    fn at_digit(&self) -> bool {
        self.rest.text.starts_with(|it: char| it.is_ascii_digit())
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, length: usize) -> Span<'t> {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    fn take_until(&mut self, is_end: fn(char) -> bool) -> Span<'t> {
        self.take(self.rest.split_before(is_end).0.text.len())
    }
}

const LONE_PERCENT: &str =
    "`%` needs the number of an argument, or a modifier; a percent sign is written `%%`";

/// `keyword` runs on to the next digit or bracket, so it may hold much prose.
fn no_modifier<'t>(percent: Span<'t>, keyword: Span<'t>) -> TextError<'t> {
    let word = keyword.split_before(|it| !it.is_ascii_alphabetic() && it != '_').0;
    match MODIFIERS.iter().find(|it| it.0 == word.text) {
        _ if word.is_empty() => TextError::Malformed(percent, LONE_PERCENT.to_owned()),
        None if word == keyword => TextError::UnknownModifier(word),
        None => TextError::Malformed(word, LONE_PERCENT.to_owned()),
        Some((_, Modifier::Print)) => {
            TextError::Malformed(word, format!("`%{word}` needs the number of an argument"))
        }
        Some(_) => TextError::Malformed(word, format!("`%{word}` needs a bracket right after it")),
    }
}

fn or<'t>(span: Span<'t>, fallback: Span<'t>) -> Span<'t> {
    if span.is_empty() { fallback } else { span }
}
