//! The format of `-dump-json`, written one record at a time.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::{RECORD_BYTES, RecordLines, by_name};
use crate::bytes;
use crate::program::LoadedProgram;
use crate::replay::Evaluation;
use crate::store::{Field, Kind, Printer, Store, ValueId};

pub fn json(
    evaluation: &Evaluation,
    loaded: &LoadedProgram,
    out: &mut dyn Write,
) -> io::Result<()> {
    let store = &evaluation.store;
    let mut instances: BTreeMap<&str, Vec<String>> =
        store.defined_classes().map(|class| (store.class_name(class), Vec::new())).collect();
    let mut lines = RecordLines::new(evaluation, loaded);
    write!(out, "{{\"!tablegen_json_version\":1")?;
    for (record, body) in by_name(evaluation) {
        let name = store.record_name(record);
        let mut classes = Vec::new();
        store.superclasses(body.parents, &mut classes);
        let classes: Vec<&str> = classes.into_iter().map(|class| store.class_name(class)).collect();
        classes.iter().for_each(|class| instances.entry(class).or_default().push(name.to_string()));

        let entry = |(field, id): (Field, _)| (store.symbols[field.name].into(), value(store, id));
        let mut object: Map<String, Value> = store.fields_of(body).map(entry).collect();
        let marked = store.layouts.fields(body.layout).iter().filter(|field| field.may_stay_open);
        object.insert("!fields".into(), marked.map(|field| &store.symbols[field.name]).collect());
        object.insert("!superclasses".into(), classes.into());
        object.insert("!name".into(), name.as_ref().into());
        object.insert("!anonymous".into(), body.is_anonymous.into());
        object.insert("!locs".into(), lines.of_record(record).into());
        write!(out, ",{}:{}", Value::from(name), Value::from(object))?;
    }
    writeln!(out, ",\"!instanceof\":{}}}", json!(instances))
}

fn value(store: &Store, id: ValueId) -> Value {
    let (values, parts) = (&store.values, store.values.parts(id));
    let name = |id: ValueId| id.symbol().map(|name| &store.symbols[name]);
    let mut object = match values.kind(id) {
        Kind::Unset | Kind::Poison => return Value::Null,
        Kind::Bit(set) => return u8::from(set).into(),
        Kind::Int => return values.number(id).into(),
        Kind::Text(text) => {
            return String::from_utf8_lossy(&bytes::of(&store.symbols[text])).into();
        }
        Kind::Bits | Kind::List => return parts.iter().map(|&part| value(store, part)).collect(),
        Kind::Record(record) => json!({ "kind": "def", "def": store.record_name(record) }),
        Kind::Variable(variable) => json!({ "kind": "var", "var": &store.symbols[variable] }),
        Kind::BitOf(index) if let Kind::Variable(variable) = values.kind(parts[0]) => {
            json!({ "kind": "varbit", "var": &store.symbols[variable], "index": index })
        }
        Kind::Dag => {
            let pair =
                |pair: &[ValueId]| Value::Array(vec![value(store, pair[0]), name(pair[1]).into()]);
            let mut dag = json!({ "kind": "dag" });
            dag["operator"] = value(store, parts[0]);
            dag["args"] = parts[2..].chunks(2).map(pair).collect();
            if let Some(name) = name(parts[1]) {
                dag["name"] = name.into();
            }
            dag
        }
        _ => json!({ "kind": "complex" }),
    };
    let mut printer = Printer::new(store, RECORD_BYTES);
    printer.value(id);
    object["printable"] = printer.text.into();
    object
}
