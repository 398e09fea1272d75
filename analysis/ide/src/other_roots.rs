//! The roots of a file besides the chosen one. They are evaluated one at a time, and not kept.

use std::path::Path;

use project::{Database, Db, Root};
use records::threads::drop_elsewhere;

use crate::{Analysis, Cancellable};

/// A file with more roots is a library.
pub(crate) const MAX_ROOTS: usize = 16;

impl Analysis {
    /// For a library, only those that are `in_use`.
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
            in_use.iter().filter(is_other).cloned().collect()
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
