//! The text that an `allow` comment covers.

use std::iter;

use records::program::ParsedFile;
use syntax::{SyntaxKind, SyntaxNode, SyntaxToken, TextRange, TextSize};

/// Takes the comments of a file in order.
pub(super) struct Scopes<'a> {
    parsed: &'a ParsedFile,
    /// The code after the last comment, which a run of comments shares.
    next: Option<SyntaxToken>,
    searched_to: TextSize,
}

impl<'a> Scopes<'a> {
    pub(super) fn new(parsed: &'a ParsedFile) -> Scopes<'a> {
        Scopes { parsed, next: None, searched_to: 0.into() }
    }

    /// Its own line if it follows code, and otherwise the next statement, member or directive.
    pub(super) fn of(&mut self, comment: TextRange) -> Option<TextRange> {
        let (parsed, text) = (self.parsed, &self.parsed.text);
        let before = text[..comment.start().into()].rsplit('\n').next().unwrap_or_default();
        if !before.trim().is_empty() {
            return Some(TextRange::new(comment.start() - TextSize::of(before), comment.end()));
        }
        if self.searched_to < comment.end() {
            let after = |token: &SyntaxToken| token_at(parsed, token.text_range().end());
            self.next = iter::successors(token_at(parsed, comment.end()), after)
                .find(|it| !matches!(it.kind(), SyntaxKind::Whitespace | SyntaxKind::Comment));
            self.searched_to =
                self.next.as_ref().map_or(TextSize::of(&**text), |it| it.text_range().start());
        }
        let next = self.next.as_ref()?;
        let start = next.text_range().start();
        if next.kind() == SyntaxKind::DirectiveWord {
            return Some(TextRange::at(start, TextSize::of(text[start.into()..].lines().next()?)));
        }
        let statement = statements_around(parsed, next.text_range()).next()?.text_range();
        (statement.start() == start).then_some(statement)
    }
}

/// The token that holds the byte at `offset`.
pub(crate) fn token_at(parsed: &ParsedFile, offset: TextSize) -> Option<SyntaxToken> {
    let (file, byte) = (parsed.parse().syntax(), TextRange::at(offset, 1.into()));
    file.text_range().contains_range(byte).then(|| file.covering_element(byte).into_token())?
}

/// The statements and members that hold the start of `range`, the innermost first.
pub(crate) fn statements_around(
    parsed: &ParsedFile,
    range: TextRange,
) -> impl Iterator<Item = SyntaxNode> + use<> {
    use SyntaxKind::{Block, Body, Error, File};
    let nodes = token_at(parsed, range.start()).into_iter().flat_map(|it| it.parent_ancestors());
    nodes.filter(|node| {
        node.kind() != Error
            && node.parent().is_some_and(|it| matches!(it.kind(), File | Block | Body))
    })
}
