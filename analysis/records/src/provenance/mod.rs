//! Gives positions to evaluation errors and findings, with one diagnostic for one mistake.

mod assignments;
mod blame;
mod causes;
mod errors;
mod hints;
mod literal;
mod mentions;
mod trace;
mod unclosed;

use std::hash::Hash;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use self::blame::{Problem, blame, candidates};
use self::trace::TracedRecord;
pub use self::trace::{Mark, Trace};
pub use self::unclosed::blame_unclosed;
use crate::diagnostics::wording::count;
use crate::diagnostics::{Diagnostic, Finding, Fix, Location, Place, Proviso, Related};
use crate::eval::{DatedError, Scratch};
use crate::grouping::grouped;
use crate::program::LoadedProgram;
use crate::replay::{Evaluation, Sources};
use crate::store::Store;

const MAX_REPEATS_SHOWN: usize = 8;

pub fn locate(
    evaluation: &Evaluation,
    findings: &[Finding],
    loaded: &LoadedProgram,
) -> Vec<Diagnostic> {
    let sources = Sources::new(evaluation, loaded);
    let mut diagnostics = Scratch::with(&evaluation.store, |scratch| {
        let mut diagnostics = errors::locate(evaluation, scratch, &sources);
        diagnostics.extend(locate_findings(evaluation, scratch, findings, &sources));
        diagnostics
    });
    for diagnostic in &mut diagnostics {
        hide_anonymous_names(&mut diagnostic.message);
        diagnostic.related.iter_mut().for_each(|note| hide_anonymous_names(&mut note.message));
    }
    diagnostics
}

/// The errors of some releases only, each with the major versions that accept it.
pub fn locate_dated(
    evaluation: &Evaluation,
    loaded: &LoadedProgram,
) -> Vec<(Diagnostic, RangeInclusive<u8>)> {
    let sources = Sources::new(evaluation, loaded);
    let locate = |DatedError { code, site, message, releases }| {
        (Diagnostic::new(code, sources.location(&evaluation.store, site), message), releases)
    };
    evaluation.dated_errors().iter().cloned().map(locate).collect()
}

/// The tokens that wrote a part of a record.
pub fn trace(scratch: &mut Scratch<'_>, place: &Place) -> Option<Trace> {
    let store = scratch.finished();
    let derivation = store.body(place.record)?.derivation;
    let field = place.field.as_ref().and_then(|field| store.symbols.find(field));
    let traced = TracedRecord { derivation, record: Some(place.record) };
    let mut trace = field.and_then(|field| trace::trace_field(scratch, traced, field, &place.path));
    if let (Some(Trace { marks, .. }), Some(word)) = (&mut trace, &place.word)
        && let Some((mark, _)) = marks.last_mut()
        && let Some(found) = mentions::mentions(store, mark.site, word).into_iter().next()
    {
        *mark = found;
    }
    trace.or_else(|| {
        Some(Trace::at(store.written_site(derivation), store.calls_from(derivation, None)))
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
    evaluation: &Evaluation,
    scratch: &mut Scratch<'_>,
    findings: &[Finding],
    sources: &Sources<'_>,
) -> Vec<Diagnostic> {
    let counts = |finding: &&Finding| {
        let holds = |&it| holds(scratch, sources, &finding.place, it) == Some(true);
        finding.provisos.iter().all(holds)
    };
    let findings = findings.iter().filter(counts);
    let (on_classes, findings): (Vec<_>, Vec<_>) = findings.partition(|it| it.class.is_some());
    let (findings, problems): (Vec<&Finding>, Vec<_>) =
        findings.into_iter().filter_map(|it| Some((it, problem_of(scratch, it)?))).unzip();
    let blamed = blame(evaluation, sources, &problems);
    let (store, mut diagnostics) = (&evaluation.store, Vec::new());
    for (mut diagnostic, group) in blamed {
        let first = findings[group[0]];
        let findings = || group.iter().map(|&index| findings[index]);
        let records: FxHashSet<_> = findings().map(|finding| finding.place.record).collect();
        add_count(&mut diagnostic, records.len() - 1, "more record");
        let notes = first.notes.iter().filter_map(|(place, message)| {
            let (mark, _) = trace(scratch, place)?.marks.pop()?;
            Some(related(location(store, sources, &mark), message))
        });
        diagnostic.related.splice(..0, notes);
        diagnostic.fixes = Fix::common(findings().map(|finding| &finding.fixes[..])).into();
        diagnostics.push((diagnostic, findings().flat_map(|finding| &finding.causes).collect()));
    }
    let mut diagnostics = causes::merge_by_cause(scratch, sources, diagnostics);
    diagnostics.extend(on_classes.into_iter().filter_map(|it| on_class(store, sources, it)));
    diagnostics
}

fn holds(
    scratch: &mut Scratch<'_>,
    sources: &Sources<'_>,
    place: &Place,
    proviso: Proviso,
) -> Option<bool> {
    let store = scratch.finished();
    let file = |record| {
        Some(sources.inclusion(store, store.outermost_site(store.body(record)?.derivation)))
    };
    Some(match proviso {
        Proviso::InRootFile(record) => {
            sources.inclusion(store, store.written_site(store.body(record)?.derivation)) == 0
        }
        Proviso::InOneFile(left, right) => file(left)? == file(right)?,
        Proviso::FromTwoStatements(left, right) => {
            store.body(left)?.item != store.body(right)?.item
        }
        Proviso::WrittenInPlace => {
            let (mark, _) = trace(scratch, place)?.marks.pop()?;
            mark.site.item == store.body(place.record)?.item
        }
    })
}

fn on_class(store: &Store, sources: &Sources<'_>, finding: &Finding) -> Option<Diagnostic> {
    let class = store.class(store.find_class(finding.class.as_ref()?)?)?;
    let location = sources.location(store, class.signature.site);
    Some(Diagnostic::new(finding.code, location, finding.message.clone()))
}

fn problem_of<'a>(scratch: &mut Scratch<'_>, finding: &'a Finding) -> Option<Problem<'a>> {
    let store = scratch.finished();
    let Finding { code, place, message, .. } = finding;
    let (trace, body) = (trace(scratch, place)?, store.body(place.record)?);
    let candidates = candidates(store, trace, Some(body.derivation));
    Some(Problem { code: *code, message, candidates, statement: body.item, blames_values: false })
}

/// One diagnostic for many with a common cause. It is placed on that cause, or else on the first.
fn merge_repeats(mut group: Vec<Diagnostic>, cause: Option<Location>) -> Diagnostic {
    let mut first = group.remove(0);
    add_count(&mut first, group.len(), "more place");
    let moved = cause.map(|cause| std::mem::replace(&mut first.location, cause));
    first.related.retain(|related| related.location != first.location);
    let repeats = moved.into_iter().chain(group.into_iter().map(|diagnostic| diagnostic.location));
    first.related.extend(repeats.take(MAX_REPEATS_SHOWN).map(|it| related(it, "the same here")));
    first
}

fn add_count(diagnostic: &mut Diagnostic, others: usize, noun: &str) {
    if others > 0 {
        diagnostic.message += &format!(" (and in {})", count(others, noun));
    }
}

fn related(location: Location, message: &str) -> Related {
    Related { location, message: message.to_owned() }
}

/// The numbers mean nothing to the user, and they can be part of any name or string.
pub fn hide_anonymous_names(message: &mut String) {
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
