//! Which lines of the work tree differ from a git revision.
//!
//! The texts are compared here and not by git, so neither line ends nor attributes play a part,
//! and a file that was moved without telling git is still found.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use imara_diff::{Algorithm, Diff, InternedInput};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::file_system::canonical_path;
use crate::git::{GitResult, Revision};

/// A new file is compared with at most this many deleted ones, those of its own name first.
const MAX_RENAME_SOURCES: usize = 1_000;

#[derive(Default)]
pub struct Changes {
    revisions: Vec<Revision>,
    /// The earlier texts of the deleted files that were read so far.
    deleted: FxHashMap<PathBuf, String>,
}

impl Changes {
    /// In the repositories that hold these files and folders.
    pub fn since(revision: &str, paths: &[PathBuf]) -> GitResult<Changes> {
        let mut changes = Changes::default();
        // In order, so that a repository comes before its submodules.
        for path in BTreeSet::from_iter(paths.iter().map(|path| canonical_path(path))) {
            if changes.innermost(&path).is_none() {
                let folder = path.ancestors().find(|it| it.is_dir()).unwrap_or(&path);
                changes.revisions.push(Revision::open(folder, revision)?);
            }
        }
        Ok(changes)
    }

    /// The lines of `text` that are new, in order and counted from 0. An empty range marks a
    /// deletion. A file that git ignores, or that lies outside the repositories, has none.
    pub fn lines(&mut self, path: &Path, text: &str) -> GitResult<Vec<Range<u32>>> {
        let Some(index) = self.revision_of(path)? else { return Ok(Vec::new()) };
        let revision = &self.revisions[index];
        Ok(match revision.read(path)? {
            Some(old) => new_lines(&old, text),
            None if revision.ignores(path)? => Vec::new(),
            None => new_lines(self.text_before_rename(index, path, text)?, text),
        })
    }

    fn innermost(&self, path: &Path) -> Option<usize> {
        let around = self.revisions.iter().enumerate().filter(|(_, it)| path.starts_with(it.top()));
        around.max_by_key(|(_, revision)| revision.top()).map(|(index, _)| index)
    }

    /// Opens the submodules on the way to the file.
    fn revision_of(&mut self, path: &Path) -> GitResult<Option<usize>> {
        let Some(mut index) = self.innermost(path) else { return Ok(None) };
        let top = self.revisions[index].top();
        let folders = Vec::from_iter(path.ancestors().skip(1).take_while(|&it| it != top));
        for folder in folders.into_iter().rev().filter(|it| it.join(".git").exists()) {
            let nested = self.revisions[index].nested(folder)?;
            // Git passes over a `.git` that is no repository.
            if nested.top() == folder {
                index = self.revisions.len();
                self.revisions.push(nested);
            }
        }
        Ok(Some(index))
    }

    /// Of the deleted file that is most like `text`. It is empty if none shares half of the lines.
    fn text_before_rename(&mut self, index: usize, path: &Path, text: &str) -> GitResult<&str> {
        let revision = &self.revisions[index];
        let mut sources = revision.files_at(revision.top());
        sources.retain(|old| old.extension() == path.extension() && !old.exists());
        sources.sort_by_key(|old| old.file_name() != path.file_name());
        let (all, mut best) = (shared_lines(text, text), None);
        for source in sources.iter().take(MAX_RENAME_SOURCES) {
            if !self.deleted.contains_key(source) {
                self.deleted.insert(source.to_owned(), revision.read(source)?.unwrap_or_default());
            }
            let shared = shared_lines(&self.deleted[source], text);
            if shared > best.map(|(most, _)| most) {
                best = shared.zip(Some(source));
            }
            if shared == all {
                break;
            }
        }
        Ok(best.map_or("", |(_, source)| &self.deleted[source]))
    }
}

/// Whether two texts differ at most in their line ends.
pub fn have_same_lines(old: &str, new: &str) -> bool {
    old == new || old.lines().eq(new.lines())
}

/// How many distinct lines both texts have, if that is at least half of those of each.
pub fn shared_lines(old: &str, new: &str) -> Option<usize> {
    let [old, new] = [old, new].map(|text| FxHashSet::from_iter(text.lines()));
    Some(old.intersection(&new).count()).filter(|shared| 2 * shared >= old.len().max(new.len()))
}

/// The lines of `new` that `old` lacks, in order and counted from 0.
pub fn new_lines(old: &str, new: &str) -> Vec<Range<u32>> {
    let mut input = InternedInput::default();
    input.update_before(old.lines());
    input.update_after(new.lines());
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    diff.hunks().map(|hunk| hunk.after).collect()
}
