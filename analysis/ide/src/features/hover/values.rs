//! A name in a template: the values that it takes.

use records::hir::StatementKind::{Class, Multiclass};
use records::provenance::hide_anonymous_names;
use records::store::{Kind, Site, Store, ValueId};
use rustc_hash::FxHashMap;

use super::HoverContext;
use super::spelling::spelling;
use crate::render::{code_span, fields, one_line};
use crate::semantics::template_values::{Subject, Values};
use crate::semantics::{Definition, Tally};

const MAX_SUBJECT_LENGTH: usize = 60;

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
            return Some("It has no value, as no record of this root comes from here.".to_owned());
        }
        let label = |record| spelling(view.store, record);
        let Values { store, found, examined } =
            subject.values(view.store, records, label, &check_cancelled);
        let mut texts = FxHashMap::default();
        for &(_, value) in &found {
            texts.entry(value).or_insert_with(|| value_text(&store, value));
        }
        let found = found.iter().map(|(index, value)| (*index, &texts[value])).collect();
        let tally = Tally::new(view.store, records, examined, found);
        let subject = code_span(&one_line(view.text(subject.site), MAX_SUBJECT_LENGTH));
        renderer.tally(&subject, &tally)
    })
}

fn value_text(store: &Store, value: ValueId) -> String {
    let mut text = fields::excerpt(store, value);
    hide_anonymous_names(&mut text);
    match (store.values.kind(value), store.values.to_int(value)) {
        // Opcodes are written in hexadecimal as often as in binary.
        (Kind::Bits, Some(number @ 16..)) if text.starts_with("0b") => {
            format!("{} ({number:#x})", code_span(&text))
        }
        _ => code_span(&text),
    }
}
