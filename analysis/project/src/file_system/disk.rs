//! The operating system's files and environment.

use std::ffi::OsString;
use std::fs::File;
use std::hash::BuildHasher;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::iter;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxBuildHasher;

use super::{FileSystem, Metadata, Paths};

/// A larger file counts as unreadable.
pub const MAX_FILE_BYTES: u64 = 64 << 20;
/// The coarsest step of a file system's clock. Two writes within it can get the same time.
const CLOCK_STEP: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Disk;

impl FileSystem for Disk {
    fn metadata(&self, path: &Path) -> Option<Metadata> {
        let found = path.metadata().ok()?;
        if !found.is_file() {
            return Some(if found.is_dir() { Metadata::Folder } else { Metadata::Special });
        }
        let time = found.modified().ok();
        let time = time.filter(|it| it.elapsed().unwrap_or_else(|it| it.duration()) > CLOCK_STEP);
        // `Permissions` does not implement `Hash`.
        let state = time.map(|time| (time, found.len(), format!("{:?}", found.permissions())));
        Some(Metadata::File { stamp: state.map(|state| FxBuildHasher.hash_one(state)) })
    }

    fn read(&self, path: &Path) -> io::Result<Arc<str>> {
        let len = match path.metadata() {
            Ok(found) if found.is_dir() => Err(io::Error::other("it is a folder")),
            // Opening one could block for ever.
            Ok(found) if !found.is_file() => Err(io::Error::other("it is a pipe or a device")),
            Ok(found) if found.len() > MAX_FILE_BYTES => Err(ErrorKind::FileTooLarge.into()),
            Ok(found) => Ok(found.len()),
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Err(error),
            Err(error) if path.is_symlink() => Err(io::Error::other(error)),
            Err(_) => Err(ErrorKind::NotFound.into()),
        }?;
        let mut bytes = Vec::with_capacity(len as usize);
        // A file in `/proc` can report a length of 0 and never end.
        File::open(path)?.take(len).read_to_end(&mut bytes)?;
        Ok(encoding_rs::UTF_8.decode_without_bom_handling(&bytes).0.into())
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn BufRead>> {
        let found = path.metadata()?;
        if !found.is_file() {
            return Err(io::Error::other("it is a folder, a pipe or a device"));
        }
        Ok(Box::new(BufReader::with_capacity(64 << 10, File::open(path)?.take(found.len()))))
    }

    fn modified(&self, path: &Path) -> Option<SystemTime> {
        path.metadata().ok()?.modified().ok()
    }

    fn list(&self, folder: &Path) -> Paths<'_> {
        Box::new(folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()))
    }

    fn walk(&self, folder: &Path, depth: usize, markers: &'static [&str]) -> Paths<'_> {
        let start = Entry { path: folder.to_owned(), is_folder: true, depth, ignores: Vec::new() };
        let mut pending = self.children(&start, &[]);
        Box::new(iter::from_fn(move || {
            let entry = pending.pop()?;
            pending.extend(self.children(&entry, markers));
            Some(entry.path)
        }))
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        canonical_path(path)
    }

    fn env_var(&self, name: &str) -> Option<OsString> {
        std::env::var_os(name)
    }
}

/// A step of a walk. The `ignore` crate's own walk opens any `.gitignore`, and hangs on a pipe.
struct Entry {
    path: PathBuf,
    is_folder: bool,
    /// How many levels below it are still wanted.
    depth: usize,
    /// Of the folders above, the outermost first.
    ignores: Vec<Rc<Gitignore>>,
}

impl Disk {
    fn children(&self, parent: &Entry, markers: &[&str]) -> Vec<Entry> {
        if !parent.is_folder || parent.depth == 0 {
            return Vec::new();
        }
        let listing = parent.path.read_dir().into_iter().flatten().flatten();
        let listing = Vec::from_iter(listing.map(|it| (it.file_name(), it.file_type())));
        let holds = |name: &str| listing.iter().any(|(other, _)| other == name);
        if markers.iter().any(|marker| holds(marker)) {
            return Vec::new();
        }
        let mut ignores = parent.ignores.clone();
        if [".git", ".gitignore", ".ignore"].into_iter().any(holds) {
            ignores.extend(self.ignore_rules(&parent.path).map(Rc::new));
        }
        let visible = listing.iter().filter(|(name, _)| !name.as_encoded_bytes().starts_with(b"."));
        let children = visible.filter_map(|(name, kind)| {
            let (path, is_folder) = (parent.path.join(name), kind.as_ref().ok()?.is_dir());
            let mut verdicts = ignores.iter().rev().map(|rules| rules.matched(&path, is_folder));
            let is_ignored = verdicts.find(|it| !it.is_none()).is_some_and(|it| it.is_ignore());
            let ignores = if is_folder { ignores.clone() } else { Vec::new() };
            (!is_ignored).then(|| Entry { path, is_folder, depth: parent.depth - 1, ignores })
        });
        children.collect()
    }

    fn ignore_rules(&self, folder: &Path) -> Option<Gitignore> {
        let mut rules = GitignoreBuilder::new(folder);
        for name in [".git/info/exclude", ".gitignore", ".ignore"] {
            let text = self.read(&folder.join(name)).unwrap_or_default();
            for line in text.trim_start_matches('\u{feff}').lines() {
                _ = rules.add_line(None, line);
            }
        }
        rules.build().ok()
    }
}

/// [`FileSystem::canonical`] on the disk.
pub fn canonical_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolved = path.ancestors().find_map(|existing| {
        // On Windows, the standard library's answer starts with `\\?\`.
        let mut real = dunce::canonicalize(existing).ok()?;
        real.extend(path.strip_prefix(existing).ok()?);
        Some(real)
    });
    resolved.unwrap_or(path)
}
