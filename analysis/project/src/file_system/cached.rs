//! Asks another file system about each path once. The many databases of one `check` all look for
//! the same headers and build files.

use std::ffi::OsString;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::{FileSystem, Metadata, Paths};

/// Keyed by text, which hashes far quicker than a path and tells `a/` from `a`.
type ByPath<T> = DashMap<OsString, T, FxBuildHasher>;

/// It notices no change, so it suits only a short run.
#[derive(Default)]
pub struct Cached<F> {
    inner: F,
    metadata: ByPath<Option<Metadata>>,
    canonical: ByPath<PathBuf>,
    /// `None` for a file that cannot be read.
    texts: ByPath<Option<Arc<str>>>,
}

impl<F: FileSystem> FileSystem for Cached<F> {
    fn metadata(&self, path: &Path) -> Option<Metadata> {
        remembered(&self.metadata, path, || self.inner.metadata(path))
    }

    fn read(&self, path: &Path) -> io::Result<Arc<str>> {
        // A database keeps all that it reads anyway, but the index of C++ does not.
        let text = || remembered(&self.texts, path, || self.inner.read(path).ok());
        (!cpp::is_source(path)).then(text).flatten().map_or_else(|| self.inner.read(path), Ok)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn BufRead>> {
        self.inner.open(path)
    }

    fn modified(&self, path: &Path) -> Option<SystemTime> {
        self.inner.modified(path)
    }

    fn list(&self, folder: &Path) -> Paths<'_> {
        self.inner.list(folder)
    }

    fn walk(&self, folder: &Path, depth: usize, markers: &'static [&str]) -> Paths<'_> {
        self.inner.walk(folder, depth, markers)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        remembered(&self.canonical, path, || self.inner.canonical(path))
    }

    fn env_var(&self, name: &str) -> Option<OsString> {
        self.inner.env_var(name)
    }
}

fn remembered<T: Clone>(known: &ByPath<T>, path: &Path, ask: impl FnOnce() -> T) -> T {
    known.get(path.as_os_str()).map(|it| it.clone()).unwrap_or_else(|| {
        let answer = ask();
        known.insert(path.into(), answer.clone());
        answer
    })
}
