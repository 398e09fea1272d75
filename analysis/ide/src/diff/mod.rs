//! Which records differ between a git revision and another, or the files as they are now.
//!
//! 1. `roots` pairs the roots of both versions, and keeps those whose inputs differ.
//! 2. `comparison` evaluates both sides of a pair. `matching` pairs their records, `edits` says how
//!    two differ, and `order` which rival patterns have changed places.
//! 3. `groups` joins the records of a root that changed alike, and `cause` finds the line behind it.
//! 4. `summary` joins the groups of all roots, and `text` prints them.

mod cause;
mod changes;
mod comparison;
mod edits;
mod groups;
mod matching;
mod order;
mod report;
mod roots;
mod side;
mod spelling;
mod summary;
#[cfg(test)]
mod tests;
mod text;
mod version;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use project::{Db, GitError, RevisionFileSystem, Root, canonical_path};

use self::comparison::compare_chain;
use self::report::Failure;
pub use self::report::{ChangeKind, Detail, Diff, FieldChange, RecordChange};
use self::roots::Plan;
use self::version::Version;
use crate::workers::{Progress, counter, on_workers};
use crate::{Analysis, Cancellable};

pub struct DiffRequest<'a> {
    pub base: &'a str,
    /// Without one, the files as they are now, with their unsaved text.
    pub head: Option<&'a str>,
    /// Roots that are built alike in both versions.
    pub roots: &'a [Root],
    /// Files and folders of either version, which stand for all their roots.
    pub paths: &'a [PathBuf],
    pub detail: Detail,
}

impl Analysis {
    pub fn diff(
        &self,
        request: &DiffRequest<'_>,
        progress: Progress<'_>,
    ) -> Cancellable<Result<Diff, GitError>> {
        self.run(|db| {
            let roots = request.roots.iter().map(|root| root.path().to_owned());
            let paths = Vec::from_iter(roots.chain(request.paths.iter().cloned()));
            let open = |name| RevisionFileSystem::open(name, &paths);
            let (base, head) = match request.head {
                Some(head) => (Arc::new(open(request.base)?), Some(Arc::new(open(head)?))),
                None => (Arc::new(open(request.base)?.narrowed_to_checkout()?), None),
            };
            let versions = [
                Version::at(request.base, base.clone()),
                request.head.zip(head.clone()).map_or(Version::NOW, |it| Version::at(it.0, it.1)),
            ];
            let mut listed = base.tracked_sources(request.paths);
            listed.extend(match &head {
                Some(head) => head.tracked_sources(request.paths),
                None => base.sources_in_work_tree(request.paths)?,
            });
            let (mut diff, read) = compare(db, &versions, request, &listed, progress);
            let is_untracked = !read.is_empty() && read.iter().all(|it| base.is_from_disk(it));
            if is_untracked && !diff.has_changes() {
                let reason = "git tracks none of the files that it reads".to_owned();
                diff.failures.push(Failure::new(&canonical_path(&paths[0]), reason));
            }
            base.failure().or_else(|| head?.failure()).map_or(Ok(diff), Err)
        })
    }

    /// The changes since `HEAD` in the root of a file, or why they are unknown. Paths under
    /// `folder` are given relative to it.
    pub fn changed_records(&self, path: &Path, folder: &Path) -> Cancellable<String> {
        let Some(root) = self.root_of(path)? else {
            return Ok("error: this file has no root, so its records are unknown\n".to_owned());
        };
        let (roots, detail) = (&[root], Detail::Summary);
        let request = DiffRequest { base: "HEAD", head: None, roots, paths: &[], detail };
        Ok(match self.diff(&request, &|_, _| {})? {
            Ok(diff) => diff.problems(folder) + &diff.plain_text(folder),
            Err(error) => format!("error: {error}\n"),
        })
    }
}

/// With the files that the roots include. `listed` are those that git knows at the paths.
fn compare(
    db: &dyn Db,
    versions: &[Version; 2],
    request: &DiffRequest<'_>,
    listed: &[PathBuf],
    progress: Progress<'_>,
) -> (Diff, BTreeSet<PathBuf>) {
    let plan = Plan::new(db, versions, request.roots, request.paths, listed);
    let count_one = counter(progress, plan.chains.iter().map(Vec::len).sum());
    let outcomes = on_workers(db, &plan.chains, |db, chain| {
        let outcomes = compare_chain(db, versions, chain, request.detail);
        chain.iter().for_each(|_| count_one());
        outcomes
    });
    let outcomes = outcomes.into_iter().flatten().collect();
    (Diff::new(plan.changed, plan.failures, outcomes), plan.included)
}
