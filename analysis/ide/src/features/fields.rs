//! A record's fields, the telling ones first.

use std::fmt::Write;

use records::store::{Kind, Store, Symbol, ValueId};
use records::{Bit, Bits, Record, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::origins;

const MAX_FIELDS: usize = 30;
/// Fields that still have their defaults only fill a listing up to this length.
const MIN_FIELDS: usize = 12;
const MAX_VALUE_LENGTH: usize = 240;
const MAX_BINARY_DIGITS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Interest {
    /// Set by the `def`, a `defm` or a `let` around them.
    Own,
    /// No longer what the class that declares it says.
    Changed,
    Default,
}

/// `def NAME : Parent, …`
pub(super) fn header(record: Record<'_>) -> String {
    let mut text = String::from("def");
    if !record.is_anonymous() {
        _ = write!(text, " {record}");
    }
    for (index, parent) in record.parents().enumerate() {
        _ = write!(text, "{} {}", if index == 0 { " :" } else { "," }, parent.name());
    }
    text
}

/// The record as a `def` with its evaluated fields.
pub(super) fn listing(store: &Store, record: Record<'_>) -> String {
    let mut text = header(record);
    let fields = ranked_fields(store, record);
    if fields.is_empty() {
        return text + ";";
    }
    let telling = fields.partition_point(|&(interest, _)| interest < Interest::Default);
    let (shown, hidden) = fields.split_at(telling.clamp(MIN_FIELDS, MAX_FIELDS).min(fields.len()));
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
pub(super) fn telling<'w>(store: &'w Store, record: Record<'w>) -> impl Iterator<Item = &'w str> {
    let fields = ranked_fields(store, record).into_iter();
    fields.filter(|&(interest, _)| interest < Interest::Default).map(|(_, name)| name)
}

/// The fields that its `def`, its `defm`s and the `let`s around them set.
pub(super) fn own<'w>(store: &'w Store, record: Record<'w>) -> impl Iterator<Item = &'w str> {
    let fields = ranked_fields(store, record).into_iter();
    fields.filter(|&(interest, _)| interest == Interest::Own).map(|(_, name)| name)
}

fn ranked_fields<'w>(store: &'w Store, record: Record<'w>) -> Vec<(Interest, &'w str)> {
    let Some(body) = store.body(record.id()) else { return Vec::new() };
    let own: FxHashSet<Symbol> = origins::recipes(store, body.lineage)
        .flat_map(|recipe| origins::assignments(store, recipe))
        .map(|assignment| assignment.field)
        .collect();
    let defaults = defaults(store, record);
    let mut fields = Vec::new();
    for (field, &value) in store.layouts.fields(body.layout).iter().zip(&body.values) {
        let name = &store.symbols[field.name];
        let interest = if own.contains(&field.name) {
            Interest::Own
        } else if defaults.get(&field.name) == Some(&value)
            || record.value(name).is_none_or(is_blank)
        {
            Interest::Default
        } else {
            Interest::Changed
        };
        fields.push((interest, name));
    }
    fields.sort_by_key(|&(interest, _)| interest);
    fields
}

/// The value of each field in the first class that has it.
fn defaults(store: &Store, record: Record<'_>) -> FxHashMap<Symbol, ValueId> {
    let mut defaults = FxHashMap::default();
    let classes = record.superclasses().filter_map(|class| store.find_class(class.name()));
    for class in classes.filter_map(|class| store.class(class)) {
        for (field, &value) in
            store.layouts.fields(class.draft.layout).iter().zip(&class.draft.values)
        {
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

pub(super) fn value_text(store: &Store, record: Record<'_>, field: &str) -> String {
    value_of_length(store, record, field, MAX_VALUE_LENGTH)
}

pub(super) fn value_of_length(
    store: &Store,
    record: Record<'_>,
    field: &str,
    length: usize,
) -> String {
    match (record.bits(field).map(bits_text), record.value_id(field)) {
        (Some(text), _) if text.len() <= length => text,
        (_, Some(value)) => store.excerpt_of_length(value, length),
        (_, None) => "?".to_owned(),
    }
}

/// Any value on one short line, with bits as a binary number.
pub(super) fn excerpt(store: &Store, value: ValueId) -> String {
    match (store.values.parts_of(Kind::Bits, value), store.values.to_int(value)) {
        (Some(bits @ [_, ..]), Some(number)) if bits.len() <= MAX_BINARY_DIGITS => {
            format!("0b{number:0width$b}", width = bits.len())
        }
        (Some([_, ..]), Some(number)) => format!("{number:#x}"),
        (Some(bits @ [_, ..]), _) if bits.iter().all(|&bit| bit == ValueId::UNSET) => {
            "?".to_owned()
        }
        _ => store.excerpt(value),
    }
}

/// Joins neighbours, as in `{ 0b0100000, rd{4...0}, 0b11 }`.
fn bits_text(bits: Bits<'_>) -> String {
    if bits.len() > MAX_BINARY_DIGITS
        && let Some(number) = Value::Bits(bits).as_int().filter(|_| bits.len() <= 64)
    {
        return format!("{number:#x}");
    }
    let bits: Vec<_> = bits.iter().rev().collect();
    let runs: Vec<_> = bits.chunk_by(continues).map(run_text).collect();
    match (runs.as_slice(), bits.first()) {
        (_, None) => "{}".to_owned(),
        ([_], Some(Bit::Unset)) => "?".to_owned(),
        ([only], _) => only.clone(),
        _ => format!("{{ {} }}", runs.join(", ")),
    }
}

pub(super) fn continues(high: &Bit<'_>, low: &Bit<'_>) -> bool {
    match (*high, *low) {
        (Bit::Known(_), Bit::Known(_)) => true,
        (Bit::Field { name, index }, Bit::Field { name: next, index: below }) => {
            name == next && index == below + 1
        }
        _ => high == low && !matches!(high, Bit::Field { .. }),
    }
}

pub(super) fn run_text(run: &[Bit<'_>]) -> String {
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
