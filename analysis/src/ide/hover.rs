//! Hover.

#[cfg(test)]
mod tests;

use syntax::{Operator, SyntaxKind, TextRange};

use super::excerpt::{Excerpt, excerpt};
use super::markdown::{code_block, code_span, prose};
use super::pattern_nodes::{self, PatternNode};
use super::subject::{Subject, records_made_at, subject_at};
use super::{Cursor, View, fields, glossary, origins};
use crate::diagnostics::wording::count;
use crate::hir::NodeId;
use crate::records::Record;
use crate::store::{RecordId, Site};

const MAX_NAMES: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hover {
    pub range: TextRange,
    pub markdown: String,
}

pub(super) fn hover(cursor: &Cursor<'_>, check_cancelled: &(dyn Fn() + Sync)) -> Option<Hover> {
    let node =
        pattern_nodes::at(cursor, check_cancelled).map(|node| (node_text(&node), node.range));
    let world = cursor.world.read();
    let view = View::new(&world, cursor.loaded);
    let name = subject_at(&view, cursor)
        .and_then(|(subject, range)| Some((subject_text(&view, &subject)?, range)));
    let (markdown, range) = match (node, name) {
        (Some((node, _)), Some((name, range))) => (format!("{node}\n\n---\n\n{name}"), range),
        (node, name) => node.or(name).or_else(|| word_text(cursor))?,
    };
    Some(Hover { range, markdown })
}

/// A bang operator or a keyword.
fn word_text(cursor: &Cursor<'_>) -> Option<(String, TextRange)> {
    cursor.reading().parse().syntax().token_at_offset(cursor.offset).find_map(|token| {
        let entry = match token.kind() {
            SyntaxKind::BangName => glossary::operator(Operator::from_word(&token.text()[1..])?),
            // Some keywords are plain names in other places.
            SyntaxKind::Identifier if token.text() != "NAME" => return None,
            _ => glossary::keyword(token.text())?,
        };
        Some((entry.markdown(), token.text_range()))
    })
}

fn node_text(node: &PatternNode) -> String {
    let mut paragraphs = Vec::new();
    for typing in &node.typings {
        let types = match typing.types.as_slice() {
            [] => "has no result".to_owned(),
            [only] => format!("is {}", prose(only)),
            several => format!("has the results {}", prose(&several.join("; "))),
        };
        let context = typing.record.as_deref().map(|name| format!(" (in {})", code_span(name)));
        paragraphs.push(format!(
            "{} {types}{}",
            code_span(&typing.text),
            context.unwrap_or_default()
        ));
    }
    if !node.constraints.is_empty() {
        let items: Vec<_> = node.constraints.iter().map(|it| format!("- {}", prose(it))).collect();
        paragraphs.push(items.join("\n"));
    }
    if !node.expansion.is_empty() {
        paragraphs.push(format!("It stands for:\n\n{}", code_block(&node.expansion.join("\n"))));
    }
    paragraphs.join("\n\n")
}

fn subject_text(view: &View<'_>, subject: &Subject) -> Option<String> {
    let store = view.store;
    match *subject {
        Subject::Record(record) => record_text(view, record),
        Subject::Maker(name) => maker_text(view, name),
        Subject::Class(class) => declaration(view, store.class(class)?.signature.site),
        Subject::Multiclass(name) => declaration(view, store.multiclass(name)?.signature.site),
        Subject::Variable { name, value } => variable_text(view, name, value),
        Subject::Field { declaration, owner } => field_text(view, declaration, owner),
        Subject::File(inclusion) => {
            Some(code_span(&view.sources.path(inclusion).to_string_lossy()))
        }
    }
}

fn excerpt_at(view: &View<'_>, name: Site) -> Option<Excerpt> {
    excerpt(view.reading(name).parse(), view.range(name))
}

fn declaration(view: &View<'_>, name: Site) -> Option<String> {
    let Excerpt { comment, header } = excerpt_at(view, name)?;
    Some(code_block(&(comment + &header)))
}

fn record_text(view: &View<'_>, record: RecordId) -> Option<String> {
    let sites: Vec<_> = origins::sites(view.store, view.store.body(record)?.lineage).collect();
    let comment = excerpt_at(view, *sites.first()?).map(|it| it.comment).unwrap_or_default();
    let listing = fields::listing(view.store, view.world.records().record(record));
    let mut text = code_block(&(comment + &listing));
    if sites.len() > 1 {
        let steps: Vec<_> = sites.iter().map(|&site| step_text(view, site)).collect();
        text += &format!("\n\nMade by {}", steps.join(" → "));
    }
    Some(text)
}

fn step_text(view: &View<'_>, name: Site) -> String {
    let location = view.location(name);
    let line = view.reading(name).text[..location.range.start().into()].matches('\n').count() + 1;
    let file = location.path.file_name().unwrap_or_default().to_string_lossy();
    format!("{} at {}", code_span(view.text(name)), code_span(&format!("{file}:{line}")))
}

fn maker_text(view: &View<'_>, name: Site) -> Option<String> {
    let made = records_made_at(view, name);
    if let [only] = made[..] {
        return record_text(view, only.id());
    }
    let named = made.iter().filter(|record| !record.is_anonymous());
    let mut names: Vec<_> =
        named.take(MAX_NAMES).map(|it: &Record<'_>| code_span(&it.label())).collect();
    if !names.is_empty() && names.len() < made.len() {
        names.push(format!("and {} more", made.len() - names.len()));
    }
    let colon = if names.is_empty() { "" } else { ": " };
    let records = count(made.len(), "record");
    Some(format!("{}\n\nMakes {records}{colon}{}", declaration(view, name)?, names.join(", ")))
}

fn variable_text(view: &View<'_>, name: Site, written: Option<NodeId>) -> Option<String> {
    let mut text = declaration(view, name)?;
    if let Some(written) = written.map(|node| name.sibling(node))
        && let value = view.store.units.meaning(written)
        && !value.is_poison()
        && !value.is_open()
        && let value = view.store.excerpt(value)
        && value != view.text(written)
    {
        text += &format!("\n\nIts value is {}", code_span(&value));
    }
    Some(text)
}

fn field_text(view: &View<'_>, name: Site, owner: Option<RecordId>) -> Option<String> {
    let mut text = declaration(view, name)?;
    if let Some(owner) = owner.filter(|&owner| view.store.body(owner).is_some()) {
        let owner = view.world.records().record(owner);
        let value = fields::value_text(view.store, owner, view.text(name));
        text += &format!("\n\nIn {} it is {}", code_span(&owner.label()), code_span(&value));
    }
    Some(text)
}
