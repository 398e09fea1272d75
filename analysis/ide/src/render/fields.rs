//! A record's fields, with those that are not at their defaults first.

use std::fmt::Write;

use records::store::{Store, Symbol, ValueId};
use records::{Bit, Bits, FieldName, Record, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::semantics::origins;
use crate::value_text::MAX_BINARY_DIGITS;

const MAX_FIELDS: usize = 30;
/// Fields that still have their defaults only fill a listing up to this length.
const MIN_FIELDS: usize = 12;
const MAX_VALUE_LENGTH: usize = 240;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Relevance {
    /// Set by the `def`, a `defm` or a `let` around them.
    Own,
    /// No longer what the class that declares it says.
    Changed,
    Default,
}

/// `def NAME : Parent, …`
pub(crate) fn header(record: Record<'_>) -> String {
    let name = if record.is_anonymous() { String::new() } else { format!(" {record}") };
    let colon = if record.parents().next().is_some() { " : " } else { "" };
    format!("def{name}{colon}{}", parent_names(record))
}

/// Its name, or `Class<…>` if that holds an anonymous number.
pub(crate) fn label(record: Record<'_>) -> String {
    match (record.given_name(), record.parents().next()) {
        ("", Some(class)) => format!("{}<…>", class.name()),
        ("", None) => "def".to_owned(),
        (name, _) => name.to_owned(),
    }
}

pub(crate) fn parent_names(record: Record<'_>) -> String {
    record.parents().map(|parent| parent.name()).collect::<Vec<_>>().join(", ")
}

/// The record as a `def` with its evaluated fields.
pub(crate) fn listing(store: &Store, record: Record<'_>) -> String {
    let mut text = header(record);
    let fields = ranked_fields(store, record);
    if fields.is_empty() {
        return text + ";";
    }
    let non_default = fields.partition_point(|&(relevance, _)| relevance < Relevance::Default);
    let (shown, hidden) =
        fields.split_at(non_default.clamp(MIN_FIELDS, MAX_FIELDS).min(fields.len()));
    text.push_str(" {\n");
    for &(_, name) in shown {
        let ty = record.field_type(name).unwrap_or_default();
        _ = writeln!(text, "  {ty} {name} = {};", value_text(store, record, name));
    }
    if !hidden.is_empty() {
        _ = writeln!(text, "  // and {} more", hidden.len());
    }
    text + "}"
}

/// The fields that are not at their defaults.
pub(crate) fn non_default<'w>(store: &'w Store, record: Record<'w>) -> Vec<FieldName<'w>> {
    let fields = ranked_fields(store, record).into_iter();
    fields.filter(|&(relevance, _)| relevance < Relevance::Default).map(|(_, name)| name).collect()
}

/// The fields that its `def`, its `defm`s and the `let`s around them set.
pub(crate) fn own<'w>(store: &'w Store, record: Record<'w>) -> Vec<FieldName<'w>> {
    let fields = ranked_fields(store, record).into_iter();
    fields.filter(|&(relevance, _)| relevance == Relevance::Own).map(|(_, name)| name).collect()
}

fn ranked_fields<'w>(store: &'w Store, record: Record<'w>) -> Vec<(Relevance, FieldName<'w>)> {
    let Some(body) = store.body(record.id()) else { return Vec::new() };
    let own: FxHashSet<Symbol> = origins::recipes(store, body.derivation)
        .flat_map(|recipe| origins::assignments(store, recipe))
        .map(|assignment| assignment.field)
        .collect();
    let defaults = defaults(store, record);
    let mut fields = Vec::new();
    for (field, &value) in store.layouts.fields(body.layout).iter().zip(&body.values) {
        let name = FieldName(&store.symbols[field.name]);
        let relevance = if own.contains(&field.name) {
            Relevance::Own
        } else if defaults.get(&field.name) == Some(&value)
            || record.value(name).is_none_or(is_blank)
        {
            Relevance::Default
        } else {
            Relevance::Changed
        };
        fields.push((relevance, name));
    }
    fields.sort_by_key(|&(relevance, _)| relevance);
    fields
}

/// The value of each field in the first class that has it.
fn defaults(store: &Store, record: Record<'_>) -> FxHashMap<Symbol, ValueId> {
    let mut defaults = FxHashMap::default();
    let classes = record.superclasses().filter_map(|class| store.find_class(class.name()));
    for class in classes.filter_map(|class| store.class(class)) {
        let fields = store.layouts.fields(class.draft.layout);
        for (field, &value) in fields.iter().zip(&class.draft.values) {
            defaults.entry(field.name).or_insert(value);
        }
    }
    defaults
}

fn is_blank(value: Value<'_>) -> bool {
    match value {
        Value::Unset | Value::Str("") | Value::Bit(false) => true,
        Value::List(list) => list.is_empty(),
        Value::Bits(bits) => bits.iter().all(|bit| bit == Bit::Unset),
        _ => false,
    }
}

pub(crate) fn value_text(store: &Store, record: Record<'_>, field: FieldName<'_>) -> String {
    value_of_length(store, record, field, MAX_VALUE_LENGTH)
}

pub(crate) fn value_of_length(
    store: &Store,
    record: Record<'_>,
    field: FieldName<'_>,
    length: usize,
) -> String {
    match (record.value(field).and_then(Value::as_bits).map(bits_text), record.value_id(field)) {
        (Some(text), _) if text.len() <= length => text,
        (_, Some(value)) => store.excerpt_of_length(value, length),
        (_, None) => "?".to_owned(),
    }
}

/// Joins adjacent bits, as in `{ 0b0100000, rd{4...0}, 0b11 }`.
fn bits_text(bits: Bits<'_>) -> String {
    if bits.len() > MAX_BINARY_DIGITS
        && let Some(number) = Value::Bits(bits).as_int().filter(|_| bits.len() <= 64)
    {
        return format!("{number:#x}");
    }
    runs_text(bits.iter())
}

/// The lowest bit comes first.
pub(crate) fn runs_text<'w>(bits: impl DoubleEndedIterator<Item = Bit<'w>>) -> String {
    let bits: Vec<_> = bits.rev().collect();
    let runs: Vec<_> = bits.chunk_by(continues).map(run_text).collect();
    match (runs.as_slice(), bits.first()) {
        (_, None) => "{}".to_owned(),
        ([_], Some(Bit::Unset)) => "?".to_owned(),
        ([only], _) => only.clone(),
        _ => format!("{{ {} }}", runs.join(", ")),
    }
}

pub(crate) fn continues(high: &Bit<'_>, low: &Bit<'_>) -> bool {
    match (*high, *low) {
        (Bit::Known(_), Bit::Known(_)) => true,
        (Bit::Field { name, index }, Bit::Field { name: next, index: below }) => {
            name == next && index == below + 1
        }
        _ => high == low && !matches!(high, Bit::Field { .. }),
    }
}

pub(crate) fn run_text(run: &[Bit<'_>]) -> String {
    match *run {
        [Bit::Field { name, index }] => format!("{name}{{{index}}}"),
        [Bit::Field { name, index: high }, .., Bit::Field { index: low, .. }] => {
            format!("{name}{{{high}...{low}}}")
        }
        [Bit::Known(_), ..] => {
            let digits = run.iter().map(|&bit| if bit == Bit::Known(true) { '1' } else { '0' });
            format!("0b{}", digits.collect::<String>())
        }
        _ => "?".repeat(run.len()),
    }
}
