//! Picks the records that a query asks for. A name that the root lacks is an error.

use backends::td;
use records::store::{Kind, Store};
use records::{Bit, ClassName, FieldName, Record, Records, Value, ValueId};
use rustc_hash::FxHashSet;

use crate::UnknownName;
use crate::features::explain::{no_record, spelling_hint};
use crate::render::label;
use crate::semantics::{FeatureChecks, RootView, record_users};

#[derive(Clone, Copy, Debug, Default)]
pub struct ListQuery<'a> {
    pub class: Option<&'a str>,
    /// A record that each must refer to, at any depth.
    pub uses: Option<&'a str>,
    /// Fields, each with the value that it must have or hold.
    pub conditions: &'a [(String, String)],
    /// The fields to show.
    pub fields: &'a [String],
    /// Keeps only instructions, and adds their timing on this processor.
    pub cpu: Option<&'a str>,
}

/// In the order of their names, each with the record through which it uses `query.uses`.
pub(super) fn select<'w>(
    view: &RootView<'w>,
    query: &ListQuery<'_>,
) -> Result<Vec<(Record<'w>, Option<Record<'w>>)>, UnknownName> {
    let (records, evaluation) = (view.records(), view.evaluation);
    let mut found = match query.class {
        Some(class) if records.class(ClassName(class)).is_none() => {
            return Err(no_class(view, class));
        }
        Some(class) => records.derived_from(ClassName(class)),
        None => records.sort_by_name(evaluation.all_records()),
    };
    for field in query.conditions.iter().map(|(field, _)| field).chain(query.fields) {
        ensure_field(&found, query.class, field)?;
    }
    for (field, wanted) in query.conditions {
        ensure_value(view, &found, field, wanted)?;
    }
    found.retain(|&record| {
        query.conditions.iter().all(|(field, wanted)| holds(view.store, record, field, wanted))
    });
    let Some(name) = query.uses else {
        return Ok(found.into_iter().map(|it| (it, None)).collect());
    };
    let used = records.def(name).ok_or_else(|| no_record(evaluation, name))?;
    let users = record_users(view, used, &found).into_iter();
    Ok(users.map(|(user, through)| (user, (through != used).then_some(through))).collect())
}

/// If the query asks for the instructions of a feature, the predicates that may hide some.
pub(super) fn unread_predicates(records: Records<'_>, query: &ListQuery<'_>) -> Vec<String> {
    let used = query.uses.and_then(|name| records.def(name));
    if !used.is_some_and(|it| it.is_a(td::SubtargetFeature)) {
        return Vec::new();
    }
    let mut instructions = records.derived_unordered(td::Instruction);
    instructions.retain(|it| query.class.is_none_or(|class| it.is_a_named(ClassName(class))));
    FeatureChecks::new(records).unread_in(&instructions).into_iter().map(label).collect()
}

fn no_class(view: &RootView<'_>, name: &str) -> UnknownName {
    let store = view.store;
    let hint = match view.records().def(name) {
        Some(_) => "; it is a record, which `--uses` takes".to_owned(),
        None => {
            spelling_hint(name, store.defined_classes().map(|it| store.class_name(it)).collect())
        }
    };
    UnknownName(format!("there is no class `{name}`{hint}"))
}

fn ensure_field(
    records: &[Record<'_>],
    class: Option<&str>,
    name: &str,
) -> Result<(), UnknownName> {
    if records.is_empty() || records.iter().any(|it| it.value(FieldName(name)).is_some()) {
        return Ok(());
    }
    let known = FxHashSet::from_iter(records.iter().flat_map(|it| it.fields()).map(|it| it.0));
    let hint = spelling_hint(name, known.into_iter().collect());
    let subject = class.map_or("record".to_owned(), |class| format!("`{class}`"));
    Err(UnknownName(format!("no {subject} has a field `{name}`{hint}")))
}

/// Refuses a value that no field of this type can have, such as a misspelt record.
fn ensure_value<'w>(
    view: &RootView<'w>,
    records: &[Record<'w>],
    field: &str,
    wanted: &str,
) -> Result<(), UnknownName> {
    let values = || {
        let values = records.iter().filter_map(|it| it.value(FieldName(field)));
        let values = values.flat_map(|it| std::iter::once(it).chain(elements(it)));
        values.filter(|it| !matches!(it, Value::Unset | Value::List(_)))
    };
    let is_compound = wanted.starts_with(['[', '{']);
    let words = wanted.split(|it: char| is_compound && "[]{},".contains(it)).map(str::trim);
    let mut words = words.filter(|&it| it != "?" && !(is_compound && it.is_empty()));
    let is_numeric = |it: Value<'_>| it.as_int().is_some() || matches!(it, Value::Bits(_));
    if values().next().is_none() {
        Ok(())
    } else if values().all(|it| it.as_record().is_some())
        && let Some(word) = words.find(|it| view.records().def(it).is_none())
    {
        Err(no_record(view.evaluation, word))
    } else if values().all(is_numeric)
        && let Some(word) = words.find(|it| number(it).is_none())
    {
        Err(UnknownName(format!("`{field}` holds numbers, and `{word}` is not one")))
    } else {
        Ok(())
    }
}

fn elements(value: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    value.as_list().into_iter().flat_map(|list| list.iter())
}

/// Whether the field has this value, or is a list with such an element.
fn holds(store: &Store, record: Record<'_>, field: &str, text: &str) -> bool {
    let field = FieldName(field);
    let Some((value, id)) = record.value(field).zip(record.value_id(field)) else { return false };
    let ids = store.values.parts_of(Kind::List, id).unwrap_or_default();
    is_spelt(store, value, id, text)
        || elements(value).zip(ids).any(|(it, &id)| is_spelt(store, it, id, text))
}

/// Quotes around a string are optional, and spaces between tokens do not count.
fn is_spelt(store: &Store, value: Value<'_>, id: ValueId, text: &str) -> bool {
    match (value, value.as_int()) {
        (_, Some(actual)) => number(text) == Some(actual),
        (Value::Str(actual), _) => {
            text == actual
                || text.strip_prefix('"').and_then(|it| it.strip_suffix('"')) == Some(actual)
        }
        (Value::Record(record), _) => record.name() == text,
        (Value::Bits(bits), _) if text == "?" => bits.iter().all(|it| it == Bit::Unset),
        (Value::Unset | Value::Poison, _) => text == "?",
        // At most every other byte is a space, so what is cut off here is too long to be equal.
        _ => unspaced(&store.excerpt_of_length(id, 2 * text.len())).eq(unspaced(text)),
    }
}

/// The characters, less the spaces outside quotes.
fn unspaced(text: &str) -> impl Iterator<Item = char> {
    let mut is_quoted = false;
    text.chars().filter(move |&it| {
        is_quoted ^= it == '"';
        is_quoted || it != ' '
    })
}

fn number(text: &str) -> Option<i64> {
    let in_base =
        |digits: &str, radix| u64::from_str_radix(digits, radix).ok().map(u64::cast_signed);
    match text.split_at_checked(2) {
        _ if text == "true" => Some(1),
        _ if text == "false" => Some(0),
        Some(("0x", digits)) => in_base(digits, 16),
        Some(("0b", digits)) => in_base(digits, 2),
        _ => text.parse().ok(),
    }
}
