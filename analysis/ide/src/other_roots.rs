//! The roots of a file besides the chosen one. They are evaluated one at a time, and not kept.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use project::{Database, Db, Root, RootId, Settings};
use records::Diagnostic;
use records::threads::drop_elsewhere;

use crate::checking::reads;
use crate::queries::text_hash;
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

impl Analysis {
    /// This parses nothing.
    pub fn inputs_of(&self, root: &Root) -> Cancellable<RootInputs> {
        self.run(|db| {
            let files = project::included_files(db, RootId::new(db, root.clone()));
            let top = db.file(root.path());
            RootInputs {
                text_hashes: files.map(|it| (it.path(db).to_owned(), text_hash(db, it))).collect(),
                settings: project::settings_for(db, top).clone(),
                settings_problems: project::settings_problems(db, [top]),
            }
        })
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

/// Runs `work` in a scratch database. Another thread frees it, also if an edit cancels the work.
pub(crate) fn in_scratch<T>(db: &dyn Db, work: impl FnOnce(&dyn Db) -> T) -> T {
    struct Scratch(Option<Database>);

    impl Drop for Scratch {
        fn drop(&mut self) {
            drop_elsewhere(self.0.take());
        }
    }

    db.cancellation_check()();
    let mut scratch = Scratch(None);
    work(scratch.0.insert(db.scratch()))
}
