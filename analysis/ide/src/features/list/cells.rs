//! A field or a timing of a listed record, for people and as JSON.

use backends::llvm::scheduling::{Case, Timing, Usage, stage_latency};
use backends::td::InstrItinData;
use records::store::{Kind, Store};
use records::{FieldName, Record, Value, ValueId};
use serde_json::{Value as Json, json};

use crate::render::{fields, label, timing};

/// A longer dag or nested list is cut.
const MAX_JSON_TEXT: usize = 10_000;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cell {
    pub text: String,
    pub json: Json,
}

pub(super) fn field(store: &Store, record: Record<'_>, name: FieldName<'_>) -> Option<Cell> {
    let (value, id) = (record.value(name)?, record.value_id(name)?);
    let json = match value.as_list().zip(store.values.parts_of(Kind::List, id)) {
        Some((list, ids)) => list.iter().zip(ids).map(|(it, &id)| scalar(store, it, id)).collect(),
        None => scalar(store, value, id),
    };
    Some(Cell { text: fields::value_text(store, record, name), json })
}

fn scalar(store: &Store, value: Value<'_>, id: ValueId) -> Json {
    match value {
        Value::Unset | Value::Poison => Json::Null,
        Value::Str(text) => text.into(),
        Value::Record(record) => label(record).into(),
        _ => value
            .as_int()
            .map_or_else(|| store.excerpt_of_length(id, MAX_JSON_TEXT).into(), Json::from),
    }
}

pub(super) fn timing(timing: &Timing<'_>) -> Cell {
    let (kind, cases, itinerary) = match &timing.usage {
        Usage::Cases(cases) => ("writes", cases.iter().map(case).collect(), Json::Null),
        Usage::Itinerary(entry) => ("itinerary", Vec::new(), itinerary(*entry)),
        Usage::Unsupported => ("unsupported", Vec::new(), Json::Null),
        Usage::Undescribed => ("undescribed", Vec::new(), Json::Null),
        Usage::TooComplex => ("too-complex", Vec::new(), Json::Null),
    };
    let excluded_by = timing.excluded_by.map(label);
    let json =
        json!({"kind": kind, "cases": cases, "itinerary": itinerary, "excluded_by": excluded_by});
    Cell { text: timing::lines(timing).join("; "), json }
}

fn case(case: &Case<'_>) -> Json {
    let conditions = Vec::from_iter(case.conditions.iter().copied().map(timing::predicate));
    let resources = Vec::from_iter(case.reservations().into_iter().map(
        |it| json!({"resource": label(it.resource), "acquire": it.acquire, "release": it.release}),
    ));
    json!({
        "if": conditions,
        "supported": case.is_supported(),
        "latencies": case.latencies(),
        "micro_ops": case.micro_ops(),
        "resources": resources,
    })
}

fn itinerary(entry: Record<'_>) -> Json {
    let cycles = entry.get(InstrItinData::OperandCycles).into_iter().flat_map(|list| list.iter());
    let cycles = Vec::from_iter(cycles.map(Value::as_int));
    json!({
        "stage_latency": stage_latency(entry),
        "micro_ops": entry.get(InstrItinData::NumMicroOps),
        "operand_cycles": cycles,
    })
}
