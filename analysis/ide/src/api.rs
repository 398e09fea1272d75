//! The crate's entry points: [`AnalysisHost`] takes changes, and [`Analysis`] answers questions.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use line_index::LineIndex;
use parking_lot::Mutex;
use project::{BackendChecks, Database, Db, Root, RootId, Settings};
use records::threads::on_deep_stack;
use records::{Diagnostic, Family};
use salsa::Database as _;

use crate::queries;

/// The input changed, or the caller gave up, before the answer was ready.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

pub type Cancellable<T> = Result<T, Cancelled>;

impl fmt::Display for Cancelled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the analysis was cancelled")
    }
}

impl std::error::Error for Cancelled {}

/// Owns the state. A change cancels every [`Analysis`] and waits until all are dropped.
pub struct AnalysisHost {
    db: Database,
}

impl Default for AnalysisHost {
    fn default() -> AnalysisHost {
        records::threads::start_pool();
        AnalysisHost { db: Database::new(Settings::default()) }
    }
}

impl AnalysisHost {
    pub fn analysis(&self) -> Analysis {
        Analysis { db: Mutex::new(self.db.clone()) }
    }

    pub fn set_settings(&mut self, settings: Settings) {
        on_deep_stack(|| self.db.set_settings(settings));
    }

    /// Puts an editor's text in the place of a file, which need not exist. `None` takes it away.
    pub fn set_unsaved_text(&mut self, path: &Path, text: Option<String>) {
        on_deep_stack(|| self.db.set_unsaved_text(path, text.map(Arc::from)));
    }

    /// Takes note that these files or folders may have been created, rewritten or deleted, and
    /// catches up with any other change to a file that was read. Returns whether any result may
    /// have changed.
    pub fn files_changed(&mut self, paths: &[PathBuf]) -> bool {
        on_deep_stack(|| self.db.reload_paths(paths))
    }

    /// Frees the memory of every other root, and what edits have left behind. If there is any,
    /// this returns `true`, and the kept roots will be parsed again. They are evaluated again only if
    /// edits have left much behind in them.
    pub fn keep_roots(&mut self, roots: &[Root]) -> bool {
        on_deep_stack(|| self.db.keep_roots(roots))
    }
}

/// The state at one moment.
pub struct Analysis {
    db: Mutex<Database>,
}

/// Stops the work of one [`Analysis`] from another thread.
pub struct Canceller(salsa::CancellationToken);

impl Canceller {
    pub fn cancel(&self) {
        self.0.cancel();
    }
}

impl Analysis {
    pub fn canceller(&self) -> Canceller {
        Canceller(self.db.lock().cancellation_token())
    }

    /// `None` for a file that cannot be read.
    pub fn text(&self, path: &Path) -> Cancellable<Option<Arc<str>>> {
        self.run_here(|db| {
            let file = db.file(path);
            file.readable(db).then(|| file.text(db).clone())
        })
    }

    pub fn line_index(&self, path: &Path) -> Cancellable<Option<Arc<LineIndex>>> {
        self.run_here(|db| {
            let file = db.file(path);
            file.readable(db).then(|| queries::lines(db, file).clone())
        })
    }

    /// The files that may have changed on the disk since they were read or looked for.
    pub fn stale_paths(&self) -> Cancellable<Vec<PathBuf>> {
        self.run_here(|db| db.handle().stale_paths())
    }

    /// The root that a file is checked through.
    pub fn root_of(&self, path: &Path) -> Cancellable<Option<Root>> {
        self.run(|db| Some(project::root_of(db, db.file(path))?.root(db).clone()))
    }

    /// The roots that the choice for a file was made from, in order of path.
    pub fn root_candidates(&self, path: &Path) -> Cancellable<Vec<PathBuf>> {
        self.run(|db| project::root_candidates(db, db.file(path)))
    }

    /// Whether `root` is the file or includes it, and so can be selected for it.
    pub fn can_check_through(&self, path: &Path, root: &Path) -> Cancellable<bool> {
        self.run(|db| project::can_check_through(db, db.file(path), root))
    }

    pub fn backend_checks(&self, path: &Path) -> Cancellable<BackendChecks> {
        self.run(|db| project::settings_for(db, db.file(path)).backend_checks.unwrap_or_default())
    }

    /// The problems in all files of a root, in order of path and position.
    pub fn check_root(&self, root: &Root, families: &[Family]) -> Cancellable<Vec<Diagnostic>> {
        self.run(|db| crate::checking::check_root(db, RootId::new(db, root.clone()), &[], families))
    }

    /// The problems in all files of this file's root. With no root, its syntax errors and a note.
    pub fn check_file(&self, path: &Path, families: &[Family]) -> Cancellable<Vec<Diagnostic>> {
        self.run(|db| crate::checking::check_file(db, db.file(path), families))
    }

    /// Those of a file's own problems that are known without evaluating anything.
    pub fn syntax_errors(&self, path: &Path) -> Cancellable<Vec<Diagnostic>> {
        self.run(|db| crate::checking::syntax_errors(db, db.file(path)))
    }

    pub(crate) fn run<T: Send>(&self, query: impl FnOnce(&dyn Db) -> T + Send) -> Cancellable<T> {
        on_deep_stack(|| self.run_here(query))
    }

    fn run_here<T>(&self, query: impl FnOnce(&dyn Db) -> T) -> Cancellable<T> {
        salsa::Cancelled::catch(AssertUnwindSafe(|| query(&*self.db.lock()))).or(Err(Cancelled))
    }
}
