//! A name in a template: the values that it takes.

use records::hir::StatementKind::{Class, Multiclass};
use records::provenance::hide_anonymous_names;
use records::store::{Kind, Site, Store, ValueId};
use rustc_hash::FxHashMap;

use super::HoverContext;
use super::spelling::spelling;
use crate::render::{code_span, one_line};
use crate::semantics::template_values::{Subject, Values};
use crate::semantics::{Definition, Tally};
use crate::value_text;

const MAX_SUBJECT_LENGTH: usize = 60;
const NO_RECORD: &str = "No record of this root comes from here, so there is no value to show.";

pub(super) fn text(
    cx: &HoverContext<'_>,
    site: Site,
    definition: Option<&Definition>,
) -> Option<String> {
    cx.render(|renderer| {
        let (view, check_cancelled) = (renderer.view, cx.cursor.db.cancellation_check());
        let (subject, records) = (Subject::at(view, site, definition)?, cx.records(view));
        if records.is_empty()
            && matches!(view.statement(site.item), Class { .. } | Multiclass { .. })
        {
            return Some(NO_RECORD.to_owned());
        }
        let label = |record| spelling(view.store, record);
        let Values { store, found, examined } =
            subject.values(view.store, records, label, &check_cancelled);
        let mut texts = FxHashMap::default();
        for &(_, value) in &found {
            texts.entry(value).or_insert_with(|| value_text(&store, value));
        }
        // Values that differ only in what is cut off are still counted apart.
        let key = |value| (&texts[&value].markdown, texts[&value].is_cut.then_some(value));
        let found = found.iter().map(|&(index, value)| (index, key(value))).collect();
        let tally = Tally::new(view.store, records, examined, found).map(|(text, _)| text);
        let subject = code_span(&one_line(view.text(subject.site), MAX_SUBJECT_LENGTH));
        match (&tally.shares[..], records) {
            // It may have other values in uses that make no record here.
            ([only], &[record]) => {
                Some(format!("{subject} is {} in {}", only.item, renderer.record(record)?))
            }
            _ => renderer.tally(&subject, &tally),
        }
    })
}

struct ValueText {
    markdown: String,
    is_cut: bool,
}

fn value_text(store: &Store, value: ValueId) -> ValueText {
    let mut text = value_text::excerpt(store, value);
    let is_cut = text.ends_with('…');
    hide_anonymous_names(&mut text);
    let markdown = match (store.values.kind(value), store.values.to_int(value)) {
        // Opcodes are written in hexadecimal as often as in binary.
        (Kind::Bits, Some(number @ 16..)) if text.starts_with("0b") => {
            format!("{} ({number:#x})", code_span(&text))
        }
        _ => code_span(&text),
    };
    ValueText { markdown, is_cut }
}
