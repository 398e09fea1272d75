//! Checks all open documents on a worker thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::Instant;

use ide::{Cancellable, Diagnostic, Root, Stage};

use super::diagnostics::{self, Report};
use super::pacing;
use super::snapshot::{Answer, Snapshot};

pub(super) enum CheckUpdate {
    /// A preliminary report, shown if the full check is slow.
    Parsed(PathBuf, Report),
    /// The same, with the errors of the edited statements. It is shown at once.
    Edited(PathBuf, Report, Vec<Diagnostic>),
    /// The dependents of an edit are slow to evaluate.
    Slow,
    /// A root is about to be evaluated for the first time. Lists the roots of all open documents.
    NewRoot(Vec<Root>),
    Checking(Root),
    /// All but the lints are up to date. The earlier lints stand in for those.
    ErrorsFound(PathBuf, Report),
    Checked(PathBuf, Report),
    Finished(Vec<Root>),
    Cancelled,
}

/// `paths` start with the document that was last opened or edited.
pub(super) fn check_all(
    snapshot: &Snapshot,
    paths: &[PathBuf],
    known_roots: &[Root],
    send: &dyn Fn(CheckUpdate),
) {
    let root_of = |path: &PathBuf| catch_panic(|| snapshot.analysis.root_of(path));
    let roots = || paths.iter().filter_map(|it| root_of(it).transpose()).collect::<Result<_, _>>();
    let run = || -> Cancellable<Vec<Root>> {
        let start = Instant::now();
        for path in paths {
            if let Some(report) = catch_panic(|| diagnostics::preliminary(snapshot, path))? {
                send(CheckUpdate::Parsed(path.clone(), report));
            }
        }
        tracing::debug!("parsed after {:.1?}", start.elapsed());
        if let Some(path) = paths.first()
            && catch_panic(|| snapshot.analysis.catch_up(path).map(Some))?
                .is_some_and(Stage::is_provisional)
        {
            check_edited_statements(snapshot, path, send)?;
            send(CheckUpdate::Slow);
            tracing::debug!("has the edited statements after {:.1?}", start.elapsed());
            pacing::await_end_of_typing(snapshot, path)?;
        }
        for path in paths {
            if let Some(root) = root_of(path)? {
                if !known_roots.contains(&root) {
                    send(CheckUpdate::NewRoot(roots()?));
                }
                tracing::debug!("has the root {:?} after {:.1?}", root.path(), start.elapsed());
                send(CheckUpdate::Checking(root));
            }
            if let Some(report) = catch_panic(|| diagnostics::before_lints(snapshot, path))? {
                send(CheckUpdate::ErrorsFound(path.clone(), report));
                tracing::debug!("has the errors of {path:?} after {:.1?}", start.elapsed());
            }
        }
        pacing::let_errors_out(snapshot)?;
        for path in paths {
            if let Some(report) = catch_panic(|| diagnostics::check(snapshot, path).map(Some))? {
                send(CheckUpdate::Checked(path.clone(), report));
                tracing::info!("checked {path:?} after {:.1?}", start.elapsed());
            }
        }
        roots()
    };
    send(run().map_or(CheckUpdate::Cancelled, CheckUpdate::Finished));
}

pub(super) fn check_edited_statements(
    snapshot: &Snapshot,
    path: &Path,
    send: &dyn Fn(CheckUpdate),
) -> Cancellable<()> {
    if let Some((report, errors)) =
        catch_panic(|| diagnostics::of_edited_statements(snapshot, path))?
    {
        send(CheckUpdate::Edited(path.to_owned(), report, errors));
    }
    Ok(())
}

/// A panic is logged, and the other documents are still checked.
fn catch_panic<T>(work: impl FnOnce() -> Answer<T>) -> Answer<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Ok(None))
}
