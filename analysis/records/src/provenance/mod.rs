//! Gives positions to what evaluation and the checks have found, and makes one diagnostic of
//! one slip.

mod assignments;
mod blame;
mod causes;
mod faults;
mod hints;
mod literal;
mod trace;
mod words;

use std::hash::Hash;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use self::blame::{Failure, Judge, Verdict};
pub use self::trace::{Mark, Subject, Trail};
use crate::diagnostics::wording::count;
use crate::diagnostics::{Code, Diagnostic, Finding, Fix, Location, Place, Related};
use crate::grouping::grouped;
use crate::program::LoadedProgram;
use crate::replay::{Evaluation, Sources};
use crate::store::Store;

const MOST_REPEATS_SHOWN: usize = 8;

pub fn locate(
    evaluation: &mut Evaluation,
    findings: &[Finding],
    loaded: &LoadedProgram,
) -> Vec<Diagnostic> {
    let sources = Sources::new(evaluation, loaded);
    let mut diagnostics = faults::locate(evaluation, &sources);
    diagnostics.extend(locate_findings(evaluation, findings, &sources));
    for diagnostic in &mut diagnostics {
        hide_anonymous_names(&mut diagnostic.message);
        diagnostic
            .related
            .iter_mut()
            .for_each(|related| hide_anonymous_names(&mut related.message));
    }
    diagnostics
}

/// The tokens that wrote a part of a record.
pub fn trace(store: &mut Store, place: &Place) -> Option<Trail> {
    let lineage = store.body(place.record)?.lineage;
    let field = place.field.as_ref().and_then(|field| store.symbols.find(field));
    let subject = Subject { lineage, record: Some(place.record) };
    let mut trail = field.and_then(|field| trace::trace_field(store, subject, field, &place.path));
    if let (Some(Trail { marks, .. }), Some(word)) = (&mut trail, &place.word)
        && let Some((mark, _)) = marks.last_mut()
        && let Some(found) = words::mentions(store, mark.site, word).into_iter().next()
    {
        *mark = found;
    }
    trail.or_else(|| {
        Some(Trail {
            marks: vec![(store.written_site(lineage).into(), 0)],
            calls: store.calls_from(lineage, None),
        })
    })
}

pub fn location(store: &Store, sources: &Sources<'_>, mark: &Mark) -> Location {
    let mut location = sources.location(store, mark.site);
    let literal = &sources.text(sources.inclusion(store, mark.site))[location.range];
    if let Some(range) = mark.bytes.clone().and_then(|bytes| literal::spelling(literal, bytes)) {
        location.range = range + location.range.start();
    }
    location
}

fn locate_findings(
    evaluation: &mut Evaluation,
    findings: &[Finding],
    sources: &Sources<'_>,
) -> Vec<Diagnostic> {
    let (findings, failures): (Vec<&Finding>, Vec<Failure>) = findings
        .iter()
        .filter_map(|finding| Some((finding, failure_at(&mut evaluation.store, &finding.place)?)))
        .unzip();
    let mut diagnostics = Vec::new();
    for verdict in verdicts(evaluation, sources, &failures, |index| findings[index].code) {
        let finding = findings[verdict.failures[0]];
        let records: FxHashSet<_> =
            verdict.failures.iter().map(|&index| findings[index].place.record).collect();
        let mut diagnostic = diagnostic(
            &evaluation.store,
            sources,
            &failures,
            &verdict,
            finding.code,
            &finding.message,
            records.len(),
        );
        let notes = finding.notes.iter().filter_map(|(place, message)| {
            let (mark, _) = trace(&mut evaluation.store, place)?.marks.pop()?;
            Some(Related {
                location: location(&evaluation.store, sources, &mark),
                message: message.clone(),
            })
        });
        diagnostic.related.splice(..0, notes);
        diagnostic.fixes =
            Fix::common(verdict.failures.iter().map(|&index| &findings[index].fixes[..])).into();
        let causes = verdict.failures.iter().flat_map(|&index| &findings[index].causes);
        diagnostics.push((diagnostic, causes.collect()));
    }
    causes::gather(&mut evaluation.store, sources, diagnostics)
}

fn failure_at(store: &mut Store, place: &Place) -> Option<Failure> {
    let (trail, body) = (trace(store, place)?, store.body(place.record)?);
    Some(Failure {
        suspects: blame::suspects(store, trail, Some(body.lineage)),
        statement: body.item,
        blames_values: false,
    })
}

fn verdicts(
    evaluation: &Evaluation,
    sources: &Sources<'_>,
    failures: &[Failure],
    code: impl Fn(usize) -> Code,
) -> Vec<Verdict> {
    let judge = Judge::new(evaluation, sources, failures);
    let alike =
        groups(0..failures.len(), |&index| (code(index), &failures[index].suspects[0].mark));
    alike.into_iter().flat_map(|group| judge.verdicts(group, 0)).collect()
}

/// Links the templates inside the blamed token, and the first failing use outside it.
fn diagnostic(
    store: &Store,
    sources: &Sources<'_>,
    failures: &[Failure],
    verdict: &Verdict,
    code: Code,
    message: &str,
    records: usize,
) -> Diagnostic {
    let suspects = &failures[verdict.failures[0]].suspects;
    let at = |index: usize| location(store, sources, &suspects[index].mark);
    // A header that merely hands the author's value on explains nothing.
    let is_telling = |&index: &usize| {
        !suspects[verdict.suspect].writes() || sources.is_authors(store, suspects[index].mark.site)
    };
    let inside = (0..verdict.suspect)
        .rev()
        .filter(is_telling)
        .map(|index| (index, if index == 0 { "it fails here" } else { "it is passed on here" }));
    let outside =
        (verdict.suspect + 1 < suspects.len()).then_some((suspects.len() - 1, "for this use"));
    let related = inside
        .chain(outside)
        .map(|(index, message)| Related { location: at(index), message: message.to_owned() });
    let message = match records {
        0 | 1 => message.to_owned(),
        _ => format!("{message} (and in {})", count(records - 1, "more record")),
    };
    Diagnostic { related: related.collect(), ..Diagnostic::new(code, at(verdict.suspect), message) }
}

/// One diagnostic for many with a common cause. It stands on that cause, or else on the first.
fn gathered(mut group: Vec<Diagnostic>, cause: Option<Location>) -> Diagnostic {
    let mut first = group.remove(0);
    if !group.is_empty() {
        first.message = format!("{} (and in {})", first.message, count(group.len(), "more place"));
    }
    let moved = cause.map(|cause| std::mem::replace(&mut first.location, cause));
    first.related.retain(|related| related.location != first.location);
    let repeats = moved.into_iter().chain(group.into_iter().map(|diagnostic| diagnostic.location));
    let repeats = repeats
        .take(MOST_REPEATS_SHOWN)
        .map(|location| Related { location, message: "the same here".to_owned() });
    first.related.extend(repeats);
    first
}

/// The numbers mean nothing to the author, and they can be part of any name or string.
fn hide_anonymous_names(message: &mut String) {
    static NUMBERED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("anonymous_[0-9]+").expect("a valid pattern"));
    if message.contains("anonymous_") {
        *message = NUMBERED.replace_all(message, "…").into_owned();
    }
}

fn groups<T, K: Clone + Hash + Eq>(
    items: impl Iterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    grouped(items, key).into_iter().map(|(_, group)| group).collect()
}
