//! The salsa database and its inputs: files, read when first asked for, and settings.
//!
//! Only unsaved text has a low durability, so a keystroke revalidates nothing that does not read it.

use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use dashmap::DashMap;
use records::replay::SharedEvaluation;
use records::threads::drop_elsewhere;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use salsa::{Cancelled, Database as _, Durability, Setter};

use crate::cpp_index::{CppIndexes, Freshness};
use crate::cpp_scan::Extent;
use crate::file_system::{FileSystem, Metadata};
use crate::parse_cache::ParseCache;
use crate::root::Root;
use crate::settings::Settings;

/// Typing an include leaves a [`File`] for each prefix in each folder that is searched. Past both
/// of these limits, the database is rebuilt.
const MANY_FILES: usize = 20_000;
const MANY_EDITS: usize = 1_000;

#[salsa::input(debug)]
pub struct File {
    /// Canonical, so that every spelling of a path leads to one file.
    #[returns(deref)]
    pub path: PathBuf,
    /// Separate from the text, so that an edit leaves every include search valid.
    #[returns(copy)]
    pub readable: bool,
    /// Empty for a file that is not readable.
    pub text: Arc<str>,
    /// What is on the disk, whatever the editor holds.
    pub(crate) saved_text: Option<Arc<str>>,
    /// The length when first read. Roots are ranked by it, so that typing never reorders them.
    #[returns(copy)]
    pub initial_len: usize,
}

impl File {
    pub(crate) fn folder(self, db: &dyn Db) -> &Path {
        self.path(db).parent().unwrap_or(Path::new(""))
    }
}

#[salsa::input]
struct Timestamp {
    #[returns(copy)]
    modified: Option<SystemTime>,
}

#[salsa::input(singleton)]
struct Workspace {
    settings: Settings,
    /// Grows when files are created or deleted.
    #[returns(copy)]
    layout_version: u64,
}

/// From the editor or the command line, without those of project files.
pub(crate) fn user_settings(db: &dyn Db) -> &Settings {
    Workspace::get(db).settings(db)
}

/// As [`Db::file_system`], but the running query reruns when an answer changes.
pub(crate) fn tracked_file_system(db: &dyn Db) -> &dyn FileSystem {
    db.as_database()
}

/// As [`Db::file_system`], but the running query reruns when any file is created or deleted.
pub(crate) fn current_file_system(db: &dyn Db) -> &dyn FileSystem {
    Workspace::get(db).layout_version(db);
    db.file_system()
}

#[salsa::db]
pub trait Db: salsa::Database {
    /// Any path has a file, so that a failed search is redone when the file appears.
    fn file(&self, path: &Path) -> File;

    /// When a file was last written. A query can thus depend on a file whose text is not kept.
    fn modified(&self, path: &Path) -> Option<SystemTime>;

    /// Untracked: what is read from it is no dependency of the running query.
    fn file_system(&self) -> &dyn FileSystem;

    /// Untracked, so it may decide how a result is computed, but not the result.
    fn is_unsaved(&self, file: File) -> bool;

    /// Whether any file is unsaved. Untracked, like [`Db::is_unsaved`].
    fn is_being_edited(&self) -> bool;

    /// What is kept of a root between edits, until [`Database::keep_roots`] evicts it.
    /// It can outlive the database, so it holds none of salsa's ids.
    fn evaluation(&self, root: &Root) -> Arc<SharedEvaluation>;

    fn as_database(&self) -> &Database;

    /// A handle for another thread. What is read through it is no dependency of the running query.
    fn handle(&self) -> Database;

    /// A database with the same inputs and no results, whose memory goes when it is dropped. Its
    /// work is cancelled with this handle's.
    fn scratch(&self) -> Database;

    /// Unwinds once this handle's work is cancelled. Unlike the handle, it can cross threads.
    fn cancellation_check(&self) -> Box<dyn Fn() + Send + Sync>;
}

#[salsa::db]
#[derive(Clone)]
pub struct Database {
    storage: salsa::Storage<Database>,
    file_system: Arc<dyn FileSystem + Send + Sync>,
    /// By every spelling that was asked for, with the metadata from just before the file was read.
    files: Arc<DashMap<PathBuf, (File, Option<Metadata>), FxBuildHasher>>,
    timestamps: Arc<DashMap<PathBuf, Timestamp, FxBuildHasher>>,
    unsaved: Arc<FxHashMap<PathBuf, Arc<str>>>,
    evaluations: Arc<DashMap<Root, Arc<SharedEvaluation>>>,
    pub(crate) parses: Arc<ParseCache>,
    cpp_indexes: Arc<CppIndexes>,
    /// What the editor has open as TableGen, under a name that C++ has too.
    opened_as_tablegen: Arc<FxHashSet<PathBuf>>,
    edits: usize,
    write_is_pending: Arc<AtomicBool>,
    /// For a scratch database, the cancellation check of the one that it works for.
    owner: Option<Arc<dyn Fn() + Send + Sync>>,
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn file(&self, path: &Path) -> File {
        if let Some(known) = self.files.get(path) {
            return known.0;
        }
        let metadata = self.file_system.metadata(path);
        let real_path = match metadata {
            Some(_) => self.real_path(path),
            None => self.real_path_of_absent(path),
        };
        let read_first = || {
            let saved = metadata.and_then(|_| self.file_system.read(&real_path).ok());
            let text = self.unsaved.get(&real_path).or(saved.as_ref()).cloned();
            let (readable, text) = (text.is_some(), text.unwrap_or_default());
            let file = File::builder(real_path.clone(), readable, text.clone(), saved, text.len())
                .durability(Durability::HIGH)
                .saved_text_durability(Durability::MEDIUM)
                .text_durability(self.text_durability(&real_path));
            (file.new(self), metadata)
        };
        let known = *self.files.entry(real_path.clone()).or_insert_with(read_first);
        self.files.insert(path.to_owned(), known);
        known.0
    }

    fn modified(&self, path: &Path) -> Option<SystemTime> {
        let read_first = || {
            Timestamp::builder(self.file_system.modified(path))
                .durability(Durability::HIGH)
                .new(self)
        };
        let timestamp = *self.timestamps.entry(path.to_owned()).or_insert_with(read_first);
        timestamp.modified(self)
    }

    fn file_system(&self) -> &dyn FileSystem {
        &*self.file_system
    }

    fn is_unsaved(&self, file: File) -> bool {
        self.unsaved.contains_key(file.path(self))
    }

    fn evaluation(&self, root: &Root) -> Arc<SharedEvaluation> {
        self.evaluations.entry(root.clone()).or_default().clone()
    }

    fn is_being_edited(&self) -> bool {
        self.owner.is_none() && !self.unsaved.is_empty()
    }

    fn as_database(&self) -> &Database {
        self
    }

    fn handle(&self) -> Database {
        self.clone()
    }

    fn scratch(&self) -> Database {
        self.adopt(self.with_same_inputs())
    }

    fn cancellation_check(&self) -> Box<dyn Fn() + Send + Sync> {
        if let Some(owner) = self.owner.clone() {
            return Box::new(move || owner());
        }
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
    pub fn new(file_system: Arc<dyn FileSystem + Send + Sync>, settings: Settings) -> Database {
        let db = Database {
            storage: salsa::Storage::default(),
            cpp_indexes: Arc::new(CppIndexes::new(file_system.clone())),
            file_system,
            files: Arc::default(),
            timestamps: Arc::default(),
            unsaved: Arc::default(),
            evaluations: Arc::default(),
            parses: Arc::default(),
            opened_as_tablegen: Arc::default(),
            edits: 0,
            write_is_pending: Arc::default(),
            owner: None,
        };
        _ = Workspace::builder(settings, 0).durability(Durability::HIGH).new(&db);
        db
    }

    /// As [`Db::scratch`], with other files and no unsaved text.
    pub fn scratch_on(&self, file_system: Arc<dyn FileSystem + Send + Sync>) -> Database {
        self.adopt(Database::new(file_system, user_settings(self).clone()))
    }

    fn adopt(&self, scratch: Database) -> Database {
        let owner = self.owner.clone().or_else(|| Some(self.cancellation_check().into()));
        Database { owner, parses: ParseCache::below(&self.parses), ..scratch }
    }

    /// Makes two scratch databases parse once what they have in common.
    pub fn sharing_parses(both: [Database; 2]) -> [Database; 2] {
        let shared = both[0].parses.clone();
        both.map(|db| Database { parses: shared.clone(), ..db })
    }

    /// Lets `next` replay the statements that it has in common with `done`. That overwrites the
    /// records of `done`, so this database must not be asked about it again.
    pub fn hand_over_evaluation(&self, done: &Root, next: &Root) {
        if let Some((_, evaluation)) = self.evaluations.remove(done) {
            self.evaluations.insert(next.clone(), evaluation);
        }
    }

    /// With no results. Nothing that happens to this one reaches it.
    pub fn with_same_inputs(&self) -> Database {
        let empty = Database::new(self.file_system.clone(), user_settings(self).clone());
        Database {
            unsaved: self.unsaved.clone(),
            cpp_indexes: self.cpp_indexes.clone(),
            opened_as_tablegen: self.opened_as_tablegen.clone(),
            ..empty
        }
    }

    pub(crate) fn cpp_sources(
        &self,
        folder: &Path,
        extent: Extent,
        freshness: Freshness,
    ) -> cpp::Sources {
        self.cpp_indexes.sources(
            folder,
            extent,
            freshness,
            self.unsaved.clone(),
            self.cancellation_check(),
        )
    }

    /// Untracked, so no query may ask.
    pub fn is_cpp(&self, path: &Path) -> bool {
        cpp::is_source(path) && !self.opened_as_tablegen.contains(path)
    }

    pub fn set_opened_as_tablegen(&mut self, path: &Path, is_tablegen: bool) {
        let paths = Arc::make_mut(&mut self.opened_as_tablegen);
        match is_tablegen && cpp::is_source(path) {
            true => paths.insert(path.to_owned()),
            false => paths.remove(path),
        };
    }

    pub fn set_settings(&mut self, settings: Settings) {
        let workspace = Workspace::get(self);
        if *workspace.settings(self) != settings {
            self.cancel_readers();
            workspace.set_settings(self).with_durability(Durability::HIGH).to(settings);
        }
    }

    /// Untracked, so no query may ask.
    pub fn unsaved_text(&self, path: &Path) -> Option<Arc<str>> {
        self.unsaved.get(path).cloned()
    }

    pub fn set_unsaved_text(&mut self, path: &Path, text: Option<Arc<str>>) {
        let file = self.file(path);
        let path = file.path(self).to_owned();
        let unsaved = Arc::make_mut(&mut self.unsaved);
        let is_opened = text.is_some() && !unsaved.contains_key(&path);
        match text {
            Some(text) => unsaved.insert(path, text),
            None => unsaved.remove(&path),
        };
        self.edits += 1;
        if !self.is_unsaved(file) {
            self.reload_saved(file);
        }
        // Lowering the durability reruns every reader of the file, so do it before a keystroke.
        if !self.reload(file) && is_opened {
            self.set_text(file, file.text(self).clone());
        }
    }

    /// The known paths that may no longer lead to what was read.
    pub fn stale_paths(&self) -> Vec<PathBuf> {
        // Readers must not wait for the map while the disk is slow.
        let mut known: Vec<_> = self.files.iter().map(|it| (it.key().clone(), it.1)).collect();
        known.retain(|(path, old)| {
            self.unwind_if_revision_cancelled();
            *old == Some(Metadata::File { stamp: None }) || *old != self.file_system.metadata(path)
        });
        let touched = self.stale_timestamps().into_iter().map(|(path, _)| path);
        let stale = known.into_iter().map(|(path, _)| path).chain(touched);
        stale.chain(self.cpp_indexes.stale_folders()).collect()
    }

    fn stale_timestamps(&self) -> Vec<(PathBuf, Timestamp)> {
        let mut known: Vec<_> = self.timestamps.iter().map(|it| (it.key().clone(), *it)).collect();
        known.retain(|(path, old)| old.modified(self) != self.file_system.modified(path));
        known
    }

    /// Reads again the files at `paths` and all that are stale. Returns whether anything changed.
    pub fn reload_paths(&mut self, paths: &[PathBuf]) -> bool {
        let named: Vec<PathBuf> = paths.iter().map(|path| self.real_path(path)).collect();
        let is_readable = |path| self.files.get(path).is_some_and(|it| it.0.readable(self));
        let mut layout_changed = !named.iter().all(is_readable);
        let cpp_changed = self.cpp_indexes.invalidate(&named);
        let mut files = FxHashSet::default();
        for path in named.into_iter().chain(self.stale_paths()) {
            let Some(file) = self.files.get(&path).map(|known| known.0) else { continue };
            if file.path(self) != self.real_path(&path) {
                // A link has changed, and a result may hold the file that it led to.
                self.rebuild();
                return true;
            }
            self.files.insert(path.clone(), (file, self.file_system.metadata(&path)));
            files.insert(file);
        }
        let mut text_changed = false;
        for (path, timestamp) in self.stale_timestamps() {
            let modified = self.file_system.modified(&path);
            self.cancel_readers();
            timestamp.set_modified(self).with_durability(Durability::HIGH).to(modified);
            text_changed = true;
        }
        for file in files {
            let was_readable = file.readable(self);
            text_changed |= self.reload_saved(file) | self.reload(file);
            layout_changed |= file.readable(self) != was_readable;
        }
        if layout_changed {
            let workspace = Workspace::get(self);
            let version = workspace.layout_version(self) + 1;
            self.cancel_readers();
            workspace.set_layout_version(self).with_durability(Durability::HIGH).to(version);
        }
        text_changed || layout_changed || cpp_changed
    }

    /// Evicts all other roots, and each evaluation that has a successor. Returns whether there was
    /// anything to free.
    pub fn keep_roots(&mut self, roots: &[Root]) -> bool {
        let stays = |root: &Root, evaluation: &SharedEvaluation| {
            roots.contains(root) && evaluation.successor().is_none()
        };
        let is_due = self.evaluations.iter().any(|it| !stays(it.key(), it.value()))
            || self.unsaved.is_empty() && !self.files.is_empty()
            || self.edits > MANY_EDITS && self.files.len() > MANY_FILES;
        if is_due {
            self.rebuild();
            // These clones outlive the map's, so that another thread frees the evicted ones.
            let all: Vec<_> = self.evaluations.iter().map(|it| it.value().clone()).collect();
            self.evaluations.retain(|root, _| roots.contains(root));
            self.evaluations.alter_all(|_, old| old.successor().cloned().unwrap_or(old));
            drop_elsewhere(all);
        }
        is_due
    }

    pub fn evaluated_roots(&self) -> Vec<Root> {
        self.evaluations.iter().map(|it| it.key().clone()).collect()
    }

    /// Drops every file and result, which salsa cannot do one by one. The evaluations stay, and so
    /// do the parses that they hold.
    fn rebuild(&mut self) {
        self.cancel_readers();
        let (evaluations, parses) = (self.evaluations.clone(), self.parses.clone());
        let fresh = Database { evaluations, parses, ..self.with_same_inputs() };
        drop_elsewhere(std::mem::replace(self, fresh));
    }

    /// Returns whether the saved text changed.
    fn reload_saved(&mut self, file: File) -> bool {
        let text = self.file_system.read(file.path(self)).ok();
        let has_changed = *file.saved_text(self) != text;
        if has_changed {
            self.cancel_readers();
            file.set_saved_text(self).with_durability(Durability::MEDIUM).to(text);
        }
        has_changed
    }

    /// Takes the unsaved text, or else the saved. Returns whether the text changed.
    fn reload(&mut self, file: File) -> bool {
        let text = self.unsaved.get(file.path(self)).or(file.saved_text(self).as_ref()).cloned();
        if file.readable(self) != text.is_some() {
            self.cancel_readers();
            file.set_readable(self).with_durability(Durability::HIGH).to(text.is_some());
        }
        let text = text.unwrap_or_default();
        let has_changed = *file.text(self) != text;
        if has_changed {
            self.set_text(file, text);
        }
        has_changed
    }

    fn set_text(&mut self, file: File, text: Arc<str>) {
        let durability = self.text_durability(file.path(self));
        self.cancel_readers();
        file.set_text(self).with_durability(durability).to(text);
    }

    /// Waits until every other handle is dropped. A setter would too, but its signal does not
    /// reach [`Db::cancellation_check`].
    fn cancel_readers(&mut self) {
        self.write_is_pending.store(true, Ordering::Relaxed);
        self.trigger_cancellation();
        self.write_is_pending.store(false, Ordering::Relaxed);
    }

    /// An open file keeps its path, even if a link to it changes.
    fn real_path(&self, path: &Path) -> PathBuf {
        let open = self.unsaved.get_key_value(path);
        open.map_or_else(|| self.file_system.canonical(path), |(path, _)| path.clone())
    }

    /// Most paths are failed searches for an include, and share a few folders.
    fn real_path_of_absent(&self, path: &Path) -> PathBuf {
        let in_folder = || {
            let folder = path.ancestors().skip(1).find(|it| self.file_system().is_folder(it))?;
            Some(self.canonical(folder).join(path.strip_prefix(folder).ok()?))
        };
        let is_plain = path.is_absolute() && !self.unsaved.contains_key(path);
        is_plain.then(in_folder).flatten().unwrap_or_else(|| self.real_path(path))
    }

    fn text_durability(&self, path: &Path) -> Durability {
        if self.unsaved.contains_key(path) { Durability::LOW } else { Durability::MEDIUM }
    }
}
