//! A field or a `let`: the value, and which `let` won over which.

use std::cmp::Reverse;

use records::store::{RecordId, Site};
use records::wording::count;
use records::{FieldName, grouped};
use rustc_hash::FxHashSet;

use super::HoverContext;
use super::renderer::{Renderer, paragraphs};
use crate::render::{code_span, fields};
use crate::semantics::{Cursor, FieldHistory, RootView, dependents, origins};

/// A `let` can apply to thousands of records. A sample of this many is searched for examples.
const MAX_SEARCHED: usize = 256;
const MAX_VALUES: usize = 5;
const MAX_VALUE_LENGTH: usize = 60;

pub(super) fn text(
    cx: &HoverContext<'_>,
    declaration: Site,
    owner: Option<RecordId>,
) -> Option<String> {
    let (field, mut parts, examples) = cx.render(|renderer| {
        let field = renderer.view.text(declaration).to_owned();
        let mut parts = vec![renderer.declaration(declaration)?];
        let mut examples = Vec::from_iter(owner);
        if owner.is_none()
            && let Some((name, affected)) = dependents::assigned_records(renderer.view, cx.cursor)
        {
            parts.push(values_text(renderer.view, FieldName(&field), &affected));
            examples = match name == declaration && affected.len() > 1 {
                true => Vec::new(),
                false => won_and_lost(renderer.view, name, &affected),
            };
        }
        Some((field, parts, examples))
    })?;
    for record in examples {
        let mut history =
            cx.cursor.trace(|scratch| FieldHistory::of(scratch, record, FieldName(&field)))?;
        parts.extend(cx.render(|renderer| {
            keep_overlapping(renderer.view, cx.cursor, &mut history);
            history_text(renderer, record, FieldName(&field), &history)
        }));
    }
    Some(paragraphs(parts))
}

/// The commonest values that the field ends up with. Empty unless there are several records.
fn values_text(view: &RootView<'_>, field: FieldName<'_>, affected: &[RecordId]) -> String {
    if affected.len() < 2 {
        return String::new();
    }
    let records = affected.iter().map(|&id| view.records().record(id));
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
    format!("It reaches {} records, and ends up as {}.", affected.len(), values.join(", "))
}

/// A record in which the `let` of this name counts, and one in which it does not.
fn won_and_lost(view: &RootView<'_>, name: Site, affected: &[RecordId]) -> Vec<RecordId> {
    let Some(field) = view.store.symbols.find(view.text(name)) else { return Vec::new() };
    let sample = affected.iter().step_by(affected.len().div_ceil(MAX_SEARCHED).max(1));
    let (won, lost): (Vec<RecordId>, Vec<RecordId>) =
        sample.partition(|&&record| origins::is_effective(view.store, record, field, name));
    let is_named = |&&id: &&RecordId| !view.records().record(id).is_anonymous();
    let example = |all: &Vec<RecordId>| all.iter().find(is_named).or(all.first()).copied();
    [won, lost].iter().filter_map(example).collect()
}

/// A `let` of some bits competes only with those that set any of the same.
fn keep_overlapping(view: &RootView<'_>, cursor: &Cursor<'_>, history: &mut FieldHistory) {
    let assignments = &view.store.history.assignments;
    let is_here = |name: Site| {
        view.sources.inclusion(view.store, name) == cursor.inclusion
            && view.range(name).contains_inclusive(cursor.offset)
    };
    let mut all = history.0.iter().map(|(assignment, _)| &assignments[assignment.id]);
    if let Some(own) = all.find(|it| is_here(it.name) && !it.bits.is_empty()) {
        let own: FxHashSet<_> = own.bits.iter().collect();
        history.0.retain(|(assignment, _)| {
            let bits = &assignments[assignment.id].bits;
            bits.is_empty() || bits.iter().any(|bit| own.contains(bit))
        });
    }
}

fn history_text(
    renderer: &Renderer<'_>,
    record: RecordId,
    field: FieldName<'_>,
    history: &FieldHistory,
) -> Option<String> {
    renderer.view.store.body(record)?;
    let record = renderer.view.records().record(record);
    let value = fields::value_text(renderer.view.store, record, field);
    let rows = renderer.rows(&history.rows(renderer.view, record));
    Some(format!("In {} it is {}:\n{rows}", code_span(&record.label()), code_span(&value)))
}
