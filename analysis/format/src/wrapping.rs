//! Breaks a line that is too long, if there is a good place.
//!
//! That is after a comma of its outermost list of parents, arguments or parameters, and only if
//! all parts then fit. In a table, or in a file with many long lines, only patterns are broken.

use std::ops::Range;

use syntax::SyntaxKind::{self, *};

use crate::indent::INDENT;
use crate::layout::Layout;
use crate::source::{GroupId, GroupKind, Role, Source, TokenId};

/// How many groups of a line are tried.
const MAX_ATTEMPTS: usize = 4;
/// By how many columns a line may be too long before it is broken between plain values.
const TOLERANCE: u32 = 10;
/// How many statements apart two rows of a table may be.
const ROW_DISTANCE: usize = 2;
/// Long lines are a file's habit if it has so many, and they are more than one in so many.
const MIN_LONG_LINES: usize = 20;
const LONG_LINE_IN: usize = 20;

pub(crate) fn wrap(layout: &mut Layout<'_>) {
    let source = layout.source;
    let lines = || (0..source.lines.len()).map(|it| source.code(it)).filter(|it| !it.is_empty());
    let long = Vec::from_iter(lines().filter(|code| layout.end(code.end - 1) > layout.width));
    let has_habit = long.len() >= MIN_LONG_LINES && long.len() * LONG_LINE_IN > lines().count();
    for code in long {
        if !may_break(layout, &code) {
            continue;
        }
        let mut groups = candidates(source, &code).into_iter();
        let found = groups.find_map(|it| breaks(layout, &code, it, has_habit));
        let Some((tokens, column)) = found else { continue };
        for token in tokens {
            layout.spaces[token] = column;
            layout.new_lines.push(token);
        }
    }
}

/// Not if it is padded, or if other lines are aligned with it.
fn may_break(layout: &Layout<'_>, code: &Range<TokenId>) -> bool {
    let source = layout.source;
    let is_plain = |id: TokenId| {
        let token = &source.tokens[id];
        !token.is_pinned && !token.is_multiline && (token.starts_line || layout.spaces[id] <= 1)
    };
    let next = source.tokens[code.end..].iter().find(|it| it.is_code());
    let continued = next.map(|it| &source.groups[it.group]).filter(|it| it.opener >= code.start);
    code.clone().all(is_plain) && continued.is_none_or(|it| it.kind.holds_statements())
}

/// The groups that have several items on this line and none on another, the outermost first.
fn candidates(source: &Source<'_>, code: &Range<TokenId>) -> Vec<GroupId> {
    let first = source.groups.partition_point(|it| it.opener < code.start);
    let opened = (first..source.groups.len()).take_while(|&it| source.groups[it].opener < code.end);
    let is_candidate = |&id: &GroupId| {
        let group = &source.groups[id];
        let outer = source.groups[group.parent].kind;
        match group.kind {
            GroupKind::Parents | GroupKind::Assignments | GroupKind::Brackets(ParameterList) => {
                true
            }
            GroupKind::Brackets(ArgumentList) => outer == GroupKind::Parents,
            GroupKind::Brackets(List | Dag) => outer.holds_statements(),
            _ => false,
        }
    };
    opened.filter(is_candidate).take(MAX_ATTEMPTS).collect()
}

/// The tokens that start a new line if it is broken in this group, and their column.
fn breaks(
    layout: &Layout<'_>,
    code: &Range<TokenId>,
    id: GroupId,
    only_pattern: bool,
) -> Option<(Vec<TokenId>, u32)> {
    let source = layout.source;
    let first = source.with_labels(source.groups[id].first_item?);
    let is_item =
        |&it: &TokenId| source.tokens[it].group == id && source.tokens[it].role == Role::StartsItem;
    let items = (first..code.end).filter(is_item).map(|it| source.with_labels(it));
    let items = Vec::from_iter(items.chain([code.end]));
    let starts_with =
        |item: TokenId, kinds: &[SyntaxKind]| kinds.contains(&source.tokens[item].kind);
    let kind = source.groups[id].kind;
    let is_call = kind == GroupKind::Brackets(ArgumentList);
    let is_pattern =
        is_call && items.len() == 3 && items[..2].iter().all(|&it| starts_with(it, &[LParen]));
    if items.len() < 3 || !is_pattern && (only_pattern || is_row(source, code)) {
        return None;
    }
    if let Some(colon) = colon_after_parameters(layout, code, id) {
        let column = layout.columns[code.start] + INDENT;
        let fits = column + layout.end(code.end - 1) - layout.columns[colon] <= layout.width;
        return fits.then(|| (vec![colon], column));
    }
    let column = layout.columns[first].max(layout.columns[code.start] + INDENT);
    let (mut breaks, mut shift) = (Vec::new(), 0);
    for (&item, &next) in items.iter().zip(&items[1..]) {
        let end = layout.end(next - 1);
        if end - shift > layout.width && item != first {
            breaks.push(item);
            shift = layout.columns[item].saturating_sub(column);
        }
        if end - shift > layout.width {
            return None;
        }
    }
    // One more word is not worth a line of its own.
    let is_clause = |&item: &TokenId| match kind {
        GroupKind::Brackets(ArgumentList) => starts_with(item, &[LParen, LBracket]),
        GroupKind::Brackets(List | Dag) => false,
        _ => true,
    };
    let is_far_over = layout.end(code.end - 1) > layout.width + TOLERANCE;
    let has_room = column <= layout.width / 2;
    (is_far_over && has_room || breaks.iter().all(is_clause)).then_some((breaks, column))
}

/// Parameters that fit stay together, and the parents go to the next line.
fn colon_after_parameters(
    layout: &Layout<'_>,
    code: &Range<TokenId>,
    id: GroupId,
) -> Option<TokenId> {
    let group = &layout.source.groups[id];
    let next = group.closer.filter(|_| group.kind == GroupKind::Brackets(ParameterList))? + 1;
    let is_colon = code.contains(&next) && layout.source.tokens[next].kind == Colon;
    (is_colon && layout.end(next - 1) <= layout.width).then_some(next)
}

/// Whether this is one of several records of a class that each have a line.
fn is_row(source: &Source<'_>, code: &Range<TokenId>) -> bool {
    let class = |start: TokenId| {
        let code = source.code(source.tokens[start].line);
        let is_whole = matches!(source.tokens[code.end - 1].kind, Semicolon | RBrace);
        let is_record = matches!(source.tokens[start].kind, DefKw | DefmKw);
        let colon = code.into_iter().find(|&it| source.tokens[it].kind == Colon)?;
        (is_whole && is_record).then(|| source.token_text(colon + 1))
    };
    let siblings = &source.groups[source.tokens[code.start].group].lines;
    let Ok(index) = siblings.binary_search(&code.start) else { return false };
    let around =
        &siblings[index.saturating_sub(ROW_DISTANCE)..siblings.len().min(index + ROW_DISTANCE + 1)];
    class(code.start)
        .is_some_and(|own| around.iter().any(|&it| it != code.start && class(it) == Some(own)))
}
