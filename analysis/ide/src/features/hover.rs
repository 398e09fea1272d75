//! Hover.

mod encoding;
mod field;
mod flags;
mod instruction;
mod maker;
mod page;
mod record;
mod register_class;
mod scheduling;
#[cfg(test)]
mod tests;

use std::path::Path;

use records::hir::NodeId;
use records::program::ParsedFile;
use records::store::{ClassId, Site};
use records::wording::count;
use syntax::{Operator, SyntaxKind, TextRange, TextSize};

use self::page::{Page, Uris, code_list, paragraphs};
use super::markdown::{code_block, code_span, prose};
use super::pattern_nodes::PatternNode;
use super::subject::{Subject, subject_at};
use super::{Cursor, View, fields, glossary, parsed_alone, pattern_nodes};
use crate::{Analysis, Cancellable};

const MAX_ANCESTORS: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hover {
    pub range: TextRange,
    pub markdown: String,
}

impl Analysis {
    /// Names each place as `File.td:12`, with no link.
    pub fn hover(&self, path: &Path, offset: TextSize) -> Cancellable<Option<Hover>> {
        self.hover_with_links(path, offset, &|_| None)
    }

    /// Links each place to its file's URI, with `#L` and the line.
    pub fn hover_with_links(
        &self,
        path: &Path,
        offset: TextSize,
        uris: &(dyn Fn(&Path) -> Option<String> + Sync),
    ) -> Cancellable<Option<Hover>> {
        self.run(|db| {
            let cursor = Cursor::new(db, path, offset);
            let found = cursor.as_ref().and_then(|cursor| hover(&Request { cursor, uris }));
            let parsed = || cursor.map_or_else(|| parsed_alone(db, path), |it| it.parsed_file());
            found.or_else(|| word(parsed(), offset))
        })
    }
}

struct Request<'a> {
    cursor: &'a Cursor<'a>,
    uris: &'a Uris<'a>,
}

impl Request<'_> {
    /// Holds the records for reading meanwhile. To trace an argument takes them for writing.
    fn with_page<T>(&self, work: impl FnOnce(&Page<'_>) -> T) -> T {
        let evaluation = self.cursor.evaluation.read();
        work(&Page { view: View::new(&evaluation, self.cursor.loaded), uris: self.uris })
    }
}

fn hover(request: &Request<'_>) -> Option<Hover> {
    let node = pattern_nodes::at(request.cursor);
    let node = node.map(|node| (node_text(&node), node.range));
    let subject = request.with_page(|Page { view, .. }| {
        // The keyword stands for the records only where they have no name to point at.
        subject_at(view, request.cursor).filter(|(subject, range)| match *subject {
            Subject::Maker(name) => view.range(name) == *range,
            _ => &request.cursor.parsed_file().text[*range] != "NAME",
        })
    });
    let name = subject.and_then(|(subject, range)| Some((subject_text(request, &subject)?, range)));
    let (markdown, range) = match (node, name) {
        (Some((node, _)), Some((name, range))) => (format!("{node}\n\n---\n\n{name}"), range),
        (node, name) => node.or(name)?,
    };
    Some(Hover { range, markdown })
}

/// A bang operator or a keyword.
fn word(parsed: &ParsedFile, offset: TextSize) -> Option<Hover> {
    let root = parsed.parse().syntax();
    root.token_at_offset(offset.min(root.text_range().end())).find_map(|token| {
        let entry = match token.kind() {
            SyntaxKind::BangName => glossary::operator(Operator::from_name(&token.text()[1..])?),
            // Some keywords are plain names in other places.
            SyntaxKind::Identifier | SyntaxKind::MacroName if token.text() != "NAME" => {
                return None;
            }
            _ => glossary::keyword(token.text())?,
        };
        Some(Hover { range: token.text_range(), markdown: entry.markdown() })
    })
}

fn node_text(node: &PatternNode) -> String {
    let mut parts = Vec::new();
    for typing in &node.typings {
        let types = match typing.types.as_slice() {
            [] => "has no result".to_owned(),
            [only] => format!("is {}", prose(only)),
            several => format!("has the results {}", prose(&several.join("; "))),
        };
        let context = typing.record.as_deref().map(|name| format!(" (in {})", code_span(name)));
        parts.push(format!("{} {types}{}", code_span(&typing.text), context.unwrap_or_default()));
    }
    let items: Vec<_> = node.constraints.iter().map(|it| format!("- {}", prose(it))).collect();
    parts.push(items.join("\n"));
    if !node.expansion.is_empty() {
        parts.push(format!("It stands for:\n\n{}", code_block(&node.expansion.join("\n"))));
    }
    paragraphs(parts)
}

fn subject_text(request: &Request<'_>, subject: &Subject) -> Option<String> {
    match *subject {
        Subject::Record(record) => record::text(request, record),
        Subject::Maker(name) => maker::text(request, name),
        Subject::Field { declaration, owner } => field::text(request, declaration, owner),
        Subject::Class(class) => request.with_page(|page| class_text(page, class)),
        Subject::Multiclass(name) => request.with_page(|page| {
            let site = page.view.store.multiclass(name)?.signature.site;
            Some(format!("{}\n\nDefined at {}.", page.declaration(site)?, page.link(site)))
        }),
        Subject::Variable { name, value } => {
            request.with_page(|page| variable_text(page, name, value))
        }
        Subject::File(inclusion) => request.with_page(|page| {
            Some(code_span(&page.view.sources.path(inclusion).to_string_lossy()))
        }),
    }
}

fn class_text(page: &Page<'_>, id: ClassId) -> Option<String> {
    let store = page.view.store;
    let class = store.class(id)?;
    let mut ancestors = Vec::new();
    store.superclasses(class.draft.parents, &mut ancestors);
    let site = class.signature.site;
    let members = page.view.evaluation.records().derived_unordered(store.class_name(id)).len();
    let mut text = format!("Defined at {}, with {}.", page.link(site), count(members, "record"));
    // The declaration shows the direct parents already.
    if ancestors.len() > store.parents[class.draft.parents].classes.len() {
        let names = ancestors.iter().rev().map(|&class| store.class_name(class));
        text += &format!(" It derives from {}.", code_list(names, MAX_ANCESTORS));
    }
    Some(paragraphs([page.declaration(site)?, text]))
}

fn variable_text(page: &Page<'_>, name: Site, written: Option<NodeId>) -> Option<String> {
    let (view, mut text) = (&page.view, page.declaration(name)?);
    if let Some(written) = written.map(|node| name.sibling(node))
        && let value = view.store.items.meaning(written)
        && !value.is_poison()
        && !value.is_open()
        && let value = fields::excerpt(view.store, value)
        && value != view.text(written)
    {
        text += &format!("\n\nIts value is {}", code_span(&value));
    }
    Some(text)
}
