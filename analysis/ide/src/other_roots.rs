//! The roots of a file besides the chosen one. They are evaluated one at a time, and not kept.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::thread;

use project::{Database, Db, Root, RootId, Settings};
use records::Diagnostic;
use records::threads::{drop_elsewhere, spawn_in};

use crate::queries::{reads, text_hash};
use crate::{Analysis, Cancellable};

/// A file with more roots is a library.
pub(crate) const MAX_ROOTS: usize = 16;

/// All that the diagnostics of a root depend on. It outlives the database.
#[derive(Debug, PartialEq, Eq)]
pub struct RootInputs {
    text_hashes: BTreeMap<PathBuf, u64>,
    settings: Settings,
    settings_problems: Vec<Diagnostic>,
}

impl RootInputs {
    /// This parses nothing.
    pub(crate) fn of(db: &dyn Db, root: &Root) -> RootInputs {
        let files = project::included_files(db, RootId::new(db, root.clone()));
        let top = db.file(root.path());
        RootInputs {
            text_hashes: files.map(|it| (it.path(db).to_owned(), text_hash(db, it))).collect(),
            settings: project::settings_for(db, top).clone(),
            settings_problems: project::settings_problems(db, [top]),
        }
    }
}

impl Analysis {
    pub fn inputs_of(&self, root: &Root) -> Cancellable<RootInputs> {
        self.run(|db| RootInputs::of(db, root))
    }

    /// For a library, only those that are `in_use`, and one more if none of these reads it.
    pub fn other_roots(&self, path: &Path, in_use: &[Root]) -> Cancellable<Vec<Root>> {
        self.run(|db| {
            let all = project::roots_of(db, db.file(path));
            let all = Vec::from_iter(all.into_iter().map(|root| root.root(db)));
            let Some((&chosen, others)) = all.split_first() else { return Vec::new() };
            if all.len() <= MAX_ROOTS {
                return others.iter().copied().cloned().collect();
            }
            let is_other = |root: &&Root| {
                *root != chosen && others.iter().any(|other| other.path() == root.path())
            };
            let mut roots = Vec::from_iter(in_use.iter().filter(is_other));
            let path = db.file(path).path(db);
            let is_reader = |root: &Root| reads(db, RootId::new(db, root.clone()), path);
            if !is_reader(chosen) && !roots.iter().any(|root| is_reader(root)) {
                roots.extend(others.iter().copied().find(|root| is_reader(root)));
            }
            roots.into_iter().cloned().collect()
        })
    }
}

/// Runs `work` in a scratch database.
pub(crate) fn in_scratch<T>(db: &dyn Db, work: impl FnOnce(&dyn Db) -> T) -> T {
    db.cancellation_check()();
    work(&*Scratch::new(db.scratch()))
}

/// As [`in_scratch`], from within a query. A thread can be in the queries of only one database.
pub(crate) fn in_scratch_thread<T: Send>(db: &dyn Db, work: impl FnOnce(&dyn Db) -> T + Send) -> T {
    let scratch = db.scratch();
    let result =
        thread::scope(|scope| spawn_in(scope, move || work(&*Scratch::new(scratch))).join());
    result.unwrap_or_else(|panic| resume_unwind(panic))
}

/// A database that another thread frees, so that an edit that cancels its work need not wait for that.
pub(crate) struct Scratch(Option<Database>);

impl Scratch {
    pub(crate) fn new(db: Database) -> Scratch {
        Scratch(Some(db))
    }
}

impl Deref for Scratch {
    type Target = Database;

    fn deref(&self) -> &Database {
        self.0.as_ref().expect("only the drop takes it")
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        drop_elsewhere(self.0.take());
    }
}
