//! The operating system's files and environment.

use std::ffi::OsString;
use std::fs::File;
use std::hash::BuildHasher;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use ignore::{DirEntry, WalkBuilder};
use rustc_hash::FxBuildHasher;

use super::{FileSystem, Metadata, Paths};

/// A larger file counts as unreadable.
pub const MAX_FILE_BYTES: u64 = 64 << 20;
/// The coarsest step of a file system's clock. Two writes within it can get the same time.
const CLOCK_STEP: Duration = Duration::from_secs(2);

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
        let is_marked = |entry: &DirEntry| {
            entry.file_type().is_some_and(|kind| kind.is_dir())
                && markers.iter().any(|marker| entry.path().join(marker).exists())
        };
        let mut walk = WalkBuilder::new(folder);
        walk.max_depth(Some(depth)).parents(false).git_global(false).require_git(false);
        let entries = walk.filter_entry(move |entry| !is_marked(entry)).build();
        Box::new(entries.flatten().map(DirEntry::into_path))
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        canonical_path(path)
    }

    fn env_var(&self, name: &str) -> Option<OsString> {
        std::env::var_os(name)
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
