//! A generated name in C++: the record that it comes from.

use super::renderer::{Uris, code_list, paragraphs};
use super::{Hover, HoverContext, record};
use crate::render::code_span;
use crate::semantics::generated::Resolved;

const MAX_NAMESAKES: usize = 8;

pub(super) fn hover(resolved: &Resolved<'_>, uris: &Uris<'_>) -> Option<Hover> {
    let Resolved { cursor, names, range } = resolved;
    let (cx, (first, others)) = (HoverContext::new(cursor, uris), names.split_first()?);
    let source = cx.render(|renderer| {
        let store = renderer.view.store;
        let part = first.part.as_ref().map(|it| format!("{} of ", code_span(it)));
        let mut text = format!(
            "From {}{} at {}.",
            part.unwrap_or_default(),
            code_span(&store.record_label(first.record)),
            renderer.link(renderer.view.outermost_site(first.record)?)
        );
        if !others.is_empty() {
            let labels = others.iter().map(|it| store.record_label(it.record));
            text += &format!(" Also from {}.", code_list(labels, MAX_NAMESAKES));
        }
        Some(text)
    })?;
    Some(Hover { range: *range, markdown: paragraphs([source, record::text(&cx, first.record)?]) })
}
