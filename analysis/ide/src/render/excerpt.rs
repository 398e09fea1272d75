//! Declarations and their comments, as the author wrote them.

use std::iter::successors;

use records::store::Site;
use syntax::{SyntaxKind, SyntaxNode, SyntaxToken};

use crate::control::after_marker;
use crate::semantics::RootView;

const MAX_LINES: usize = 20;
const MAX_LINE_LENGTH: usize = 200;

pub(crate) struct Excerpt {
    /// With its comment marks and a final newline, or empty.
    pub(crate) comment: String,
    /// Up to the body.
    pub(crate) header: String,
}

/// The declaration of a name.
pub(crate) fn excerpt(view: &RootView<'_>, name: Site) -> Option<Excerpt> {
    let file = view.parsed_file(name).parse().syntax();
    let token = file.token_at_offset(view.range(name).start()).right_biased()?;
    let node = token.parent_ancestors().find(|node| declares(node.kind()))?;
    let comment = comment_above(&node).or_else(|| comment_beside(&node)).unwrap_or_default();
    Some(Excerpt { comment: shorten(&comment), header: shorten(&header(&node)).trim_end().into() })
}

/// With single spaces for all white space, and cut off after `length` bytes.
pub(crate) fn one_line(text: &str, length: usize) -> String {
    let mut line = String::new();
    for word in text.split_whitespace() {
        line.extend([if line.is_empty() { "" } else { " " }, word]);
        if line.len() > length {
            line.truncate(line.floor_char_boundary(length));
            return line + "…";
        }
    }
    line
}

/// As [`one_line`], for plain text: control characters count as white space.
pub(crate) fn short_label(text: &str, length: usize) -> String {
    one_line(&text.replace(char::is_control, " "), length)
}

fn declares(kind: SyntaxKind) -> bool {
    use SyntaxKind::*;
    matches!(kind, Class | Def | Multiclass | Defm | Defset | Deftype | Defvar | Foreach)
        || matches!(kind, Parameter | FieldDeclaration | Operation)
}

fn header(node: &SyntaxNode) -> String {
    let is_body = |kind| matches!(kind, SyntaxKind::Body | SyntaxKind::Block);
    let parts = node.children_with_tokens().take_while(|part| !is_body(part.kind()));
    let text: String = parts.map(|part| part.to_string()).collect();
    // The first line has lost its indentation, so the others must too.
    let indentation = indentation(node).unwrap_or_default();
    text.replace(&format!("\n{indentation}"), "\n")
}

fn indentation(node: &SyntaxNode) -> Option<String> {
    let before = node.first_token()?.prev_token()?;
    let (_, blanks) = before.text().rsplit_once('\n')?;
    (before.kind() == SyntaxKind::Whitespace).then(|| blanks.to_owned())
}

/// The comments on lines of their own that lead up to the node with no blank line.
fn comment_above(node: &SyntaxNode) -> Option<String> {
    let mut comments = Vec::new();
    let mut gap = node.first_token()?.prev_token();
    while let Some(comment) = gap.filter(|gap| newlines(gap) == 1).and_then(|gap| gap.prev_token())
        && comment.kind() == SyntaxKind::Comment
        && comment.prev_token().is_none_or(|before| newlines(&before) > 0)
        && !is_ruler(comment.text())
    {
        gap = comment.prev_token();
        comments.extend(as_documentation(&comment));
    }
    comments.reverse();
    (!comments.is_empty()).then(|| comments.concat())
}

/// The comment at the end of the node's last line.
fn comment_beside(node: &SyntaxNode) -> Option<String> {
    let after = successors(node.next_sibling_or_token(), |part| part.next_sibling_or_token());
    let next = after.map_while(|part| part.into_token()).find(|token| {
        newlines(token) > 0 || !matches!(token.kind(), SyntaxKind::Whitespace | SyntaxKind::Comma)
    })?;
    as_documentation(&next)
}

fn as_documentation(token: &SyntaxToken) -> Option<String> {
    let is_prose = token.kind() == SyntaxKind::Comment && after_marker(token.text()).is_none();
    is_prose.then(|| format!("{}\n", token.text()))
}

fn newlines(token: &SyntaxToken) -> usize {
    if token.kind() == SyntaxKind::Whitespace { token.text().matches('\n').count() } else { 0 }
}

/// A line such as `//===---===//` heads a section, not the declaration under it.
fn is_ruler(comment: &str) -> bool {
    ["//===", "//---", "/////"].iter().any(|start| comment.starts_with(start))
}

fn shorten(text: &str) -> String {
    let mut short = String::new();
    let mut lines = text.lines();
    for line in lines.by_ref().take(MAX_LINES) {
        let end = line.floor_char_boundary(MAX_LINE_LENGTH);
        short.extend([&line[..end], if end < line.len() { "…\n" } else { "\n" }]);
    }
    if lines.next().is_some() {
        short.push_str("// …\n");
    }
    short
}
