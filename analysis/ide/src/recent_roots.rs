//! The roots that were evaluated for C++ files, which would otherwise go after each request.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use project::{Db, Root};

/// The records of all but the latest root: about as many as a large target has.
const MAX_RECORDS: usize = 100_000;

/// The latest comes first.
#[derive(Clone, Default)]
pub(crate) struct RecentRoots(Arc<Mutex<Vec<Entry>>>);

struct Entry {
    root: Root,
    records: usize,
    /// The file that last needed it.
    user: PathBuf,
}

impl RecentRoots {
    pub(crate) fn note(&self, root: &Root, records: usize, user: &Path) {
        let mut entries = self.0.lock();
        entries.retain(|it| it.root != *root);
        let mut total = 0;
        entries.retain(|it| {
            total += it.records;
            total <= MAX_RECORDS
        });
        entries.insert(0, Entry { root: root.clone(), records, user: user.to_owned() });
    }

    /// Those whose file is still open.
    pub(crate) fn in_use(&self, db: &dyn Db) -> Vec<Root> {
        let mut entries = self.0.lock();
        entries.retain(|it| db.is_unsaved(db.file(&it.user)));
        entries.iter().map(|it| it.root.clone()).collect()
    }
}
