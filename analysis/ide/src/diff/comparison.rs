//! Evaluates roots in both versions, and lists the records that differ.

use std::path::Path;
use std::sync::Arc;

use project::{Database, Db, Root, RootId};
use records::{Family, Record, RecordId, Severity, merged};

use super::cause::Causes;
use super::changes::{self, Change};
use super::groups;
use super::report::{Detail, Failure, Line, RootOutcome};
use super::roots::RootPair;
use super::side::Side;
use super::version::{Version, on_both, open_both};
use crate::queries;
use crate::semantics::RootView;
use crate::semantics::digests::Digests;

/// Each root of a chain is evaluated by an update of the one before it.
pub(super) fn compare_chain(
    db: &dyn Db,
    versions: &[Version; 2],
    chain: &[RootPair],
    detail: Detail,
) -> Vec<RootOutcome> {
    let scratches = open_both(db, versions);
    let dbs = scratches.each_ref().map(|scratch| &**scratch);
    let mut outcomes = Vec::new();
    for (index, pair) in chain.iter().enumerate() {
        outcomes.push(compare_root(dbs, versions, pair, detail));
        let next = chain.get(index + 1).into_iter().flatten().flatten();
        for ((db, done), next) in dbs.iter().zip(pair.iter().flatten()).zip(next) {
            db.hand_over_evaluation(done, next);
        }
    }
    outcomes
}

fn compare_root(
    dbs: [&Database; 2],
    versions: &[Version; 2],
    pair: &RootPair,
    detail: Detail,
) -> RootOutcome {
    let evaluated =
        on_both(dbs, pair.each_ref(), |db, root| root.as_ref().map(|it| evaluate(db, it)));
    let roots = [0, 1].map(|at| {
        let db: &dyn Db = dbs[at];
        Some((db, RootId::new(db, pair[at].clone()?)))
    });

    let mut outcome = RootOutcome::default();
    let mut digests = [None, None];
    for (at, evaluated) in evaluated.into_iter().enumerate() {
        let Some(((db, root), evaluated)) = roots[at].zip(evaluated) else { continue };
        outcome.path = db.file(root.root(db).path()).path(db).to_owned();
        outcome.read.extend(project::load(db, root).files().map(|(path, _)| path.to_owned()));
        match evaluated {
            Ok(found) => digests[at] = Some(found),
            Err(errors) => {
                let reason = format!("it has errors {}", versions[at].place());
                outcome.failures.push(Failure { errors, ..Failure::new(&outcome.path, reason) });
            }
        }
    }
    if !outcome.failures.is_empty() {
        return outcome;
    }
    let drafts = with_sides(roots, digests, |sides| {
        let changes = changes::between(sides);
        if detail == Detail::Summary {
            return groups::draft(sides, &changes);
        }
        let root: Arc<Path> = outcome.path.as_path().into();
        outcome.records =
            changes.iter().map(|it: &Change<'_>| it.in_full(sides, root.clone())).collect();
        Vec::new()
    });
    // Tracing evaluates again, so it needs the stores for itself.
    outcome.groups = groups::with_causes(
        drafts,
        &mut Causes::new(dbs.map(|db| db as &dyn Db), roots.map(|it| Some(it?.1))),
    );
    outcome
}

/// The digests of all records, or the errors of the language.
fn evaluate(db: &dyn Db, root: &Root) -> Result<Digests, Vec<Line>> {
    let root = RootId::new(db, root.clone());
    // At their own levels: an error that is shown as a warning still loses records.
    let mut errors = queries::diagnostics(db, root, vec![Family::Language]).clone();
    errors.retain(|it| it.code.severity() == Severity::Error);
    if !errors.is_empty() {
        return Err(merged(errors).into_iter().map(|it| Line::of(db, it)).collect());
    }
    let (evaluation, mut digests) = (queries::records(db, root).read(), Digests::default());
    let mut records: Vec<RecordId> = evaluation.all_records().map(Record::id).collect();
    // Each after those that it holds, so that a long chain of nameless records needs no deep stack.
    records.sort_unstable();
    records.into_iter().for_each(|record| _ = digests.record(&evaluation.store, record));
    Ok(digests)
}

fn with_sides<T>(
    roots: [Option<(&dyn Db, RootId<'_>)>; 2],
    mut digests: [Option<Digests>; 2],
    work: impl FnOnce([Option<&Side<'_>>; 2]) -> T,
) -> T {
    let locked = roots.map(|root| {
        let (db, root) = root?;
        Some((
            db,
            project::load(db, root),
            queries::config(db, root),
            queries::records(db, root).read(),
        ))
    });
    let sides = [0, 1].map(|at| {
        let (db, loaded, config, evaluation) = locked[at].as_ref()?;
        Some(Side::new(*db, RootView::new(evaluation, loaded), config, digests[at].take()?))
    });
    work(sides.each_ref().map(Option::as_ref))
}
