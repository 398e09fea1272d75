//! The text as the author laid it out: its tokens, its lines, and the groups that they nest in.

mod builder;
mod pins;

use std::ops::Range;

use syntax::SyntaxKind::{self, *};
use syntax::{ErrorKind, ExternalMacros, Parse, SyntaxError, TextRange, TextSize};

const TAB_STOP: u32 = 8;
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// An index into [`Source::tokens`].
pub(crate) type TokenId = usize;
/// An index into [`Source::groups`].
pub(crate) type GroupId = usize;

pub(crate) struct Source<'a> {
    pub(crate) text: &'a str,
    /// With comments and directives, and ending in [`SyntaxKind::EndOfFile`] on a line of its own.
    pub(crate) tokens: Vec<Token>,
    /// The tokens from one line break to the next. A break within a token does not count.
    pub(crate) lines: Vec<Range<TokenId>>,
    /// Each comes before those in it, and the first is the file.
    pub(crate) groups: Vec<Group>,
    pub(crate) errors: Vec<SyntaxError>,
}

pub(crate) struct Token {
    pub(crate) kind: SyntaxKind,
    pub(crate) parent: SyntaxKind,
    pub(crate) range: TextRange,
    /// Its line as an editor counts them.
    pub(crate) row: u32,
    /// An index into [`Source::lines`].
    pub(crate) line: usize,
    pub(crate) column: u32,
    /// The column after it.
    pub(crate) end: u32,
    /// The width of the gap before it, which at the start of a line is its column.
    pub(crate) space: u32,
    pub(crate) starts_line: bool,
    pub(crate) is_multiline: bool,
    /// The innermost group that holds it. A group holds its closer, but not its opener.
    pub(crate) group: GroupId,
    pub(crate) role: Role,
    /// The first token of the group's item that it is part of.
    pub(crate) item: TokenId,
    /// The blanks before it on its line stay as they are.
    pub(crate) is_pinned: bool,
    /// So does all of the gap before it.
    pub(crate) is_verbatim: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    StartsItem,
    InsideItem,
    Closes,
}

/// A sequence of items, whose lines are indented alike.
pub(crate) struct Group {
    pub(crate) kind: GroupKind,
    pub(crate) parent: GroupId,
    /// Its bracket, or else the token before its first item. A chain has its own first token.
    pub(crate) opener: TokenId,
    pub(crate) closer: Option<TokenId>,
    /// The first token of the statement or member that it is part of.
    pub(crate) statement: TokenId,
    /// The item that later ones align with. In a dag, that is the first after the operator.
    pub(crate) first_item: Option<TokenId>,
    /// The first tokens of the lines that start with one of its items.
    pub(crate) lines: Vec<TokenId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GroupKind {
    /// The file, or the statements or members that a statement of this kind has in braces.
    Block(SyntaxKind),
    /// The one statement after `in`, `then` or `else`.
    Unbraced(SyntaxKind),
    /// The brackets of a node of this kind.
    Brackets(SyntaxKind),
    Parents,
    /// Between `let` and `in`.
    Assignments,
    /// Pasted values, or adjacent strings.
    Chain,
}

impl Group {
    /// The name before its bracket, or else the bracket.
    pub(crate) fn value_start(&self) -> TokenId {
        let has_name =
            matches!(self.kind, GroupKind::Brackets(ArgumentList | ParameterList | Operation));
        self.opener - usize::from(has_name)
    }
}

impl GroupKind {
    pub(crate) fn holds_statements(self) -> bool {
        matches!(self, GroupKind::Block(_) | GroupKind::Unbraced(_))
    }
}

impl<'a> Source<'a> {
    pub(crate) fn read(text: &'a str) -> Source<'a> {
        let mut parse = syntax::parse_all_branches(text);
        // Two branches may each hold a half of one statement.
        let has_bad_token = errors(&parse).any(|it| it.kind == ErrorKind::Token);
        if errors(&parse).next().is_some() && !has_bad_token {
            let active = syntax::parse(text, &ExternalMacros::default());
            if errors(&active).next().is_none() {
                parse = active;
            }
        }
        let (mut source, broken) = builder::build(text, &parse.syntax());
        source.errors = errors(&parse).cloned().collect();
        pins::pin(&mut source, broken);
        source
    }

    /// Pins each token that is not selected.
    pub(crate) fn select(&mut self, selection: &[bool]) {
        for (token, is_selected) in self.tokens.iter_mut().zip(selection) {
            token.is_pinned |= !is_selected;
        }
    }

    pub(crate) fn is_switched_off(&self, offset: TextSize) -> bool {
        pins::switched_off(self).iter().any(|range| range.contains_inclusive(offset))
    }

    pub(crate) fn is_generated(&self) -> bool {
        pins::is_generated(self)
    }

    pub(crate) fn has_tokens_of(&self, other: &Source<'_>) -> bool {
        let texts = |id| (self.token_text(id), other.token_text(id));
        self.tokens.len() == other.tokens.len()
            && (0..self.tokens.len()).map(texts).all(|(ours, theirs)| ours == theirs)
    }

    pub(crate) fn inactive(&self) -> Vec<TextRange> {
        let has_text = |it: &&Token| it.kind == Inactive && !self.text[it.range].trim().is_empty();
        let inactive = self.tokens.iter().filter(has_text).map(|it| it.range);
        inactive.filter(|_| self.errors.is_empty()).collect()
    }

    pub(crate) fn token_text(&self, token: TokenId) -> &'a str {
        &self.text[self.tokens[token].range]
    }

    /// The white space before a token.
    pub(crate) fn gap(&self, token: TokenId) -> TextRange {
        let start = match token.checked_sub(1) {
            Some(previous) => self.tokens[previous].range.end(),
            None => TextSize::of(self.byte_order_mark()),
        };
        TextRange::new(start, self.tokens[token].range.start())
    }

    pub(crate) fn byte_order_mark(&self) -> &'static str {
        if self.text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" }
    }

    /// The first token on the line of this one.
    pub(crate) fn line_start(&self, token: TokenId) -> TokenId {
        self.lines[self.tokens[token].line].start
    }

    /// The first token of a line that the parser reads.
    pub(crate) fn first_code(&self, line: usize) -> Option<TokenId> {
        self.lines[line].clone().find(|&it| self.tokens[it].is_code())
    }

    pub(crate) fn previous_code(&self, token: TokenId) -> Option<TokenId> {
        self.tokens[..token].iter().rposition(Token::is_code)
    }

    /// A line without the comments at its end.
    pub(crate) fn code(&self, line: usize) -> Range<TokenId> {
        let Range { start, end } = self.lines[line];
        start..(start..end).rfind(|&it| self.tokens[it].is_code()).map_or(start, |last| last + 1)
    }

    /// The item that later ones go under, unless it starts a line itself.
    pub(crate) fn leading_item(&self, group: &Group) -> Option<TokenId> {
        let first = self.with_labels(group.first_item?);
        group.lines.first().is_none_or(|&line| first < line).then_some(first)
    }

    /// Where a value starts, if comments such as `/*name=*/` count as a part of it.
    pub(crate) fn with_labels(&self, mut token: TokenId) -> TokenId {
        while !self.tokens[token].starts_line && self.tokens[token - 1].kind == Comment {
            token -= 1;
        }
        token
    }
}

impl Token {
    pub(crate) fn is_code(&self) -> bool {
        !self.kind.is_trivia() && self.kind != EndOfFile
    }
}

/// A byte-order mark is no obstacle to formatting.
fn errors(parse: &Parse) -> impl Iterator<Item = &SyntaxError> {
    let mark = TextRange::up_to(TextSize::of(BYTE_ORDER_MARK));
    parse.errors().iter().filter(move |it| it.kind != ErrorKind::Encoding || it.range != mark)
}

/// Each line of `text`, and its end: `\n`, `\r\n`, `\r`, or nothing for the last.
pub(crate) fn split_lines(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let Some(at) = text.bytes().position(|it| it == b'\n' || it == b'\r') else {
            return Some((text, ""));
        };
        let next = at + 1 + usize::from(text[at..].starts_with("\r\n"));
        rest = Some(&text[next..]);
        Some((&text[..at], &text[at..next]))
    })
}

/// The column after a text without line breaks that starts at `column`.
pub(crate) fn advance(column: u32, text: &str) -> u32 {
    text.chars().fold(column, |column, character| match character {
        '\t' => (column / TAB_STOP + 1) * TAB_STOP,
        _ => column + 1,
    })
}
