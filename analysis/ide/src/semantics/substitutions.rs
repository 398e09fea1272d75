//! The `%sub{name}` in the text of one of Clang's diagnostics, which refers to a record.

use backends::clang::diagnostics::text::substitution;
use backends::schema::clang::diagnostics::TextSubstitution;
use records::Location;
use records::hir::{Expr, NodeId};
use records::store::{RecordId, Site};
use rustc_hash::FxHashSet;
use syntax::{TextRange, TextSize};

use super::{Cursor, RootView, is_word_char};

const OPENING: &str = "%sub{";

pub(crate) fn at(view: &RootView<'_>, cursor: &Cursor<'_>) -> Option<(RecordId, TextRange)> {
    let mut names = names_in(view, cursor.site(view)?).into_iter();
    names.find(|(_, range)| range.contains_inclusive(cursor.offset))
}

/// `within` limits them to one inclusion.
pub(super) fn uses(
    view: &RootView<'_>,
    records: &FxHashSet<RecordId>,
    within: Option<usize>,
) -> Vec<Location> {
    if !records.iter().any(|&it| view.records().record(it).is_a(TextSubstitution)) {
        return Vec::new();
    }
    let mut found = Vec::new();
    for item in view.items(within) {
        for node in (0..view.store.items[item].hir.nodes.len() as u32).map(NodeId) {
            let site = Site { item, node };
            let names = names_in(view, site).into_iter().filter(|(it, _)| records.contains(it));
            found.extend(names.map(|(_, range)| view.location_in(site, range)));
        }
    }
    found
}

/// Whether a name that follows this text is that of a substitution. `%%` is a percent sign.
pub(crate) fn is_opened(before: &str) -> bool {
    let escapes = |text: &str| text.bytes().rev().take_while(|&it| it == b'%').count();
    before.strip_suffix(OPENING).is_some_and(|it| escapes(it).is_multiple_of(2))
}

/// Reads the string as it is written, since it may be only a part of a text, or half typed.
fn names_in(view: &RootView<'_>, site: Site) -> Vec<(RecordId, TextRange)> {
    if !matches!(&view.store.items[site.item].hir[site.node], Expr::String(it) | Expr::Code(it) if it.contains(OPENING))
    {
        return Vec::new();
    }
    let (text, start) = (view.text(site), view.range(site).start());
    let names = text.match_indices(OPENING).filter_map(|(position, _)| {
        let (before, rest) = text.split_at(position + OPENING.len());
        let name = rest.split(|it| !is_word_char(it)).next().filter(|_| is_opened(before))?;
        let range = TextRange::at(start + TextSize::of(before), TextSize::of(name));
        Some((substitution(view.records(), name)?.id(), range))
    });
    names.collect()
}
