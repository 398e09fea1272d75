//! A field or a `let`: the value, and which `let` won over which.

use std::cmp::Reverse;

use records::grouped;
use records::store::{RecordId, Site};
use records::wording::count;
use rustc_hash::FxHashSet;

use super::Request;
use super::page::{Page, paragraphs};
use crate::features::markdown::code_span;
use crate::features::origins::FieldHistory;
use crate::features::{Cursor, View, fields, origins};

/// A `let` can reach thousands of records. This many, spread over all, are searched for examples.
const MAX_SEARCHED: usize = 256;
const MAX_VALUES: usize = 5;
const MAX_VALUE_LENGTH: usize = 60;

pub(super) fn text(
    request: &Request<'_>,
    declaration: Site,
    owner: Option<RecordId>,
) -> Option<String> {
    let (field, mut parts, examples) = request.with_page(|page| {
        let field = page.view.text(declaration).to_owned();
        let mut parts = vec![page.declaration(declaration)?];
        let mut examples = Vec::from_iter(owner);
        if owner.is_none()
            && let Some((name, reached)) = origins::reached_at(&page.view, request.cursor)
        {
            parts.push(values_text(&page.view, &field, &reached));
            examples = match name == declaration && reached.len() > 1 {
                true => Vec::new(),
                false => won_and_lost(&page.view, name, &reached),
            };
        }
        Some((field, parts, examples))
    })?;
    for record in examples {
        let mut history =
            FieldHistory::of(&mut request.cursor.evaluation.write().store, record, &field)?;
        parts.extend(request.with_page(|page| {
            keep_rivals(&page.view, request.cursor, &mut history);
            history_text(page, record, &field, &history)
        }));
    }
    Some(paragraphs(parts))
}

/// The commonest values that the field ends up with. Empty unless there are several records.
fn values_text(view: &View<'_>, field: &str, reached: &[RecordId]) -> String {
    if reached.len() < 2 {
        return String::new();
    }
    let records = reached.iter().map(|&id| view.evaluation.records().record(id));
    let mut groups = grouped(records, |record| record.value_id(field));
    groups.sort_by_key(|(_, group)| Reverse(group.len()));
    let mut values: Vec<_> = (groups.iter().take(MAX_VALUES))
        .map(|(_, group)| {
            let value = fields::value_of_length(view.store, group[0], field, MAX_VALUE_LENGTH);
            let share = if groups.len() == 1 { "all".to_owned() } else { group.len().to_string() };
            format!("{} in {share}", code_span(&value))
        })
        .collect();
    if groups.len() > MAX_VALUES {
        values.push(format!("and {}", count(groups.len() - MAX_VALUES, "other value")));
    }
    format!("It reaches {} records, and ends up as {}.", reached.len(), values.join(", "))
}

/// A record in which the `let` of this name counts, and one in which it does not.
fn won_and_lost(view: &View<'_>, name: Site, reached: &[RecordId]) -> Vec<RecordId> {
    let Some(field) = view.store.symbols.find(view.text(name)) else { return Vec::new() };
    let sample = reached.iter().step_by(reached.len().div_ceil(MAX_SEARCHED).max(1));
    let (won, lost): (Vec<RecordId>, Vec<RecordId>) =
        sample.partition(|&&record| origins::counts_in(view.store, record, field, name));
    let is_named = |&&id: &&RecordId| !view.evaluation.records().record(id).is_anonymous();
    [won, lost]
        .iter()
        .filter_map(|all| all.iter().find(is_named).or(all.first()))
        .copied()
        .collect()
}

/// A `let` of some bits competes only with those that set any of the same.
fn keep_rivals(view: &View<'_>, cursor: &Cursor<'_>, history: &mut FieldHistory) {
    let assignments = &view.store.history.assignments;
    let is_here = |name: Site| {
        view.sources.inclusion(view.store, name) == cursor.inclusion
            && view.range(name).contains_inclusive(cursor.offset)
    };
    let mut all = history.0.iter().map(|(setting, _)| &assignments[setting.assignment]);
    if let Some(own) = all.find(|it| is_here(it.name) && !it.bits.is_empty()) {
        let own: FxHashSet<_> = own.bits.iter().collect();
        history.0.retain(|(setting, _)| {
            let bits = &assignments[setting.assignment].bits;
            bits.is_empty() || bits.iter().any(|bit| own.contains(bit))
        });
    }
}

fn history_text(
    page: &Page<'_>,
    record: RecordId,
    field: &str,
    history: &FieldHistory,
) -> Option<String> {
    page.view.store.body(record)?;
    let record = page.view.evaluation.records().record(record);
    let value = fields::value_text(page.view.store, record, field);
    let rows = page.rows(&history.rows(&page.view, record));
    Some(format!("In {} it is {}:\n{rows}", code_span(&record.label()), code_span(&value)))
}
