//! The salsa database and its inputs: files, read when first asked for, and settings.

use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use salsa::{Cancelled, Database as _, Setter};

use crate::project::Settings;

/// A larger file counts as unreadable.
const MAX_FILE_BYTES: u64 = 64 << 20;

#[salsa::input(debug)]
pub(crate) struct File {
    /// Canonical, so that every spelling of a path leads to one file.
    #[returns(deref)]
    pub(crate) path: PathBuf,
    /// Apart from the text, so that an edit leaves every include search valid.
    #[returns(copy)]
    pub(crate) readable: bool,
    /// Empty for a file that is not readable.
    pub(crate) text: Arc<str>,
    /// The length when first read. Roots are ranked by it, so that typing never reorders them.
    #[returns(copy)]
    pub(crate) first_len: usize,
}

#[salsa::input(singleton)]
pub(crate) struct Workspace {
    pub(crate) settings: Settings,
    /// Grows when files come or go. Whatever lists a folder reads it.
    #[returns(copy)]
    pub(crate) layout_version: u64,
}

#[salsa::db]
pub(crate) trait Db: salsa::Database {
    /// Any path has a file, so that a failed search is redone when the file appears.
    fn file(&self, path: &Path) -> File;

    /// A handle for another thread. What is read through it is no dependency of the running query.
    fn handle(&self) -> Database;

    /// Unwinds once this handle's work is cancelled. Unlike the handle, it can cross threads.
    fn cancellation_check(&self) -> Box<dyn Fn() + Send + Sync>;
}

#[salsa::db]
#[derive(Clone)]
pub(crate) struct Database {
    storage: salsa::Storage<Database>,
    files: Arc<DashMap<PathBuf, File, FxBuildHasher>>,
    unsaved: Arc<FxHashMap<PathBuf, Arc<str>>>,
    write_is_pending: Arc<AtomicBool>,
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn file(&self, path: &Path) -> File {
        if let Some(file) = self.files.get(path) {
            return *file;
        }
        let real_path = canonical_path(path);
        let file = *self.files.entry(real_path.clone()).or_insert_with(|| {
            let text = self.read(&real_path);
            let len = text.as_deref().map_or(0, str::len);
            File::new(self, real_path, text.is_some(), text.unwrap_or_default(), len)
        });
        self.files.insert(path.to_owned(), file);
        file
    }

    fn handle(&self) -> Database {
        self.clone()
    }

    fn cancellation_check(&self) -> Box<dyn Fn() + Send + Sync> {
        let (token, write_is_pending) = (self.cancellation_token(), self.write_is_pending.clone());
        Box::new(move || {
            if write_is_pending.load(Ordering::Relaxed) {
                resume_unwind(Box::new(Cancelled::PendingWrite));
            } else if token.is_cancelled() {
                resume_unwind(Box::new(Cancelled::Local));
            }
        })
    }
}

impl Database {
    pub(crate) fn new(settings: Settings) -> Database {
        let db = Database {
            storage: salsa::Storage::default(),
            files: Arc::default(),
            unsaved: Arc::default(),
            write_is_pending: Arc::default(),
        };
        Workspace::new(&db, settings, 0);
        db
    }

    /// A database with the same inputs and no results, whose memory goes when it is dropped.
    pub(crate) fn scratch(&self) -> Database {
        let mut scratch = Database::new(Workspace::get(self).settings(self).clone());
        scratch.unsaved = self.unsaved.clone();
        scratch
    }

    pub(crate) fn set_settings(&mut self, settings: Settings) {
        let workspace = Workspace::get(self);
        if *workspace.settings(self) != settings {
            self.cancel_readers();
            workspace.set_settings(self).to(settings);
        }
    }

    pub(crate) fn set_unsaved_text(&mut self, path: &Path, text: Option<Arc<str>>) {
        let file = self.file(path);
        let path = file.path(self).to_owned();
        let unsaved = Arc::make_mut(&mut self.unsaved);
        match text {
            Some(text) => unsaved.insert(path, text),
            None => unsaved.remove(&path),
        };
        self.reload(file);
    }

    /// Reads again every known file at or below `paths`.
    pub(crate) fn reload_paths(&mut self, paths: &[PathBuf]) {
        let changed: FxHashSet<PathBuf> = paths.iter().map(|path| canonical_path(path)).collect();
        let is_readable = |db: &Database, path: &PathBuf| {
            db.files.get(path).is_some_and(|file| file.readable(db))
        };
        let were_all_readable = changed.iter().all(|path| is_readable(self, path));
        let stale: FxHashSet<File> = (self.files.iter().map(|entry| *entry.value()))
            .filter(|file| file.path(self).ancestors().any(|path| changed.contains(path)))
            .collect();
        for file in stale {
            self.reload(file);
        }
        if !were_all_readable || !changed.iter().all(|path| is_readable(self, path)) {
            let workspace = Workspace::get(self);
            let version = workspace.layout_version(self) + 1;
            self.cancel_readers();
            workspace.set_layout_version(self).to(version);
        }
    }

    fn reload(&mut self, file: File) {
        let text = self.read(file.path(self));
        if file.readable(self) != text.is_some() {
            self.cancel_readers();
            file.set_readable(self).to(text.is_some());
        }
        let text = text.unwrap_or_default();
        if *file.text(self) != text {
            self.cancel_readers();
            file.set_text(self).to(text);
        }
    }

    /// Waits until every other handle is dropped. A setter would too, but its signal does not
    /// reach [`Db::cancellation_check`].
    fn cancel_readers(&mut self) {
        self.write_is_pending.store(true, Ordering::Relaxed);
        self.trigger_cancellation();
        self.write_is_pending.store(false, Ordering::Relaxed);
    }

    fn read(&self, path: &Path) -> Option<Arc<str>> {
        if let Some(text) = self.unsaved.get(path) {
            return Some(text.clone());
        }
        // Opening a pipe or a device could block for ever.
        path.metadata().ok().filter(|file| file.is_file() && file.len() <= MAX_FILE_BYTES)?;
        Some(String::from_utf8_lossy(&std::fs::read(path).ok()?).into())
    }
}

/// A path as results spell it: absolute, with links resolved as far as it exists.
pub fn canonical_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolved = path.ancestors().find_map(|existing| {
        let mut real = existing.canonicalize().ok()?;
        real.extend(path.strip_prefix(existing).ok()?);
        Some(real)
    });
    resolved.unwrap_or(path)
}
