//! The files as they were at a git revision.
//!
//! What git does not track comes from the disk: all outside the repository, ignored files and build
//! folders. Any other file that the revision lacks is absent. A submodule is at its recorded commit.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::{self, BufRead, Cursor, ErrorKind};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use dashmap::DashMap;

use crate::changes::have_same_lines;
use crate::cpp_scan::OTHER_TREES;
use crate::file_system::{Disk, FileSystem, Metadata, Paths, canonical_path};
use crate::git::{Entry, GitError, GitResult, Revision, Submodule, files_in_work_tree};
use crate::layout::is_source;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub struct RevisionFileSystem {
    revision: Revision,
    /// By the id of their blobs.
    texts: DashMap<Box<str>, Arc<str>>,
    failure: OnceLock<GitError>,
}

/// A canonical path with its source, or another path to follow.
type Step<'a> = ControlFlow<(PathBuf, Source<'a>), PathBuf>;

enum Source<'a> {
    /// By the revision itself, or by that of a submodule.
    Tracked(&'a Revision, &'a Entry),
    Disk,
    Absent,
}

impl RevisionFileSystem {
    /// Of the one repository that holds all `paths`, which need not exist.
    pub fn open(name: &str, paths: &[PathBuf]) -> GitResult<RevisionFileSystem> {
        let paths = Vec::from_iter(paths.iter().map(|path| canonical_path(path)));
        let folder = paths.iter().flat_map(|path| path.ancestors()).find(|it| it.is_dir());
        let revision = Revision::open(folder.unwrap_or(Path::new(".")), name)?;
        let is_elsewhere = |path: &&PathBuf| {
            let mut below_top = path.ancestors().take_while(|&it| it != revision.top());
            below_top.any(|it| it.parent().is_none() || it.join(".git").exists())
        };
        if let Some(path) = paths.iter().skip(1).find(is_elsewhere) {
            let (path, top) = (path.display(), revision.top().display());
            return Err(GitError(format!("`{path}` is not in the repository `{top}`")));
        }
        Ok(RevisionFileSystem { revision, texts: DashMap::new(), failure: OnceLock::new() })
    }

    /// For a comparison with the work tree, from which a sparse checkout has removed nothing.
    pub fn narrowed_to_checkout(mut self) -> GitResult<RevisionFileSystem> {
        self.revision.narrow_to_checkout().map(|()| self)
    }

    /// The first question that git did not answer. Any result since may be wrong.
    pub fn failure(&self) -> Option<GitError> {
        self.failure.get().cloned()
    }

    /// Whether git does not track the file, so that it is read as it is now.
    pub fn is_from_disk(&self, path: &Path) -> bool {
        matches!(self.locate(path).1, Source::Disk)
    }

    /// The `.td` files that the revision has at `paths`, with those that a walk passes over.
    pub fn tracked_sources(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let files = paths.iter().flat_map(|path| self.revision.files_at(&self.canonical(path)));
        files.filter(|file| is_source(file)).collect()
    }

    /// As [`Self::tracked_sources`], for the files that git would commit now.
    pub fn sources_in_work_tree(&self, paths: &[PathBuf]) -> GitResult<Vec<PathBuf>> {
        let mut files = Vec::new();
        for folder in paths.iter().map(|path| canonical_path(path)) {
            if folder.is_dir() && folder.starts_with(self.revision.top()) {
                files.extend(files_in_work_tree(&folder)?.into_iter().filter(|it| is_source(it)));
            }
        }
        Ok(files)
    }

    /// The canonical path, and where its contents come from.
    fn locate(&self, path: &Path) -> (PathBuf, Source<'_>) {
        let mut path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        for _ in 0..MAX_LINKS {
            if !path.starts_with(self.revision.top()) {
                path = canonical_path(&path);
            }
            let Ok(rest) = path.strip_prefix(self.revision.top()) else {
                return (path, Source::Disk);
            };
            match self.descend(&self.revision, rest) {
                Break(found) => return found,
                Continue(next) => path = next,
            }
        }
        (path, Source::Absent)
    }

    /// Follows a path from the top, and continues with another at a link or a `..`.
    fn descend<'a>(&self, revision: &'a Revision, path: &Path) -> Step<'a> {
        let (mut real, mut rest) = (revision.top().to_owned(), path.components());
        let mut entry = revision.entry(&real).expect("the top is a folder");
        while let Some(component) = rest.next() {
            let child = entry.child(component.as_os_str());
            let whole = |mut start: PathBuf| {
                start.extend(rest.clone());
                start
            };
            match child {
                _ if component == Component::ParentDir => {
                    real.pop();
                    let Some(parent) = revision.entry(&real) else {
                        return Continue(whole(real));
                    };
                    entry = parent;
                }
                Some(Entry::Link(id)) => {
                    let target = self.text(revision, id).unwrap_or_default();
                    return Continue(whole(real.join(&*target)));
                }
                Some(Entry::Submodule(submodule)) => {
                    return self.enter(submodule, &real.join(component), rest.as_path());
                }
                Some(child) => {
                    real.push(component);
                    entry = child;
                }
                None => return self.untracked(revision, &real, whole(real.join(component))),
            }
        }
        Break((real, Source::Tracked(revision, entry)))
    }

    fn enter<'a>(&self, submodule: &'a Submodule, top: &Path, rest: &Path) -> Step<'a> {
        match submodule.revision(top) {
            Ok(Some(revision)) => return self.descend(revision, rest),
            // Shallow submodules lack old commits, which matters only in those with TableGen.
            Err(error) if rest.extension().is_some_and(|it| it == "td") => {
                _ = self.failure.set(error.clone());
            }
            _ => {}
        }
        Break((canonical_path(&PathBuf::from_iter(top.iter().chain(rest))), Source::Disk))
    }

    /// For a path that the revision lacks, below a folder that it has.
    fn untracked<'a>(&self, revision: &Revision, folder: &Path, path: PathBuf) -> Step<'a> {
        if !path.exists() {
            return Break((path, Source::Absent));
        }
        let real = canonical_path(&path);
        if real != path {
            return Continue(real);
        }
        let is_other_tree = |it: &Path| {
            it.ends_with(".git") || OTHER_TREES.iter().any(|marker| it.join(marker).exists())
        };
        let is_on_disk = path.ancestors().take_while(|&it| it != folder).any(is_other_tree)
            || self.noting_failure(revision.ignores(&path)) == Some(true);
        Break((path, if is_on_disk { Source::Disk } else { Source::Absent }))
    }

    fn text(&self, revision: &Revision, id: &str) -> io::Result<Arc<str>> {
        if let Some(known) = self.texts.get(id) {
            return Ok(known.clone());
        }
        let blob = self.noting_failure(revision.blob(id)).ok_or(ErrorKind::Other)?;
        let text: Arc<str> = blob.ok_or(ErrorKind::FileTooLarge)?.into();
        self.texts.insert(id.into(), text.clone());
        Ok(text)
    }

    fn noting_failure<T>(&self, result: GitResult<T>) -> Option<T> {
        result.map_err(|error| self.failure.set(error)).ok()
    }
}

impl FileSystem for RevisionFileSystem {
    fn metadata(&self, path: &Path) -> Option<Metadata> {
        match self.locate(path) {
            (_, Source::Tracked(_, Entry::Folder(_))) => Some(Metadata::Folder),
            (_, Source::Tracked(..)) => Some(Metadata::File { stamp: Some(0) }),
            (real, Source::Disk) => Disk.metadata(&real),
            (_, Source::Absent) => None,
        }
    }

    fn read(&self, path: &Path) -> io::Result<Arc<str>> {
        match self.locate(path) {
            (_, Source::Tracked(revision, Entry::File(id))) => self.text(revision, id),
            (_, Source::Tracked(..)) => Err(io::Error::other("it is a folder")),
            (real, Source::Disk) => Disk.read(&real),
            (_, Source::Absent) => Err(ErrorKind::NotFound.into()),
        }
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn BufRead>> {
        match self.locate(path) {
            (real, Source::Disk) => Disk.open(&real),
            _ => Ok(Box::new(Cursor::new(Arc::<[u8]>::from(self.read(path)?)))),
        }
    }

    /// A file that differs from the disk's counts as just written, so it outdates a build folder.
    fn modified(&self, path: &Path) -> Option<SystemTime> {
        match self.locate(path) {
            (real, Source::Tracked(revision, Entry::File(id))) => {
                match (self.text(revision, id), Disk.read(&real)) {
                    (Ok(text), Ok(saved)) if have_same_lines(&text, &saved) => Disk.modified(&real),
                    _ => Some(SystemTime::now()),
                }
            }
            (real, Source::Tracked(..) | Source::Disk) => Disk.modified(&real),
            (_, Source::Absent) => None,
        }
    }

    fn list(&self, folder: &Path) -> Paths<'_> {
        match self.locate(folder) {
            (_, Source::Tracked(_, entry)) => {
                let tracked = entry.children().map(|(name, _)| folder.join(name));
                let on_disk = Disk.list(folder).filter(|it| self.metadata(it).is_some());
                Box::new(BTreeSet::from_iter(tracked.chain(on_disk)).into_iter())
            }
            (_, Source::Disk) => Disk.list(folder),
            (_, Source::Absent) => Box::new(std::iter::empty()),
        }
    }

    fn walk(&self, folder: &Path, depth: usize, markers: &'static [&str]) -> Paths<'_> {
        let mut pending = match self.locate(folder).1 {
            Source::Tracked(_, entry) => vec![(folder.to_owned(), entry, depth)],
            Source::Disk => return Disk.walk(folder, depth, markers),
            Source::Absent => Vec::new(),
        };
        let mut found = Vec::new();
        while let Some((folder, entry, depth)) = pending.pop().filter(|_| depth > 0) {
            for (name, child) in entry.children().filter(|(name, _)| !name.starts_with('.')) {
                let path = folder.join(name);
                let is_unmarked = || match child {
                    Entry::Submodule(_) => !markers.iter().any(|it| path.join(it).exists()),
                    _ => markers.iter().all(|it| child.child(it.as_ref()).is_none()),
                };
                match child {
                    Entry::Folder(_) if depth > 1 && is_unmarked() => {
                        pending.push((path.clone(), child, depth - 1));
                    }
                    Entry::Submodule(_) if is_unmarked() => {
                        found.extend(self.walk(&path, depth - 1, markers));
                    }
                    _ => {}
                }
                found.push(path);
            }
        }
        Box::new(found.into_iter())
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.locate(path).0
    }

    fn env_var(&self, name: &str) -> Option<OsString> {
        Disk.env_var(name)
    }
}
