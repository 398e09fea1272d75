//! The records of a statement, written out.

use std::path::Path;

use records::Record;
use records::store::Printer;
use records::wording::count;
use rustc_hash::FxHashSet;
use syntax::{SyntaxKind, SyntaxNode};

use super::Explanation;
use crate::render::one_line;
use crate::semantics::{Cursor, RootView, origins};

/// An editor has to show this, so it stops after the record that takes it past this size.
const MAX_BYTES: usize = 8 << 20;
const MAX_TITLE_LENGTH: usize = 60;

pub(super) fn expand(cursor: &Cursor<'_>) -> Option<Explanation> {
    let evaluation = cursor.evaluation.read();
    let view = RootView::new(&evaluation, cursor.loaded);
    let (title, records) = statement_records(&view, cursor)?;
    let mut printer = Printer::new(view.store, MAX_BYTES);
    printer.text = format!("// {title} makes {}.\n", count(records.len(), "record"));
    for (index, record) in records.iter().enumerate() {
        if printer.text.len() > MAX_BYTES {
            printer.text += &format!("\n// … and {} more.\n", records.len() - index);
            break;
        }
        let body = view.store.body(record.id())?;
        let names: Vec<_> = origins::sites(view.store, body.derivation)
            .map(|name| one_line(view.text(name), MAX_TITLE_LENGTH))
            .collect();
        if names.len() > 1 {
            printer.text += &format!("\n// {}", names.join(" → "));
        }
        printer.text += "\ndef ";
        printer.record(record.id(), body);
    }
    Some(Explanation::new(&title, &printer.text, Vec::new(), Path::new("")))
}

/// How the innermost statement at the cursor starts, and all that it and those in it make.
pub(super) fn statement_records<'a>(
    view: &RootView<'a>,
    cursor: &Cursor<'_>,
) -> Option<(String, Vec<Record<'a>>)> {
    let statement = statement_at(cursor)?;
    let mut sites = origins::def_sites(view, cursor.inclusion);
    sites.retain(|site| statement.text_range().contains_range(view.range(site.keyword)));
    let inside: Vec<_> = sites.iter().map(|site| site.name).collect();
    if inside.is_empty() {
        return None;
    }
    let mut seen = FxHashSet::default();
    let made = origins::records_by_site(view, &inside).into_iter().map(|(_, record)| record);
    Some((title(&statement), made.filter(|&record| seen.insert(record)).collect()))
}

/// In the indentation of a statement, the cursor means that statement.
fn statement_at(cursor: &Cursor<'_>) -> Option<SyntaxNode> {
    use SyntaxKind::{Def, Defm, Defset, Foreach, If, Let, Multiclass, Whitespace};
    let text = &cursor.parsed_file().text;
    let line = text.get(cursor.offset.into()..)?.lines().next().unwrap_or_default();
    let tokens = cursor.parsed_file().parse().syntax().token_at_offset(cursor.offset);
    let token = match line.trim().is_empty() {
        true => tokens.left_biased()?,
        false => tokens.right_biased().and_then(|token| match token.kind() {
            Whitespace => token.next_token(),
            _ => Some(token),
        })?,
    };
    let mut nodes = token.parent_ancestors();
    nodes.find(|node| matches!(node.kind(), Def | Defm | Defset | Foreach | If | Let | Multiclass))
}

/// Such as `defm ADD : Forms`.
fn title(statement: &SyntaxNode) -> String {
    use SyntaxKind::{ArgumentList, Block, Body, ParameterList, Semicolon};
    let is_plain = |kind| !matches!(kind, ArgumentList | Block | Body | ParameterList | Semicolon);
    let parts = statement.descendants_with_tokens().take_while(|part| is_plain(part.kind()));
    let tokens = parts.filter_map(|part| part.into_token());
    let tokens = tokens.filter(|token| token.kind() != SyntaxKind::Comment);
    let text: String = tokens.map(|token| token.text().to_owned()).collect();
    one_line(text.trim_end().trim_end_matches(" in").trim_end_matches(" then"), MAX_TITLE_LENGTH)
}
