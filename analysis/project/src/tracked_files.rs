//! The file system as queries see it. Each answer is a query of its own, so that a new file reruns
//! only what asked for it, and not the reading of a whole build.

use std::ffi::OsString;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::db::{Database, Db, current_file_system};
use crate::file_system::{FileSystem, Metadata, Paths};

/// A longer walk is not kept, as the caller may stop long before its end.
const MAX_KEPT_ENTRIES: usize = 20_000;

impl FileSystem for Database {
    fn metadata(&self, path: &Path) -> Option<Metadata> {
        kind(self, path.to_owned(), ())
    }

    fn read(&self, path: &Path) -> io::Result<Arc<str>> {
        current_file_system(self).read(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn BufRead>> {
        current_file_system(self).open(path)
    }

    fn modified(&self, path: &Path) -> Option<SystemTime> {
        Db::modified(self, path)
    }

    fn list(&self, folder: &Path) -> Paths<'_> {
        Box::new(entries(self, folder.to_owned(), ()).iter().cloned())
    }

    fn walk(&self, folder: &Path, depth: usize, markers: &'static [&str]) -> Paths<'_> {
        match short_walk(self, folder.to_owned(), depth, markers) {
            Some(entries) => Box::new(entries.iter().cloned()),
            None => current_file_system(self).walk(folder, depth, markers),
        }
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        canonical(self, path.to_owned(), ()).clone()
    }

    fn env_var(&self, name: &str) -> Option<OsString> {
        self.file_system().env_var(name)
    }
}

/// Without a file's stamp, which changes with its text.
#[salsa::tracked(returns(copy))]
fn kind(db: &dyn Db, path: PathBuf, _key: ()) -> Option<Metadata> {
    current_file_system(db).metadata(&path).map(|found| match found {
        Metadata::File { .. } => Metadata::File { stamp: None },
        other => other,
    })
}

#[salsa::tracked]
fn entries(db: &dyn Db, folder: PathBuf, _key: ()) -> Vec<PathBuf> {
    let mut entries = Vec::from_iter(current_file_system(db).list(&folder));
    entries.sort();
    entries
}

#[salsa::tracked]
fn short_walk(
    db: &dyn Db,
    folder: PathBuf,
    depth: usize,
    markers: &'static [&'static str],
) -> Option<Vec<PathBuf>> {
    let walk = current_file_system(db).walk(&folder, depth, markers);
    Some(Vec::from_iter(walk.take(MAX_KEPT_ENTRIES))).filter(|it| it.len() < MAX_KEPT_ENTRIES)
}

#[salsa::tracked]
fn canonical(db: &dyn Db, path: PathBuf, _key: ()) -> PathBuf {
    current_file_system(db).canonical(&path)
}
