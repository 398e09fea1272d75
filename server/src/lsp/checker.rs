//! Checks all open documents on a worker thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::Instant;

use ide::{Cancellable, Root};

use super::diagnostics::{self, Report};
use super::state::{Event, Snapshot};

pub(super) struct CheckRun {
    /// The state's generation when the run started.
    pub(super) generation: u64,
    /// The open documents, starting with the one that was last opened or edited.
    pub(super) paths: Vec<PathBuf>,
    pub(super) known_roots: Vec<Root>,
}

pub(super) enum CheckUpdate {
    /// A preliminary report, shown if the full check is slow.
    Parsed(PathBuf, Report),
    /// A root is about to be evaluated for the first time. Lists the roots of all open documents.
    NewRoot(Vec<Root>),
    Checking(Root),
    Checked(PathBuf, Report),
    Finished(Vec<Root>),
    Cancelled,
}

impl CheckRun {
    pub(super) fn start(self, snapshot: Snapshot) {
        ide::spawn_worker(move || {
            let last = self.run(&snapshot).map_or(CheckUpdate::Cancelled, CheckUpdate::Finished);
            self.send(&snapshot, last);
        });
    }

    fn run(&self, snapshot: &Snapshot) -> Cancellable<Vec<Root>> {
        let start = Instant::now();
        for path in &self.paths {
            if let Some(report) = catch_panic(|| diagnostics::preliminary(snapshot, path))? {
                self.send(snapshot, CheckUpdate::Parsed(path.clone(), report));
            }
        }
        tracing::debug!("parsed after {:.1?}", start.elapsed());
        for path in &self.paths {
            if let Some(root) = root_of(snapshot, path)? {
                if !self.known_roots.contains(&root) {
                    self.send(snapshot, CheckUpdate::NewRoot(self.roots(snapshot)?));
                }
                tracing::debug!("has the root {:?} after {:.1?}", root.path(), start.elapsed());
                self.send(snapshot, CheckUpdate::Checking(root));
            }
            if let Some(report) = catch_panic(|| diagnostics::check(snapshot, path).map(Some))? {
                self.send(snapshot, CheckUpdate::Checked(path.clone(), report));
                tracing::info!("checked {path:?} after {:.1?}", start.elapsed());
            }
        }
        self.roots(snapshot)
    }

    fn roots(&self, snapshot: &Snapshot) -> Cancellable<Vec<Root>> {
        self.paths.iter().filter_map(|path| root_of(snapshot, path).transpose()).collect()
    }

    fn send(&self, snapshot: &Snapshot, update: CheckUpdate) {
        _ = snapshot.events.send(Event::Check(self.generation, update));
    }
}

fn root_of(snapshot: &Snapshot, path: &Path) -> Cancellable<Option<Root>> {
    catch_panic(|| snapshot.analysis.root_of(path))
}

/// A panic is logged, and the other documents are still checked.
fn catch_panic<T>(work: impl FnOnce() -> Cancellable<Option<T>>) -> Cancellable<Option<T>> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Ok(None))
}
