//! The crate's entry points: [`AnalysisHost`] takes changes, and [`Analysis`] answers questions.

use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use line_index::LineIndex;
use parking_lot::Mutex;
use project::{
    BackendChecks, Cached, Database, Db, Disk, File, FileSystem, Root, RootId, Settings,
};
use records::threads::on_deep_stack;
use records::{Diagnostic, Family};
use salsa::Database as _;

use crate::latest::{self, Prompt};
use crate::recent_roots::RecentRoots;
use crate::{checking, queries};

/// The input changed, or the caller gave up, before the answer was ready.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

pub type Cancellable<T> = Result<T, Cancelled>;

/// Owns the state. A change cancels every [`Analysis`] and waits until all are dropped.
pub struct AnalysisHost {
    db: Database,
    recent_roots: RecentRoots,
}

impl Default for AnalysisHost {
    fn default() -> AnalysisHost {
        AnalysisHost::new(Disk)
    }
}

impl AnalysisHost {
    /// For a command that ends before any file changes.
    pub fn for_one_run() -> AnalysisHost {
        AnalysisHost::new(Cached::<Disk>::default())
    }

    pub fn new(file_system: impl FileSystem + Send + Sync + 'static) -> AnalysisHost {
        records::threads::start_pool();
        let db = Database::new(Arc::new(file_system), Settings::default());
        AnalysisHost { db, recent_roots: RecentRoots::default() }
    }

    pub fn analysis(&self) -> Analysis {
        Analysis { db: Mutex::new(self.db.clone()), recent_roots: self.recent_roots.clone() }
    }

    pub fn set_settings(&mut self, settings: Settings) {
        on_deep_stack(|| self.db.set_settings(settings));
    }

    /// Overrides the text of a file, which need not exist. `None` restores the saved text.
    pub fn set_unsaved_text(&mut self, path: &Path, text: Option<String>) {
        on_deep_stack(|| self.db.set_unsaved_text(path, text.map(Arc::from)));
    }

    /// Overrides what the name of a file, such as `Defs.inc`, says of its language.
    pub fn set_opened_as_tablegen(&mut self, path: &Path, is_tablegen: bool) {
        self.db.set_opened_as_tablegen(path, is_tablegen);
    }

    /// Reloads these files or folders, which may have been created or deleted, and any other file
    /// that is stale. Returns whether any result may have changed.
    pub fn files_changed(&mut self, paths: &[PathBuf]) -> bool {
        on_deep_stack(|| self.db.reload_paths(paths))
    }

    /// Frees every other root that no open C++ file has lately needed, and the evaluations that
    /// [`Analysis::renew_evaluations`] has replaced. If it returns `true`, all queries will run again.
    pub fn keep_roots(&mut self, roots: &[Root]) -> bool {
        let roots = [roots, &self.recent_roots.in_use(&self.db)].concat();
        on_deep_stack(|| self.db.keep_roots(&roots))
    }
}

/// A snapshot of the state.
pub struct Analysis {
    db: Mutex<Database>,
    pub(crate) recent_roots: RecentRoots,
}

/// Stops the work of one [`Analysis`] from another thread.
pub type Canceller = salsa::CancellationToken;

impl Analysis {
    pub fn canceller(&self) -> Canceller {
        self.db.lock().cancellation_token()
    }

    /// The same inputs with no results, and no change waits for it. This one's [`Canceller`] stops
    /// it, even after this one is dropped.
    pub fn scratch(&self) -> Analysis {
        Analysis { db: Mutex::new(self.db.lock().scratch()), recent_roots: RecentRoots::default() }
    }

    /// The same inputs with no results. No change waits for it, or cancels it.
    pub fn detached(&self) -> Analysis {
        let db = Mutex::new(self.db.lock().with_same_inputs());
        Analysis { db, recent_roots: RecentRoots::default() }
    }

    /// Runs a request that only shows something. It does not wait for the dependents of an edit,
    /// and sees them as they were.
    pub fn promptly<T: Send>(&self, request: impl Fn() -> T + Sync) -> Prompt<T> {
        on_deep_stack(|| latest::promptly(&request))
    }

    pub fn check_cancelled(&self) -> Cancellable<()> {
        self.run_here(|db| db.cancellation_check()())
    }

    /// `None` for a file that cannot be read.
    pub fn text(&self, path: &Path) -> Cancellable<Option<Arc<str>>> {
        self.run_here(|db| Some(readable_file(db, path)?.text(db).clone()))
    }

    /// The editor's text of the file at a canonical path. It is there even after a cancellation.
    pub fn unsaved_text(&self, path: &Path) -> Option<Arc<str>> {
        self.db.lock().unsaved_text(path)
    }

    pub fn line_index(&self, path: &Path) -> Cancellable<Option<Arc<LineIndex>>> {
        self.run_here(|db| Some(queries::lines(db, readable_file(db, path)?).clone()))
    }

    /// The files that may have changed on the disk since they were read or looked for.
    pub fn stale_paths(&self) -> Cancellable<Vec<PathBuf>> {
        self.run_here(|db| db.handle().stale_paths())
    }

    /// The file at `path`, or the `.td` files that `check` takes the folder for. `None` if it is
    /// too large to search.
    pub fn paths_at(&self, path: &Path) -> Cancellable<Option<Vec<PathBuf>>> {
        self.run(|db| project::paths_at(db, path))
    }

    /// The root that a file is checked through.
    pub fn root_of(&self, path: &Path) -> Cancellable<Option<Root>> {
        self.run(|db| Some(project::root_of(db, db.file(path))?.root(db).clone()))
    }

    /// The roots that were considered for a file, in order of path.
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
        self.run(|db| checking::check_root(db, RootId::new(db, root.clone()), families))
    }

    /// The problems in all files of this file's root. With no root, its syntax errors and a note.
    pub fn check_file(&self, path: &Path, families: &[Family]) -> Cancellable<Vec<Diagnostic>> {
        self.run(|db| checking::check_file(db, db.file(path), families))
    }

    /// The problems in the `tablegen-analyzer.toml` that applies to each of these files.
    pub fn settings_problems(&self, paths: &[PathBuf]) -> Cancellable<Vec<Diagnostic>> {
        self.run_here(|db| {
            let files = paths.iter().map(|path| db.file(path));
            checking::with_own_levels(db, project::settings_problems(db, files))
        })
    }

    /// Those of a file's own problems that are known without evaluating anything.
    pub fn syntax_errors(&self, path: &Path) -> Cancellable<Vec<Diagnostic>> {
        self.run(|db| checking::syntax_errors(db, db.file(path)))
    }

    pub(crate) fn run<T: Send>(&self, query: impl FnOnce(&dyn Db) -> T + Send) -> Cancellable<T> {
        on_deep_stack(|| self.run_here(query))
    }

    fn run_here<T>(&self, query: impl FnOnce(&dyn Db) -> T) -> Cancellable<T> {
        salsa::Cancelled::catch(AssertUnwindSafe(|| query(&*self.db.lock()))).or(Err(Cancelled))
    }
}

fn readable_file(db: &dyn Db, path: &Path) -> Option<File> {
    Some(db.file(path)).filter(|file| file.readable(db))
}
