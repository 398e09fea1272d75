//! Values and records as people know them, with no anonymous number.

use backends::{ods, td};
use records::store::{Derivation, Kind, Store, ValueId};
use records::{Dag, Record, RecordId, Value};

use super::side::Side;
use crate::semantics::digests::{is_nameless, without_numbers};
use crate::value_text;

const MAX_LABEL_LENGTH: usize = 70;
const MAX_FORM_LENGTH: usize = 150;
/// Of nameless records in each other. Each link of a chain would otherwise spell all the rest.
const MAX_DEPTH: usize = 12;

/// One line of about `length` bytes at most. A `Class<…>` has its arguments.
pub(super) fn value(store: &Store, value: ValueId, length: usize) -> String {
    Speller::spell(store, length, |it| it.value(value))
}

/// A list's element, or a dag's argument with its name.
pub(super) fn element(store: &Store, element: &[ValueId], length: usize) -> String {
    Speller::spell(store, length, |it| it.element(element))
}

/// The name, or else what tells the record apart, as in `(extloadi8 …) → LDUBrr`.
pub(super) fn label(side: &Side<'_>, id: RecordId) -> String {
    let record = side.record(id);
    if !is_nameless(side.store, id) {
        return record.label();
    }
    let Some((source, result)) = pattern(record) else {
        return Speller::spell(side.store, MAX_LABEL_LENGTH, |it| it.record(id, 2));
    };
    let [source, result] = [source, result].map(|dag| outline(dag, 2));
    let plain = result
        .strip_prefix('(')
        .and_then(|it| it.strip_suffix(" …)"))
        .filter(|it| !it.contains(' '));
    format!("{source} → {}", plain.unwrap_or(&result))
}

/// More of a nameless record than its label.
pub(super) fn form(side: &Side<'_>, id: RecordId) -> String {
    let record = side.record(id);
    let Some((source, result)) = pattern(record) else {
        return Speller::spell(side.store, MAX_FORM_LENGTH, |it| it.record(id, 4));
    };
    let [source, result] = [source, result].map(|dag| value(side.store, dag.id(), MAX_FORM_LENGTH));
    let predicates = Vec::from_iter(record.records(td::Pattern::Predicates).map(Record::label));
    let condition = if predicates.is_empty() { "" } else { " if " };
    without_numbers(&format!("{source} → {result}{condition}{}", predicates.join(", ")))
}

/// What to count a record as.
pub(super) fn noun(side: &Side<'_>, id: RecordId) -> String {
    let nouns = [
        (td::Instruction, "instruction"),
        (td::Pattern, "pattern"),
        (td::Intrinsic, "intrinsic"),
        (td::SDNode, "node"),
        (td::PatFrags, "fragment"),
        (td::Register, "register"),
        (td::RegisterClass, "register class"),
        (td::SubtargetFeature, "feature"),
        (td::Processor, "processor"),
        (ods::Op, "op"),
    ];
    match nouns.into_iter().find(|&(class, _)| side.record(id).is_a(class)) {
        Some((_, noun)) => noun.to_owned(),
        None => format!("{} record", side.base_class(id)).trim_start().to_owned(),
    }
}

/// The source and the first result, of LLVM's selection patterns and MLIR's rewrite patterns.
fn pattern(record: Record<'_>) -> Option<(Dag<'_>, Dag<'_>)> {
    let source = record
        .get(td::Pattern::PatternToMatch)
        .or_else(|| record.get(ods::Pattern::sourcePattern))?;
    let results = record
        .get(td::Pattern::ResultInstrs)
        .or_else(|| record.get(ods::Pattern::resultPatterns))?;
    Some((source, results.get(0)?.as_dag()?))
}

/// The operators of the first levels, without casts.
fn outline(dag: Dag<'_>, levels: usize) -> String {
    let mut inner = dag.arguments().filter_map(|it| it.value.as_dag()).filter_map(without_casts);
    let operator = match without_casts(dag) {
        Some(bare) if bare.id() != dag.id() => return outline(bare, levels),
        Some(_) => without_numbers(&dag.operator().to_string()),
        None => return without_numbers(&Value::Dag(dag).to_string()),
    };
    match inner.next().filter(|_| levels > 1) {
        Some(first) if dag.len() == 1 => format!("({operator} {})", outline(first, levels - 1)),
        Some(first) => format!("({operator} {} …)", outline(first, levels - 1)),
        None if dag.is_empty() => format!("({operator})"),
        None => format!("({operator} …)"),
    }
}

/// `None` for the cast of a leaf.
fn without_casts(mut dag: Dag<'_>) -> Option<Dag<'_>> {
    while dag.operator().as_record().is_some_and(|it| it.is_a(td::ValueType)) {
        dag = dag.argument(0)?.value.as_dag()?;
    }
    Some(dag)
}

struct Speller<'a> {
    store: &'a Store,
    text: String,
    length: usize,
    depth: usize,
}

impl Speller<'_> {
    fn spell(store: &Store, length: usize, write: impl FnOnce(&mut Speller<'_>)) -> String {
        let mut speller = Speller { store, text: String::new(), length, depth: 0 };
        write(&mut speller);
        let text = without_numbers(&speller.text);
        let end = text.floor_char_boundary(length);
        if end < text.len() { format!("{}…", &text[..end]) } else { text }
    }

    fn value(&mut self, value: ValueId) {
        let (store, parts) = (self.store, self.store.values.parts(value));
        match store.values.kind(value) {
            Kind::List => self.sequence("[", parts.chunks(1), "]"),
            Kind::Dag => {
                self.text.push('(');
                self.element(&parts[..2]);
                self.sequence(if parts.len() > 2 { " " } else { "" }, parts[2..].chunks(2), ")");
            }
            Kind::Record(record) if is_nameless(store, record) => {
                self.depth += 1;
                self.record(record, 0);
                self.depth -= 1;
            }
            Kind::Text(text) => self.text += &format!("{:?}", &store.symbols[text]),
            Kind::Bits if parts.len() <= 64 => self.text += &value_text::excerpt(store, value),
            _ => self.text += &store.excerpt_of_length(value, self.length),
        }
    }

    /// An instance has its arguments, and a `def` the first few values that tell something.
    fn record(&mut self, record: RecordId, most: usize) {
        let store = self.store;
        let Some(body) = store.body(record) else { return };
        let class = store.parents[body.parents].classes.first();
        self.text += class.map_or("def", |&class| store.class_name(class));
        if let Derivation::Instance { call, .. } = store.history.derivations[body.derivation]
            && self.depth <= MAX_DEPTH
        {
            let given = store.history.calls[call].bindings.iter().filter(|it| !it.is_default);
            return self.sequence("<", given.map(|it| std::slice::from_ref(&it.value)), ">");
        }
        let tells = |it: &&[ValueId]| match store.values.kind(it[0]) {
            Kind::Text(text) => !store.symbols[text].is_empty(),
            Kind::List => !store.values.parts(it[0]).is_empty(),
            kind => matches!(kind, Kind::Dag | Kind::Record(_)),
        };
        let values = Vec::from_iter(body.values.chunks(1).filter(tells).take(most));
        let end = if values.is_empty() { "…>" } else { ">" };
        self.sequence("<", values.into_iter(), end);
    }

    fn element(&mut self, element: &[ValueId]) {
        let name = element.get(1).and_then(|name| name.symbol());
        if name.is_none() || element[0] != ValueId::UNSET {
            self.value(element[0]);
            self.text.extend(name.map(|_| ':'));
        }
        self.text.extend(name.into_iter().flat_map(|name| ["$", &self.store.symbols[name]]));
    }

    fn sequence<'v>(
        &mut self,
        open: &str,
        elements: impl Iterator<Item = &'v [ValueId]>,
        close: &str,
    ) {
        self.text += open;
        for (index, element) in elements.enumerate() {
            if self.text.len() > self.length {
                break;
            }
            self.text += if index > 0 { ", " } else { "" };
            self.element(element);
        }
        self.text += close;
    }
}
