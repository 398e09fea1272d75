//! A `defm`, or a `def` in a template: its arguments, and the records that it makes.

use records::Record;
use records::store::{RecordId, Site, Store};
use records::wording::count;
use rustc_hash::FxHashSet;

use super::page::{Page, code_list, paragraphs};
use super::{Request, record};
use crate::features::markdown::{code_block, code_span};
use crate::features::origins;
use crate::features::origins::Making;
use crate::features::subject::records_made_at;

const MAX_NAMES: usize = 40;
const MAX_MULTICLASSES: usize = 4;
const MAX_ARGUMENTS: usize = 24;

pub(super) fn text(request: &Request<'_>, name: Site) -> Option<String> {
    let (made, examples) = request.with_page(|page| {
        let made: Vec<_> = records_made_at(&page.view, name).into_iter().map(Record::id).collect();
        let examples = examples(page.view.store, name, &made);
        (made, examples)
    });
    if let ([only], []) = (&made[..], &examples[..]) {
        return record::text(request, *only);
    }
    let making = |id| Some((id, Making::of(&mut request.cursor.evaluation.write().store, id)?));
    let makings: Vec<_> = examples.into_iter().filter_map(making).collect();
    let mut parts = request.with_page(|page| {
        let mut parts = vec![page.declaration(name)?, records_text(page, &made)];
        parts.extend(makings.iter().filter_map(|(id, it)| arguments_text(page, name, *id, it)));
        Some(parts)
    })?;
    if let [only] = made[..] {
        parts.extend(record::text(request, only).map(|text| format!("---\n\n{text}")));
    }
    Some(paragraphs(parts))
}

/// The first record from each of a `defm`'s multiclasses.
fn examples(store: &Store, name: Site, made: &[RecordId]) -> Vec<RecordId> {
    let mut seen = FxHashSet::default();
    let is_first = |&record: &RecordId| {
        let calls = store.body(record).map(|body| store.calls_from(body.lineage, None));
        let own =
            calls.into_iter().flatten().find(|&it| origins::defm_name(store, it) == Some(name));
        own.is_some_and(|call| seen.insert(store.history.calls[call].site))
    };
    made.iter().copied().filter(is_first).take(MAX_MULTICLASSES).collect()
}

fn records_text(page: &Page<'_>, made: &[RecordId]) -> String {
    let records = made.iter().map(|&id| page.view.evaluation.records().record(id));
    let named: Vec<_> = records.filter(|record| !record.is_anonymous()).collect();
    let (names, number) = (code_list(&named, MAX_NAMES), count(made.len(), "record"));
    match (named.len(), made.len() - named.len()) {
        (0, 0) => "It makes no record.".to_owned(),
        (0, _) => format!("It makes {number} without a name."),
        (_, 0) => format!("It makes {number}: {names}."),
        (_, nameless) => format!("It makes {number}: {names}, besides {nameless} without a name."),
    }
}

fn arguments_text(
    page: &Page<'_>,
    name: Site,
    record: RecordId,
    making: &Making,
) -> Option<String> {
    let store = page.view.store;
    let is_own = |step: &origins::Step| origins::defm_name(store, step.call) == Some(name);
    let index = making.steps.iter().position(is_own)?;
    let step = Some(&making.steps[index]).filter(|step| !step.bindings.is_empty())?;
    let lines = step.bindings.iter().take(MAX_ARGUMENTS).map(|binding| {
        let comment = if binding.is_default { " // by default" } else { "" };
        format!("{}{comment}\n", origins::binding_text(store, binding))
    });
    let rest = if step.bindings.len() > MAX_ARGUMENTS { "// …" } else { "" };
    // Inside a template, each use has arguments of its own.
    let example = (index > 0).then(|| format!(", for {}", code_span(&store.record_label(record))));
    Some(format!(
        "{} gets{}:\n\n{}",
        code_span(step.callee_name(store)),
        example.unwrap_or_default(),
        code_block(&(lines.collect::<String>() + rest))
    ))
}
