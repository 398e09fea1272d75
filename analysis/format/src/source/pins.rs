//! The gaps that must stay: in broken statements, in directives, and where formatting is off.

use syntax::SyntaxKind::*;
use syntax::{TextRange, TextSize};

use super::Source;

pub(super) fn pin(source: &mut Source<'_>, mut ranges: Vec<TextRange>) {
    let end = TextSize::of(source.text);
    ranges.extend(source.errors.iter().map(|error| error.range));
    ranges.extend(unbalanced_from(source).map(|start| TextRange::new(start, end)));
    ranges.extend(unclosed_from(source).map(|start| TextRange::new(start, end)));
    ranges.extend(switched_off(source));
    for token in &source.tokens {
        ranges.extend(match token.kind {
            DirectiveWord | MacroName => Some(TextRange::at(token.range.start(), 1.into())),
            // It may end in the indentation of the next token.
            Inactive => {
                Some(token.range.cover_offset(end.min(token.range.end() + TextSize::new(1))))
            }
            _ => None,
        });
    }
    ranges.sort_by_key(|range| range.start());

    let keeps_lines = is_generated(source);
    let (mut ranges, mut pinned_until) = (ranges.into_iter().peekable(), None);
    for token in &mut source.tokens {
        let start = token.range.start();
        while let Some(range) = ranges.next_if(|it| it.start() <= start) {
            pinned_until = pinned_until.max(Some(range.end()));
        }
        token.is_verbatim = pinned_until > Some(start) || keeps_lines && token.starts_line;
        // Else a last line break is added, which could become a part of an unclosed literal.
        token.is_verbatim |= token.kind == EndOfFile && pinned_until == Some(end);
        token.is_pinned = token.is_verbatim;
    }
}

/// Whether the comments at the top say so. Its generator would undo any new indentation.
pub(super) fn is_generated(source: &Source<'_>) -> bool {
    let comments = source.tokens.iter().take_while(|it| it.kind == Comment);
    let header = String::from_iter(comments.map(|it| &source.text[it.range])).to_ascii_lowercase();
    header.contains("@generated") || header.contains("generated") && header.contains("do not edit")
}

/// The start of the top-level statement whose `{` is never closed. Indentation is then the only
/// sign of where the `}` belongs.
fn unbalanced_from(source: &Source<'_>) -> Option<TextSize> {
    let (mut depth, mut statement, mut latest) = (0_usize, 0, 0);
    for token in &source.tokens {
        if token.group == 0 {
            latest = token.item;
        }
        match token.kind {
            LBrace if depth == 0 => (depth, statement) = (1, latest),
            LBrace => depth += 1,
            RBrace => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    (depth > 0).then(|| source.tokens[statement].range.start())
}

/// The start of a code literal or comment that never ends. What follows is not known to be code.
fn unclosed_from(source: &Source<'_>) -> Option<TextSize> {
    let mut errors = source.errors.iter().map(|error| error.range);
    errors.find(|&it| matches!(&source.text[it], "[{" | "/*")).map(TextRange::start)
}

/// From each `format off` to the next `format on`, with both comments.
pub(super) fn switched_off(source: &Source<'_>) -> Vec<TextRange> {
    let (mut ranges, mut start) = (Vec::new(), None);
    for comment in source.tokens.iter().filter(|it| it.kind == Comment) {
        match switch(&source.text[comment.range]) {
            Some("off") => _ = start.get_or_insert(comment.range.start()),
            Some("on") => ranges.extend(start.take().map(|it| comment.range.cover_offset(it))),
            _ => {}
        }
    }
    ranges.extend(start.map(|start| TextRange::new(start, TextSize::of(source.text))));
    ranges
}

/// The word after our marker or clang-format's. A reason may follow it.
fn switch(comment: &str) -> Option<&str> {
    let text = comment.trim_start_matches(['/', '*']).trim_start();
    let ours = || text.strip_prefix("tablegen-analyzer:")?.trim_start().strip_prefix("format");
    let rest = text.strip_prefix("clang-format").or_else(ours)?.strip_prefix([' ', '\t'])?;
    rest.trim_start().split([' ', '\t', ':', '*']).next()
}
