//! Files in memory, with no links, no ignore files and no environment.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::hash::BuildHasher;
use std::io::{self, BufRead, Cursor, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use parking_lot::RwLock;
use rustc_hash::FxBuildHasher;

use super::{FileSystem, Metadata, Paths};

/// Clones share their files. A folder exists if a file is below it, and `/` is the current one.
#[derive(Clone, Default)]
pub struct MemoryFileSystem {
    texts: Arc<RwLock<BTreeMap<PathBuf, Arc<str>>>>,
    /// The paths in the order in which they were written, which stands in for a clock.
    writes: Arc<RwLock<Vec<PathBuf>>>,
}

impl MemoryFileSystem {
    pub fn write(&self, path: impl AsRef<Path>, text: &str) {
        let path = self.canonical(path.as_ref());
        self.texts.write().insert(path.clone(), text.into());
        self.writes.write().push(path);
    }
}

impl FileSystem for MemoryFileSystem {
    fn metadata(&self, path: &Path) -> Option<Metadata> {
        let text = self.texts.read().get(&self.canonical(path)).cloned();
        let file = text.map(|text| Metadata::File { stamp: Some(FxBuildHasher.hash_one(text)) });
        file.or_else(|| self.list(path).next().map(|_| Metadata::Folder))
    }

    fn read(&self, path: &Path) -> io::Result<Arc<str>> {
        let text = self.texts.read().get(&self.canonical(path)).cloned();
        text.ok_or_else(|| match self.metadata(path) {
            Some(_) => io::Error::other("it is a folder"),
            None => ErrorKind::NotFound.into(),
        })
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn BufRead>> {
        Ok(Box::new(Cursor::new(Arc::<[u8]>::from(self.read(path)?))))
    }

    fn modified(&self, path: &Path) -> Option<SystemTime> {
        let path = self.canonical(path);
        let position = self.writes.read().iter().rposition(|written| *written == path)?;
        Some(SystemTime::UNIX_EPOCH + Duration::from_secs(position as u64))
    }

    fn list(&self, folder: &Path) -> Paths<'_> {
        let (files, prefix) = (self.texts.read(), self.canonical(folder));
        let names = files.keys().filter_map(|file| file.strip_prefix(&prefix).ok()?.iter().next());
        Box::new(BTreeSet::from_iter(names.map(|name| folder.join(name))).into_iter())
    }

    fn walk(&self, folder: &Path, depth: usize, markers: &'static [&str]) -> Paths<'_> {
        let is_skipped = |path: &Path| {
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'))
                || markers.iter().any(|marker| self.metadata(&path.join(marker)).is_some())
        };
        let entries = self.list(folder).filter(move |path| depth > 0 && !is_skipped(path));
        Box::new(entries.flat_map(move |path| self.walk(&path, depth - 1, markers).chain([path])))
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        let mut canonical = PathBuf::from("/");
        for component in path.components() {
            match component {
                Component::ParentDir => _ = canonical.pop(),
                Component::CurDir => {}
                other => canonical.push(other),
            }
        }
        canonical
    }

    fn env_var(&self, _: &str) -> Option<OsString> {
        None
    }
}
