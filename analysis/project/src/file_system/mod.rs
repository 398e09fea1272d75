//! The only way to files, folders and the environment.

mod cached;
mod disk;
mod memory;

use std::ffi::OsString;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use rustc_hash::FxHashSet;

pub use self::cached::Cached;
pub use self::disk::{Disk, MAX_FILE_BYTES, canonical_path};
pub use self::memory::MemoryFileSystem;

/// A stray file in a home folder must not make us walk all of it.
pub(crate) const MAX_ENTRIES: usize = if cfg!(test) { 300 } else { 1_000_000 };

pub type Paths<'a> = Box<dyn Iterator<Item = PathBuf> + 'a>;

/// Every method follows symbolic links, except [`FileSystem::walk`].
pub trait FileSystem {
    /// `None` if nothing is at `path`.
    fn metadata(&self, path: &Path) -> Option<Metadata>;

    /// The error is `NotFound` only if nothing is at `path`, not even a broken link.
    fn read(&self, path: &Path) -> io::Result<Arc<str>>;

    /// For a file that may be too large for [`FileSystem::read`].
    fn open(&self, path: &Path) -> io::Result<Box<dyn BufRead>>;

    /// When the file was last written.
    fn modified(&self, path: &Path) -> Option<SystemTime>;

    /// The entries of a folder, in any order.
    fn list(&self, folder: &Path) -> Paths<'_>;

    /// What is at most `depth` levels below `folder`, in any order. It skips what is hidden or
    /// ignored, and the contents of each subfolder that holds one of `markers`.
    fn walk(&self, folder: &Path, depth: usize, markers: &'static [&str]) -> Paths<'_>;

    /// The path as results spell it: absolute, with links resolved as far as it exists.
    fn canonical(&self, path: &Path) -> PathBuf;

    fn env_var(&self, name: &str) -> Option<OsString>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metadata {
    /// The stamp changes with the file. It is `None` while a write could leave it the same.
    File {
        stamp: Option<u64>,
    },
    Folder,
    /// A pipe or a device.
    Special,
}

impl dyn FileSystem + '_ {
    pub fn is_folder(&self, path: &Path) -> bool {
        self.metadata(path) == Some(Metadata::Folder)
    }

    pub(crate) fn holds_any(&self, folder: &Path, names: &[&str]) -> bool {
        names.iter().any(|name| self.metadata(&folder.join(name)).is_some())
    }

    pub(crate) fn subfolders(&self, folder: &Path) -> Vec<PathBuf> {
        self.list(folder).filter(|path| self.is_folder(path)).collect()
    }

    /// Git leaves an empty folder for a submodule that is not checked out.
    pub(crate) fn empty_folder_above<'a>(&self, absent: &'a Path) -> Option<&'a Path> {
        let nearest = absent.ancestors().find(|folder| self.is_folder(folder))?;
        (nearest != absent && self.list(nearest).next().is_none()).then_some(nearest)
    }

    /// Keeps the first spelling of each path.
    pub(crate) fn distinct(&self, paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
        let mut seen = FxHashSet::default();
        paths.into_iter().filter(|path| seen.insert(self.canonical(path))).collect()
    }
}
