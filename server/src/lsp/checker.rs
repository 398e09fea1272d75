//! One round of checks over the open documents, on a thread of its own.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::Instant;

use analysis::{Cancellable, Root};

use super::diagnostics::{self, Report};
use super::state::{Event, Snapshot};

pub(super) struct Round {
    /// That of the state which it sees.
    pub(super) generation: u64,
    /// The one that the user is looking at comes first.
    pub(super) paths: Vec<PathBuf>,
    pub(super) known_roots: Vec<Root>,
}

pub(super) enum Step {
    /// What to show for a document if its check takes long.
    Parsed(PathBuf, Report),
    /// The roots of all open documents, of which one is about to be evaluated for the first time.
    NewRoot(Vec<Root>),
    Checking(Root),
    Checked(PathBuf, Report),
    Finished(Vec<Root>),
    Cancelled,
}

impl Round {
    pub(super) fn start(self, snapshot: Snapshot) {
        analysis::spawn_worker(move || {
            let last = self.run(&snapshot).map_or(Step::Cancelled, Step::Finished);
            self.tell(&snapshot, last);
        });
    }

    fn run(&self, snapshot: &Snapshot) -> Cancellable<Vec<Root>> {
        let start = Instant::now();
        for path in &self.paths {
            if let Some(report) = surviving(|| diagnostics::preliminary(snapshot, path))? {
                self.tell(snapshot, Step::Parsed(path.clone(), report));
            }
        }
        tracing::debug!("parsed after {:.1?}", start.elapsed());
        for path in &self.paths {
            if let Some(root) = root_of(snapshot, path)? {
                if !self.known_roots.contains(&root) {
                    self.tell(snapshot, Step::NewRoot(self.roots(snapshot)?));
                }
                tracing::debug!("has the root {:?} after {:.1?}", root.path(), start.elapsed());
                self.tell(snapshot, Step::Checking(root));
            }
            if let Some(report) = surviving(|| diagnostics::check(snapshot, path).map(Some))? {
                self.tell(snapshot, Step::Checked(path.clone(), report));
                tracing::info!("checked {path:?} after {:.1?}", start.elapsed());
            }
        }
        self.roots(snapshot)
    }

    fn roots(&self, snapshot: &Snapshot) -> Cancellable<Vec<Root>> {
        self.paths.iter().filter_map(|path| root_of(snapshot, path).transpose()).collect()
    }

    fn tell(&self, snapshot: &Snapshot, step: Step) {
        _ = snapshot.events.send(Event::Round(self.generation, step));
    }
}

fn root_of(snapshot: &Snapshot, path: &Path) -> Cancellable<Option<Root>> {
    surviving(|| snapshot.analysis.root_of(path))
}

/// A panic is logged, and the other documents are still checked.
fn surviving<T>(work: impl FnOnce() -> Cancellable<Option<T>>) -> Cancellable<Option<T>> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Ok(None))
}
