//! Turns evaluation errors into diagnostics.

use super::blame::{Problem, blame, candidates};
use super::hints::{Hint, hint};
use super::{Trace, add_count, groups, merge_repeats, related, trace};
use crate::diagnostics::{Diagnostic, MAX_ERRORS};
use crate::eval::{Cause, EvalError, Scratch};
use crate::replay::{Evaluation, Sources};
use crate::store::{Focus, ItemKey};

/// Each costs a search through all names.
const MAX_HINTS: usize = 20;

pub(super) fn locate(
    evaluation: &Evaluation,
    scratch: &mut Scratch<'_>,
    sources: &Sources<'_>,
) -> Vec<Diagnostic> {
    let errors = evaluation.errors();
    let problems: Vec<_> = errors.iter().map(|(item, it)| problem_of(scratch, *item, it)).collect();
    let at = |site| sources.location(&evaluation.store, site);
    let located =
        blame(evaluation, sources, &problems).into_iter().map(|(mut diagnostic, group)| {
            let (_, error) = &errors[group[0]];
            add_count(&mut diagnostic, group.len() - 1, "more record");
            let note = error.note.iter().map(|(site, message)| related(at(*site), message));
            diagnostic.related.splice(..0, note);
            (error, diagnostic)
        });
    let by_cause = groups(located, |(error, diagnostic)| (diagnostic.code, error.cause));
    let mut diagnostics = Vec::new();
    for (index, mut group) in by_cause.into_iter().enumerate() {
        let (error, first) = &mut group[0];
        let cause = error.cause;
        if let Some(Cause::Undefined(namespace, name)) = cause
            && index < MAX_HINTS
            && let Some(Hint { remark, site, fixes }) = hint(evaluation, error, namespace, name)
            && site.is_none_or(|it| !sources.is_removed(&evaluation.store, it))
        {
            first.message = format!("{}; {remark}", first.message);
            first.fixes = fixes.into();
            first.related.extend(site.map(|site| related(at(site), "defined here")));
        }
        let group: Vec<Diagnostic> = group.into_iter().map(|(_, diagnostic)| diagnostic).collect();
        match cause {
            Some(Cause::Undefined(..)) => diagnostics.push(merge_repeats(group, None)),
            Some(Cause::Field(_)) if group.len() > MAX_ERRORS => {
                diagnostics.push(merge_repeats(group, None))
            }
            Some(Cause::Parameter(site)) if group.len() > MAX_ERRORS => {
                let declaration = sources.is_user_code(&evaluation.store, site).then(|| at(site));
                diagnostics.push(merge_repeats(group, declaration));
            }
            _ => diagnostics.extend(group),
        }
    }
    diagnostics
}

fn problem_of<'a>(
    scratch: &mut Scratch<'_>,
    statement: ItemKey,
    error: &'a EvalError,
) -> Problem<'a> {
    let store = scratch.finished();
    let &EvalError { code, ref message, site, written, focus, call, .. } = error;
    let derivation = focus.map(|focus| focus.derivation);
    let in_field = match (focus, written) {
        (Some(Focus { derivation, field: Some(it) }), None) => {
            trace::trace_error(scratch, derivation, it)
        }
        _ => None,
    };
    let trace = in_field.unwrap_or_else(|| match derivation {
        Some(derivation) => {
            let calls = store.calls_from(derivation, written.map(|site| site.item));
            Trace::at(written.unwrap_or(store.written_site(derivation)), calls)
        }
        None => {
            let calls = call.into_iter().flat_map(|call| store.call_chain(call));
            Trace::at(written.unwrap_or(site), calls.collect())
        }
    });
    let candidates = candidates(store, trace, derivation);
    Problem { code: code.into(), message, candidates, statement, blames_values: true }
}
