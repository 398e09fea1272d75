//! Moves comments along with the code that they belong to.

use syntax::SyntaxKind::Comment;

use crate::indent::INDENT;
use crate::layout::Layout;
use crate::source::{Role, TokenId};

/// How many lines apart two comments of one column may be.
const MAX_DISTANCE: usize = 4;
/// A comment that stands further right of the code below is a heading of its columns.
const MAX_STRAY: u32 = 8;

pub(crate) fn place(layout: &mut Layout<'_>) {
    align_trailing(layout);
    let source = layout.source;
    let mut above = None;
    let mut below = 0;
    for (line, tokens) in source.lines.iter().enumerate() {
        if source.first_code(line).is_some() {
            above = Some(line);
        } else if source.tokens[tokens.start].kind == Comment {
            while below <= line || below + 1 < source.lines.len() && source.code(below).is_empty() {
                below += 1;
            }
            layout.place(line, own_line(layout, tokens.start, above, below));
        }
    }
}

/// Keeps comments after code in one column if they were.
fn align_trailing(layout: &mut Layout<'_>) {
    let source = layout.source;
    let trailing = (0..source.lines.len()).filter_map(|line| {
        let code = source.code(line);
        (!code.is_empty() && code.end < source.lines[line].end).then_some(code.end)
    });
    let trailing = Vec::from_iter(trailing);
    let is_aligned = |&a: &TokenId, &b: &TokenId| {
        let (a, b) = (&source.tokens[a], &source.tokens[b]);
        a.column == b.column && b.line - a.line <= MAX_DISTANCE
    };
    for run in trailing.chunk_by(is_aligned) {
        let first = &source.tokens[run[0]];
        let is_coincidence = run.iter().all(|&it| source.tokens[it].space == first.space);
        if is_coincidence || run.iter().all(|&it| layout.columns[it] == layout.columns[run[0]]) {
            continue;
        }
        let column = run.iter().map(|&it| layout.end(it - 1) + 1).fold(first.column, u32::max);
        for &comment in run.iter().filter(|&&it| !source.tokens[it].is_pinned) {
            layout.spaces[comment] = column - layout.end(comment - 1);
            layout.columns[comment] = column;
        }
    }
}

/// The column of a comment between two lines of code. The one below may be the end of the file.
fn own_line(layout: &Layout<'_>, id: TokenId, above: Option<usize>, below: usize) -> u32 {
    let source = layout.source;
    let (comment, next) = (&source.tokens[id], source.lines[below].start);
    let is_under = |other: TokenId| source.tokens[other].column == comment.column;
    let closed = Some(&source.tokens[next]).filter(|it| it.role == Role::Closes);
    // The line that it would be aligned with, and by how much it would be indented from that.
    let (model, indent) = match closed.map(|it| source.groups[it.group].lines.last()) {
        Some(Some(&last_item)) => (last_item, 0),
        Some(None) => (next, INDENT),
        None => (next, 0),
    };
    let follows_comment = id > 0 && source.tokens[id - 1].kind == Comment && is_under(id - 1);
    let is_adjacent = id > 0 && source.tokens[id - 1].row + 1 == comment.row;
    let previous = above.map(|line| source.lines[line].start);
    let offset = comment.column.checked_sub(source.tokens[model].column);
    if comment.is_multiline && comment.column > 0 {
        // Its other lines cannot move.
        comment.column
    } else if offset == Some(indent) || offset == Some(0) && comment.column == 0 {
        layout.columns[model] + indent
    } else if follows_comment && is_adjacent {
        layout.columns[id - 1]
    } else if let Some(line) = [Some(next), previous].into_iter().flatten().find(|&it| is_under(it))
    {
        layout.columns[line]
    } else if comment.column == 0 {
        // A banner, or code that is commented out.
        0
    } else if offset > Some(MAX_STRAY) {
        layout.moved_with(model, comment.column)
    } else {
        layout.columns[model] + indent
    }
}
