//! The format of `-dump-json`, written one record at a time.

use std::collections::BTreeMap;
use std::io::{self, Write};

use line_index::LineIndex;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

use super::{RECORD_BYTES, by_name};
use crate::bytes;
use crate::hir::Expr;
use crate::program::LoadedProgram;
use crate::replay::{Evaluation, Sources};
use crate::store::{Body, Derivation, Field, Kind, Printer, Site, Store, ValueId};

pub fn json(
    evaluation: &Evaluation,
    loaded: &LoadedProgram,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (store, sources) = (&evaluation.store, &Sources::new(evaluation, loaded));
    let mut instances: BTreeMap<&str, Vec<String>> =
        store.defined_classes().map(|class| (store.class_name(class), Vec::new())).collect();
    let mut lines = RecordLines { store, sources, indices: FxHashMap::default() };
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
        object.insert("!locs".into(), lines.of_record(body).into());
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
        Kind::Int(number) => return number.into(),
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

struct RecordLines<'a> {
    store: &'a Store,
    sources: &'a Sources<'a>,
    indices: FxHashMap<usize, LineIndex>,
}

impl RecordLines<'_> {
    /// The `def`, and then each multiclass reference that no loop stands in between.
    fn of_record(&mut self, body: &Body) -> Vec<String> {
        let store = self.store;
        let references = store.stages(body.derivation).filter_map(|stage| match stage {
            Derivation::Expanded { call, is_direct: true, .. } => {
                Some(store.history.calls[call].site)
            }
            _ => None,
        });
        let mut sites: Vec<Site> = references.collect();
        sites.push(self.keyword_unless_named(store.written_site(body.derivation)));
        sites.into_iter().rev().map(|site| self.line(site)).collect()
    }

    /// A name that does not start with an identifier counts as standing on its `def`.
    fn keyword_unless_named(&self, site: Site) -> Site {
        let item = &self.store.items[site.item].hir;
        let mut first = site.node;
        loop {
            first = match &item[first] {
                Expr::Paste { operands, .. } if !operands.is_empty() => operands[0],
                Expr::Field { base, .. } | Expr::Subscript { base, .. } => *base,
                Expr::Mark | Expr::Name(_) | Expr::Instance(_) => return site,
                _ => break,
            };
        }
        site.sibling(item.keyword_of_def(site.node).unwrap_or(site.node))
    }

    fn line(&mut self, site: Site) -> String {
        let inclusion = self.sources.inclusion(self.store, site);
        let location = self.sources.location(self.store, site);
        let text = self.sources.text(inclusion);
        let index = self.indices.entry(inclusion).or_insert_with(|| LineIndex::new(text));
        let file = location.path.file_name().unwrap_or_default().display();
        format!("{file}:{}", index.line_col(location.range.start()).line + 1)
    }
}
