//! Describes the name, pattern node or keyword under the cursor, in Markdown.

mod attribute;
mod builtin;
mod combines;
mod def_site;
mod diagnostic;
mod encoding;
mod feature;
mod field;
mod flags;
mod generated;
mod instruction;
mod mlir;
mod node;
mod operand;
mod option;
mod pattern;
mod record;
mod register_class;
mod renderer;
mod scheduling;
mod spelling;
#[cfg(test)]
mod tests;
mod values;

use std::cell::OnceCell;
use std::path::Path;

use records::ClassName;
use records::hir::NodeId;
use records::program::ParsedFile;
use records::store::{ClassId, RecordId, Referent, Site};
use records::wording::count;
use syntax::{Operator, SyntaxKind, TextRange, TextSize};

use self::renderer::{Renderer, Uris, code_list, paragraphs};
use crate::render::{code_span, glossary};
use crate::semantics::generated::resolve;
use crate::semantics::{
    Cursor, Definition, RootView, definition_at, dependents, operands, parsed_alone, patterns,
};
use crate::{Analysis, Cancellable, latest, value_text};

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
            let generated =
                || generated::hover(&resolve(db, &self.recent_roots, path, offset)?, uris);
            if db.as_database().is_cpp(path) {
                return generated();
            }
            let cursor = Cursor::new(db, path, offset);
            let found = cursor.as_ref().and_then(|cursor| hover(&HoverContext::new(cursor, uris)));
            let parsed = || cursor.map_or_else(|| parsed_alone(db, path), |it| it.parsed_file());
            // Any word of a string may be a generated name, and to tell takes the exact records.
            let generated = || if latest::is_provisional() { None } else { generated() };
            found.or_else(generated).or_else(|| glossary_hover(parsed(), offset))
        })
    }
}

struct HoverContext<'a> {
    cursor: &'a Cursor<'a>,
    uris: &'a Uris<'a>,
    records: OnceCell<Vec<RecordId>>,
}

impl<'a> HoverContext<'a> {
    fn new(cursor: &'a Cursor<'a>, uris: &'a Uris<'a>) -> Self {
        HoverContext { cursor, uris, records: OnceCell::new() }
    }

    /// Those that the text at the cursor goes into.
    fn records(&self, view: &RootView<'_>) -> &[RecordId] {
        let find = || self.cursor.site(view).map(|site| dependents::records_at(view, site));
        self.records.get_or_init(|| find().unwrap_or_default())
    }

    /// Holds the read lock meanwhile.
    fn render<T>(&self, render: impl FnOnce(&Renderer<'_>) -> T) -> T {
        self.cursor.read(|view| render(&Renderer { view, uris: self.uris }))
    }
}

fn hover(cx: &HoverContext<'_>) -> Option<Hover> {
    if let Some((markdown, range)) = scheduling::instregex_text(cx.cursor) {
        return Some(Hover { range, markdown });
    }
    let node = patterns::node_at(cx.cursor, |view| cx.records(view));
    let node = node.and_then(|node| {
        let range = node.range;
        Some((node::text(cx, node)?, range))
    });
    let combine = combines::text(cx.cursor);
    let name = name_text(cx).or_else(|| keyword_of_patterns(cx));
    let name = name.or_else(|| combine.is_none().then(|| operand_text(cx))?);
    let (markdown, range) = match (node.or(combine), name) {
        (Some((node, _)), Some((name, range))) => (format!("{node}\n\n---\n\n{name}"), range),
        (node, name) => node.or(name)?,
    };
    Some(Hover { range, markdown })
}

fn name_text(cx: &HoverContext<'_>) -> Option<(String, TextRange)> {
    let (site, definition) = cx.cursor.read(|view| {
        // The keyword stands for the records only where they have no name to point at.
        let is_named = |(definition, range): &(Definition, TextRange)| match *definition {
            Definition::DefSite(name) => view.range(name) == *range,
            _ => &cx.cursor.parsed_file().text[*range] != "NAME",
        };
        (cx.cursor.site(view), definition_at(view, cx.cursor).filter(is_named))
    });
    let Some((definition, range)) = definition else {
        // `NAME` has no declaration.
        let values = values::text(cx, site?, None)?;
        let Hover { range, markdown } = glossary_hover(cx.cursor.parsed_file(), cx.cursor.offset)?;
        return Some((paragraphs([markdown, values]), range));
    };
    let text = definition_text(cx, &definition)?;
    let values = || values::text(cx, site?, Some(&definition));
    let more = match definition {
        Definition::Variable { .. } => values(),
        Definition::Field { owner: Some(_), .. } => encoded_operand(cx, site?),
        Definition::Field { .. } => encoded_operand(cx, site?).or_else(values),
        _ => return Some((with_patterns(cx, text, range), range)),
    };
    Some((paragraphs([text, more.unwrap_or_default()]), range))
}

fn operand_text(cx: &HoverContext<'_>) -> Option<(String, TextRange)> {
    let token = cx.cursor.read(|view| operands::token_at(view, cx.cursor))?;
    let name = &cx.cursor.parsed_file().text[token.range];
    let text = operand::text(cx, name, operand::in_any_record)?;
    Some((text, token.range.cover_offset(cx.cursor.offset)))
}

/// A field of an instruction that is named like an operand stands for that operand.
fn encoded_operand(cx: &HoverContext<'_>, field: Site) -> Option<String> {
    let range = cx.cursor.read(|view| match view.store.items.referent(field)? {
        Referent::OwnField(_) => Some(view.range(field)),
        _ => None,
    })?;
    operand::text(cx, &cx.cursor.parsed_file().text[range], operand::in_instruction)
}

/// Adds to the text for the name of a `def` or `defm` what becomes of its patterns.
fn with_patterns(cx: &HoverContext<'_>, text: String, range: TextRange) -> String {
    let name = cx.cursor.read(|view| {
        patterns::enclosing_patterns(view, cx.cursor)
            .filter(|&it| view.range(it).contains_range(range))
    });
    let written = &cx.cursor.parsed_file().text[range];
    match name.and_then(|name| pattern::text(cx, name, matches!(written, "def" | "defm"))) {
        // An anonymous pattern's own text is in plain sight.
        Some(patterns) if written == "def" => {
            format!("{patterns}\n\n---\n\n{text}")
        }
        Some(patterns) => format!("{text}\n\n---\n\n{patterns}"),
        None => text,
    }
}

/// The `def` or `defm` before a name stands for the patterns that it makes.
fn keyword_of_patterns(cx: &HoverContext<'_>) -> Option<(String, TextRange)> {
    match cx.cursor.read(|view| definition_at(view, cx.cursor))? {
        (Definition::DefSite(name), range) => Some((pattern::text(cx, name, true)?, range)),
        _ => None,
    }
}

/// A bang operator or a keyword.
fn glossary_hover(parsed: &ParsedFile, offset: TextSize) -> Option<Hover> {
    use SyntaxKind::{BangName, Identifier, MacroName};
    let root = parsed.parse().syntax();
    root.token_at_offset(offset.min(root.text_range().end())).find_map(|token| {
        let entry = match token.kind() {
            BangName => glossary::operator(Operator::from_name(&token.text()[1..])?),
            // Some keywords are plain names in other places.
            Identifier | MacroName if token.text() != "NAME" => return None,
            _ => glossary::keyword(token.text())?,
        };
        Some(Hover { range: token.text_range(), markdown: entry.markdown() })
    })
}

fn definition_text(cx: &HoverContext<'_>, definition: &Definition) -> Option<String> {
    match *definition {
        Definition::Record(record) => record::text(cx, record),
        Definition::DefSite(name) => def_site::text(cx, name),
        Definition::Field { declaration, owner } => field::text(cx, declaration, owner),
        Definition::Class(class) => cx.render(|renderer| class_text(renderer, class)),
        Definition::Multiclass(_) => cx.render(|renderer| {
            let site = definition.site(renderer.view.store)?;
            Some(format!("{}\n\nDefined at {}.", renderer.declaration(site)?, renderer.link(site)))
        }),
        Definition::Variable { name, value } => {
            cx.render(|renderer| variable_text(renderer, name, value))
        }
        Definition::File(inclusion) => cx.render(|renderer| {
            Some(code_span(&renderer.view.sources.path(inclusion).to_string_lossy()))
        }),
    }
}

fn class_text(renderer: &Renderer<'_>, id: ClassId) -> Option<String> {
    let store = renderer.view.store;
    let class = store.class(id)?;
    let mut ancestors = Vec::new();
    store.superclasses(class.draft.parents, &mut ancestors);
    let site = class.signature.site;
    let members = renderer.view.records().derived_unordered(ClassName(store.class_name(id))).len();
    let mut text =
        format!("Defined at {}, with {}.", renderer.link(site), count(members, "record"));
    // The declaration shows the direct parents already.
    if ancestors.len() > store.parents[class.draft.parents].classes.len() {
        let names = ancestors.iter().rev().map(|&class| store.class_name(class));
        text += &format!(" It derives from {}.", code_list(names, MAX_ANCESTORS));
    }
    Some(paragraphs([renderer.declaration(site)?, text]))
}

fn variable_text(renderer: &Renderer<'_>, name: Site, written: Option<NodeId>) -> Option<String> {
    let (view, mut text) = (renderer.view, renderer.declaration(name)?);
    if let Some(written) = written.map(|node| name.sibling(node))
        && let value = view.store.items.meaning(written)
        && !value.is_poison()
        && !value.is_open()
        && let value = value_text::excerpt(view.store, value)
        && value != view.text(written)
    {
        text += &format!("\n\nIts value is {}", code_span(&value));
    }
    Some(text)
}
