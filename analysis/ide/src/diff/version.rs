//! The two states of the files that are compared. In each pair here, the old one comes first.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::thread;

use project::{Database, Db, FileSystem};
use records::threads::spawn_in;

use crate::other_roots::Scratch;

pub(super) struct Version {
    revision: Option<(String, Arc<dyn FileSystem + Send + Sync>)>,
}

impl Version {
    pub(super) const NOW: Version = Version { revision: None };

    pub(super) fn at(name: &str, files: Arc<impl FileSystem + Send + Sync + 'static>) -> Version {
        Version { revision: Some((name.to_owned(), files)) }
    }

    /// As in "errors at `HEAD`".
    pub(super) fn place(&self) -> String {
        let at = |(name, _): &(String, _)| format!("at `{name}`");
        self.revision.as_ref().map_or("in the working tree".to_owned(), at)
    }
}

/// With the settings of `db`, and no results.
pub(super) fn open_both(db: &dyn Db, versions: &[Version; 2]) -> [Scratch; 2] {
    let open = |version: &Version| match &version.revision {
        Some((_, files)) => db.as_database().scratch_on(files.clone()),
        None => db.scratch(),
    };
    Database::sharing_parses(versions.each_ref().map(open)).map(Scratch::new)
}

/// Works on both versions at once.
pub(super) fn on_both<I: Send, T: Send>(
    [old_db, new_db]: [&Database; 2],
    [old, new]: [I; 2],
    work: impl Fn(&dyn Db, I) -> T + Sync,
) -> [T; 2] {
    let (old_db, work) = (old_db.handle(), &work);
    thread::scope(|scope| {
        let old = spawn_in(scope, move || work(&old_db, old));
        let new = work(new_db, new);
        [old.join().unwrap_or_else(|panic| resume_unwind(panic)), new]
    })
}
