//! Keeps the indexes of C++ sources up to date.
//!
//! They live outside salsa, and a thread of their own makes them. So an edit neither cancels that
//! work nor waits for it, and no query may depend on them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use cpp::{SourceFile, Sources};
use parking_lot::{Condvar, Mutex};
use records::threads::spawn_worker;
use rustc_hash::FxHashMap;

use crate::cpp_scan::{Extent, Scan, index_text};
use crate::file_system::FileSystem;

/// A folder with at most so many entries is scanned for each request.
const FEW_ENTRIES: usize = 1_000;
/// A larger one rests so long for each entry, unless a change is reported. Scans then take a few
/// percent of a core.
const PAUSE_PER_ENTRY: Duration = Duration::from_micros(200);
const CANCELLATION_POLL: Duration = Duration::from_millis(1);

type SharedFileSystem = Arc<dyn FileSystem + Send + Sync>;
type Texts = FxHashMap<PathBuf, Arc<str>>;

pub(crate) struct CppIndexes {
    file_system: SharedFileSystem,
    by_folder: Mutex<FxHashMap<(PathBuf, Extent), Arc<FolderIndex>>>,
    /// The editor's texts as they were last indexed.
    unsaved: Mutex<FxHashMap<PathBuf, UnsavedFile>>,
}

struct UnsavedFile {
    text: Arc<str>,
    indexed: Option<Arc<SourceFile>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Freshness {
    /// With the changes that were reported, or that a poll found. Only the first request scans.
    Known,
    /// With the changes that were reported, or that a recent scan found.
    Recent,
    Current,
}

impl CppIndexes {
    pub(crate) fn new(file_system: SharedFileSystem) -> CppIndexes {
        CppIndexes { file_system, by_folder: Mutex::default(), unsaved: Mutex::default() }
    }

    /// Waits for the index of `folder`, and lays `unsaved` over it.
    pub(crate) fn sources(
        &self,
        folder: &Path,
        extent: Extent,
        freshness: Freshness,
        unsaved: Arc<Texts>,
        check_cancelled: Box<dyn Fn() + Send + Sync>,
    ) -> Sources {
        let new = || Arc::new(FolderIndex::new(folder, extent, self.file_system.clone()));
        let index =
            self.by_folder.lock().entry((folder.to_owned(), extent)).or_insert_with(new).clone();
        let scan = index.wait(freshness, &check_cancelled);
        let mut files = scan.files.clone();
        self.unsaved.lock().retain(|path, _| unsaved.contains_key(path));
        for (path, text) in unsaved.iter() {
            if !cpp::is_source(path) || !path.starts_with(folder) {
                continue;
            }
            let Some(file) = self.index_unsaved(path, text) else { continue };
            match files.binary_search_by(|it| it.path().cmp(path)) {
                Ok(position) => files[position] = file,
                Err(position) if self.file_system.metadata(path).is_none() => {
                    files.insert(position, file);
                }
                // The scan has passed over it, as it does over a build folder.
                Err(_) => {}
            }
        }
        let file_system = self.file_system.clone();
        Sources::new(files, scan.is_complete, move |path| {
            check_cancelled();
            unsaved.get(path).cloned().or_else(|| file_system.read(path).ok())
        })
    }

    fn index_unsaved(&self, path: &Path, text: &Arc<str>) -> Option<Arc<SourceFile>> {
        let mut known = self.unsaved.lock();
        if !known.get(path).is_some_and(|it| Arc::ptr_eq(&it.text, text)) {
            let file = UnsavedFile { text: text.clone(), indexed: index_text(path, text) };
            known.insert(path.to_owned(), file);
        }
        known[path].indexed.clone()
    }

    /// Takes note of changed files and folders. Returns whether an index may have changed.
    pub(crate) fn invalidate(&self, paths: &[PathBuf]) -> bool {
        self.by_folder.lock().values().filter(|index| index.invalidate(paths)).count() > 0
    }

    /// The folders in which a scan has found a change that nobody reported. It starts the scans
    /// that are due, so a later call has their results.
    pub(crate) fn stale_folders(&self) -> Vec<PathBuf> {
        let indexes = self.by_folder.lock();
        indexes.values().filter(|index| index.poll()).map(|index| index.folder.clone()).collect()
    }
}

struct FolderIndex {
    folder: PathBuf,
    extent: Extent,
    file_system: SharedFileSystem,
    state: Mutex<State>,
    scan_finished: Condvar,
}

/// Scans are numbered from 1, and run one after the other.
#[derive(Default)]
struct State {
    latest: Arc<Scan>,
    finished_at: Option<Instant>,
    requested: u64,
    started: u64,
    finished: u64,
    /// The first scan whose result is good enough for a request.
    required: u64,
    has_unreported_change: bool,
}

impl State {
    fn is_small(&self) -> bool {
        self.finished > 0 && self.latest.entries <= FEW_ENTRIES
    }

    fn is_due(&self) -> bool {
        let pause = PAUSE_PER_ENTRY * self.latest.entries as u32;
        let is_old = self.finished_at.is_none_or(|time| time.elapsed() > pause);
        self.requested == self.finished && (is_old || self.is_small())
    }
}

impl FolderIndex {
    fn new(folder: &Path, extent: Extent, file_system: SharedFileSystem) -> FolderIndex {
        let state = Mutex::new(State { required: 1, ..State::default() });
        FolderIndex {
            folder: folder.to_owned(),
            extent,
            file_system,
            state,
            scan_finished: Condvar::new(),
        }
    }

    fn wait(self: &Arc<Self>, freshness: Freshness, check_cancelled: &dyn Fn()) -> Arc<Scan> {
        let mut state = self.state.lock();
        let mut required = state.required;
        if freshness == Freshness::Current || freshness == Freshness::Recent && state.is_small() {
            required = self.request_scan(&mut state);
        } else if state.is_due() && (freshness == Freshness::Recent || state.finished == 0) {
            self.request_scan(&mut state);
        }
        while state.finished < required {
            check_cancelled();
            self.scan_finished.wait_for(&mut state, CANCELLATION_POLL);
        }
        state.latest.clone()
    }

    fn invalidate(self: &Arc<Self>, paths: &[PathBuf]) -> bool {
        let mut state = self.state.lock();
        if paths.iter().any(|path| cpp::is_source(path) && path.starts_with(&self.folder)) {
            state.required = self.request_scan(&mut state);
            return true;
        }
        // A folder above stands for any change at all, which is too vague to hold up requests.
        if paths.iter().any(|path| *path != self.folder && self.folder.starts_with(path)) {
            self.request_scan(&mut state);
        }
        paths.contains(&self.folder) && std::mem::take(&mut state.has_unreported_change)
    }

    fn poll(self: &Arc<Self>) -> bool {
        let mut state = self.state.lock();
        if state.is_due() {
            self.request_scan(&mut state);
        }
        state.has_unreported_change
    }

    /// Returns the number of a scan that has not started yet.
    fn request_scan(self: &Arc<Self>, state: &mut State) -> u64 {
        if state.requested == state.finished {
            let index = self.clone();
            spawn_worker(move || index.run_scans());
        }
        state.requested = state.started + 1;
        state.requested
    }

    fn run_scans(&self) {
        let mut state = self.state.lock();
        while state.started < state.requested {
            state.started += 1;
            let previous = state.latest.clone();
            drop(state);
            let scan = Scan::run(&*self.file_system, &self.folder, self.extent, &previous);
            state = self.state.lock();
            state.has_unreported_change |=
                state.started > state.required && scan.differs(&previous);
            state.latest = Arc::new(scan);
            state.finished = state.started;
            state.finished_at = Some(Instant::now());
            self.scan_finished.notify_all();
        }
    }
}
