//! Rewrites the assignments that a lint blames.

use records::Location;
use records::wording::abridged_list;
use syntax::{SyntaxKind, SyntaxNode, TextRange, TextSize};

use super::{FileSpan, QuickFix, Replacement};
use crate::semantics::{RootView, calls, is_word};

/// `primary` is the field's name in a `let` or a declaration.
pub(super) fn remove(primary: FileSpan<'_>, field: &str) -> Option<QuickFix> {
    let node = primary.ancestors().next()?;
    let (what, range) = match (node.kind(), node.parent()?) {
        (SyntaxKind::FieldDeclaration, _) => {
            ("declaration", with_blanks(primary, node.text_range()))
        }
        (_, member) if member.kind() == SyntaxKind::FieldLet => {
            ("`let`", with_blanks(primary, member.text_range()))
        }
        (_, statement) => ("`let`", with_comma(&node).or_else(|| header(&statement))?),
    };
    let title = format!("Remove this {what} of `{field}`");
    Some(QuickFix { title, replacements: vec![primary.replace(range, "")] })
}

/// `primary` is the name in a declaration with a value.
pub(super) fn declaration_to_let(primary: FileSpan<'_>, field: &str) -> Option<QuickFix> {
    let range =
        TextRange::new(primary.ancestors().next()?.text_range().start(), primary.range.end());
    let title = format!("Change to `let {field}`");
    Some(QuickFix { title, replacements: vec![primary.replace(range, format!("let {field}"))] })
}

/// `primary` is the name of a parent of a `def` or a `defm`.
pub(super) fn parent_to_let(
    primary: FileSpan<'_>,
    field: &str,
    elements: &[String],
) -> Option<QuickFix> {
    let parent = primary.ancestors().next()?;
    let start = parent.parent()?.parent()?.text_range().start();
    let assignment = format!("let {field} = [{}]", spelt(elements)?);
    let line = format!("{assignment} in\n{}", primary.indentation(start));
    let replacements = vec![primary.insert(start, line), primary.replace(with_comma(&parent)?, "")];
    Some(QuickFix { title: format!("Change to `{assignment}`"), replacements })
}

pub(super) fn extend_lists(
    view: &RootView<'_>,
    lists: &[(Location, Vec<String>)],
) -> Option<QuickFix> {
    let extend = |(list, names): &(Location, Vec<String>)| -> Option<Replacement> {
        let list = FileSpan::at(view.loaded, list)?;
        let is_empty = list.text().strip_prefix('[')?.trim_start().starts_with(']');
        let text = spelt(names)? + if is_empty { "" } else { ", " };
        Some(list.insert(list.range.start() + TextSize::of('['), text))
    };
    let mut names = Vec::from_iter(lists.iter().flat_map(|(_, names)| names));
    names.sort_unstable();
    names.dedup();
    let which = if lists.len() == 1 { "the list that wins" } else { "the lists that win" };
    let title = format!("Add {} to {which}", abridged_list(names));
    Some(QuickFix { title, replacements: lists.iter().map(extend).collect::<Option<_>>()? })
}

/// A record can be called anything, but only a word can be written in a list.
fn spelt(names: &[String]) -> Option<String> {
    names.iter().all(|name| is_word(name)).then(|| names.join(", "))
}

/// One of a list of several, up to its neighbour.
fn with_comma(node: &SyntaxNode) -> Option<TextRange> {
    let own = node.text_range();
    let range =
        |it: Option<SyntaxNode>| Some(it.filter(|it| it.kind() == node.kind())?.text_range());
    match (range(node.prev_sibling()), range(node.next_sibling())) {
        (_, Some(next)) => Some(TextRange::new(own.start(), next.start())),
        (previous, None) => Some(TextRange::new(previous?.end(), own.end())),
    }
}

/// `let … in` before a single statement. Braces are a scope, which cannot just be dropped.
fn header(statement: &SyntaxNode) -> Option<TextRange> {
    let block = calls::child(statement, SyntaxKind::Block)?;
    let keyword = statement.children_with_tokens().find(|it| it.kind() == SyntaxKind::InKw)?;
    let blanks = keyword.next_sibling_or_token().filter(|it| it.kind() == SyntaxKind::Whitespace);
    let end = blanks.unwrap_or(keyword).text_range().end();
    (block.first_token()?.kind() != SyntaxKind::LBrace)
        .then(|| TextRange::new(statement.text_range().start(), end))
}

/// A member with its lines if it has them to itself, and otherwise with the blanks before it.
fn with_blanks(span: FileSpan<'_>, member: TextRange) -> TextRange {
    let (before, after) =
        (&span.parsed.text[..member.start().into()], &span.parsed.text[member.end().into()..]);
    let before = before.trim_end_matches([' ', '\t']);
    let rest = after.split_inclusive('\n').next().unwrap_or_default();
    match (before.ends_with('\n'), rest.trim().is_empty()) {
        (true, true) => TextRange::new(TextSize::of(before), member.end() + TextSize::of(rest)),
        (true, false) => TextRange::new(
            member.start(),
            member.end() + TextSize::of(rest) - TextSize::of(rest.trim_start()),
        ),
        (false, _) => TextRange::new(TextSize::of(before), member.end()),
    }
}
