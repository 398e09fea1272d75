//! A `defm`, or a `def` in a template: its arguments, and the records that it makes.

use backends::td;
use records::Record;
use records::provenance::hide_anonymous_names;
use records::store::{RecordId, Site, Store};
use records::wording::count;
use rustc_hash::FxHashSet;

use super::renderer::{Renderer, code_list, paragraphs};
use super::{HoverContext, record};
use crate::render::{binding_text, code_block, code_span, fields};
use crate::semantics::{InstantiationTrace, origins, records_defined_at};

const MAX_NAMES: usize = 40;
const MAX_MULTICLASSES: usize = 4;
const MAX_ARGUMENTS: usize = 24;
const MAX_PATTERN_LENGTH: usize = 400;

pub(super) fn text(cx: &HoverContext<'_>, name: Site) -> Option<String> {
    let (defined, examples) = cx.cursor.read(|view| {
        let defined: Vec<_> = records_defined_at(view, name).into_iter().map(Record::id).collect();
        let examples = examples(view.store, name, &defined);
        (defined, examples)
    });
    if let ([only], []) = (&defined[..], &examples[..]) {
        return record::text(cx, *only);
    }
    let trace = |id| Some((id, cx.cursor.trace(|scratch| InstantiationTrace::of(scratch, id))?));
    let traces: Vec<_> = examples.into_iter().filter_map(trace).collect();
    let mut parts = cx.render(|renderer| {
        let mut parts = vec![renderer.declaration(name)?, records_text(renderer, &defined)];
        parts.extend(nameless_example(renderer, &defined).filter(|_| defined.len() > 1));
        parts.extend(traces.iter().filter_map(|(id, it)| arguments_text(renderer, name, *id, it)));
        Some(parts)
    })?;
    if let [only] = defined[..] {
        parts.extend(record::text(cx, only).map(|text| format!("---\n\n{text}")));
    }
    Some(paragraphs(parts))
}

/// The first record from each of a `defm`'s multiclasses.
fn examples(store: &Store, name: Site, defined: &[RecordId]) -> Vec<RecordId> {
    let mut seen = FxHashSet::default();
    let is_first = |&record: &RecordId| {
        let calls = store.body(record).map(|body| store.calls_from(body.derivation, None));
        let own =
            calls.into_iter().flatten().find(|&it| origins::defm_name(store, it) == Some(name));
        own.is_some_and(|call| seen.insert(store.history.calls[call].site))
    };
    defined.iter().copied().filter(is_first).take(MAX_MULTICLASSES).collect()
}

fn records_text(renderer: &Renderer<'_>, defined: &[RecordId]) -> String {
    let records = defined.iter().map(|&id| renderer.view.records().record(id));
    let named: Vec<_> = records.filter(|record| !record.given_name().is_empty()).collect();
    let (names, number) = (code_list(&named, MAX_NAMES), count(defined.len(), "record"));
    match (named.len(), defined.len() - named.len()) {
        (0, 0) => "It makes no record.".to_owned(),
        (0, _) => format!("It makes {number} without a name."),
        (_, 0) => format!("It makes {number}: {names}."),
        (_, nameless) => format!("It makes {number}: {names}, besides {nameless} without a name."),
    }
}

fn nameless_example(renderer: &Renderer<'_>, defined: &[RecordId]) -> Option<String> {
    let (view, store) = (renderer.view, renderer.view.store);
    let mut records = defined.iter().map(|&id| view.records().record(id));
    let record = records.find(|record| record.given_name().is_empty())?;
    let mut code = match record.is_a(td::Pattern) {
        true => {
            let [source, result] =
                [td::Pattern::PatternToMatch.name(), td::Pattern::ResultInstrs.name()]
                    .map(|field| fields::value_of_length(store, record, field, MAX_PATTERN_LENGTH));
            format!("def : Pattern<\n  {source},\n  {result}>;")
        }
        false => fields::listing(store, record),
    };
    hide_anonymous_names(&mut code);
    let link = renderer.link(store.written_site(view.derivation(record.id())?));
    Some(format!("The first without a name, from {link}:\n\n{}", code_block(&code)))
}

fn arguments_text(
    renderer: &Renderer<'_>,
    name: Site,
    record: RecordId,
    trace: &InstantiationTrace,
) -> Option<String> {
    let store = renderer.view.store;
    let is_own = |step: &origins::Instantiation| origins::defm_name(store, step.call) == Some(name);
    let index = trace.steps.iter().position(is_own)?;
    let step = Some(&trace.steps[index]).filter(|step| !step.bindings.is_empty())?;
    let lines = step.bindings.iter().take(MAX_ARGUMENTS).map(|binding| {
        let comment = if binding.0.is_default { " // by default" } else { "" };
        format!("{}{comment}\n", binding_text(store, binding))
    });
    let rest = if step.bindings.len() > MAX_ARGUMENTS { "// …" } else { "" };
    // Inside a template, each use has arguments of its own.
    let example = (index > 0).then(|| format!(", for {}", code_span(&store.record_label(record))));
    let arguments = code_block(&(lines.collect::<String>() + rest));
    let callee = code_span(step.callee_name(store));
    Some(format!("{callee} gets{}:\n\n{arguments}", example.unwrap_or_default()))
}
