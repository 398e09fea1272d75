//! Diagnostics for what went wrong in evaluation.

use super::blame::Failure;
use super::hints::Hint;
use super::{Trail, blame, diagnostic, gathered, groups, hints, trace, verdicts};
use crate::diagnostics::{Diagnostic, MOST_ERRORS, Related};
use crate::eval::{Cause, EvalError};
use crate::replay::{Evaluation, Sources};
use crate::store::{Focus, ItemKey, Store};

/// Each costs a search through all names.
const MOST_HINTS: usize = 20;

pub(super) fn locate(evaluation: &mut Evaluation, sources: &Sources<'_>) -> Vec<Diagnostic> {
    let faults = evaluation.faults().to_vec();
    let failures: Vec<_> = faults
        .iter()
        .map(|(item, fault)| failure_of(&mut evaluation.store, *item, fault))
        .collect();
    let store = &evaluation.store;
    let located = verdicts(evaluation, sources, &failures, |index| faults[index].1.code.into())
        .into_iter()
        .map(|verdict| {
            let (_, fault) = &faults[verdict.failures[0]];
            let mut diagnostic = diagnostic(
                store,
                sources,
                &failures,
                &verdict,
                fault.code.into(),
                &fault.message,
                verdict.failures.len(),
            );
            let note = fault.note.iter().map(|(site, message)| Related {
                location: sources.location(store, *site),
                message: message.clone(),
            });
            diagnostic.related.splice(..0, note);
            (fault, diagnostic)
        });
    let mut diagnostics = Vec::new();
    for (index, mut group) in groups(located, |(fault, diagnostic)| (diagnostic.code, fault.cause))
        .into_iter()
        .enumerate()
    {
        let (fault, first) = &mut group[0];
        let cause = fault.cause;
        if let Some(Cause::Undefined(namespace, name)) = cause
            && index < MOST_HINTS
            && let Some(Hint { remark, site, fixes }) =
                hints::hint(evaluation, fault, namespace, name)
        {
            first.message = format!("{}; {remark}", first.message);
            first.fixes = fixes.into();
            first.related.extend(site.map(|site| Related {
                location: sources.location(store, site),
                message: "defined here".to_owned(),
            }));
        }
        let group: Vec<Diagnostic> = group.into_iter().map(|(_, diagnostic)| diagnostic).collect();
        match cause {
            Some(Cause::Undefined(..)) => diagnostics.push(gathered(group, None)),
            Some(Cause::Field(_)) if group.len() > MOST_ERRORS => {
                diagnostics.push(gathered(group, None))
            }
            Some(Cause::Parameter(site)) if group.len() > MOST_ERRORS => {
                let declaration =
                    sources.is_authors(store, site).then(|| sources.location(store, site));
                diagnostics.push(gathered(group, declaration));
            }
            _ => diagnostics.extend(group),
        }
    }
    diagnostics
}

fn failure_of(store: &mut Store, statement: ItemKey, fault: &EvalError) -> Failure {
    let lineage = fault.focus.map(|focus| focus.lineage);
    let in_field = match (fault.focus, fault.written) {
        (Some(Focus { lineage, field: Some(field) }), None) => {
            trace::trace_failure(store, lineage, field)
        }
        _ => None,
    };
    let trail = in_field.unwrap_or_else(|| match (lineage, fault.written) {
        (Some(lineage), written) => Trail {
            marks: vec![(written.unwrap_or(store.written_site(lineage)).into(), 0)],
            calls: store.calls_from(lineage, written.map(|site| site.item)),
        },
        (None, written) => Trail {
            marks: vec![(written.unwrap_or(fault.site).into(), 0)],
            calls: fault.call.into_iter().flat_map(|call| store.call_chain(call)).collect(),
        },
    });
    Failure { suspects: blame::suspects(store, trail, lineage), statement, blames_values: true }
}
