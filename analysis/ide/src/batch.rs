//! Checking many roots at once, as `check` does on a folder.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZero;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use project::{Database, Db, Root, RootId};
use records::{Diagnostic, Family, merged, threads};

use crate::{Analysis, Cancellable};

/// Each keeps a whole root in memory, and spreads its checks over all cores.
const MAX_WORKERS: usize = 4;

impl Analysis {
    /// Checks files, and all files in folders, through their roots. A problem that several roots
    /// share is given once.
    pub fn check_paths(
        &self,
        paths: &[PathBuf],
        families: &[Family],
    ) -> Cancellable<Vec<Diagnostic>> {
        self.check_all(&[], paths, families, &|_, _| {})
    }

    /// As [`Analysis::check_paths`], with `roots` besides. `progress` is told how many roots are
    /// done, and of how many.
    pub fn check_all(
        &self,
        roots: &[Root],
        paths: &[PathBuf],
        families: &[Family],
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Cancellable<Vec<Diagnostic>> {
        self.run(|db| {
            let mut files_by_root: BTreeMap<&Root, Vec<&Path>> =
                roots.iter().map(|root| (root, Vec::new())).collect();
            let mut diagnostics = Vec::new();
            for file in paths.iter().flat_map(|path| project::files_at(db, path)) {
                match project::root_of(db, file) {
                    Some(root) => {
                        files_by_root.entry(root.root(db)).or_default().push(file.path(db));
                    }
                    None => diagnostics.extend(crate::checking::check_file(db, file, families)),
                }
            }
            let jobs = files_by_root.into_iter().map(|(root, files)| Job { root, files }).collect();
            diagnostics.extend(run_jobs(db, jobs, families, progress));
            merged(diagnostics)
        })
    }
}

struct Job<'a> {
    root: &'a Root,
    /// Those that were asked for, and are checked through the root.
    files: Vec<&'a Path>,
}

impl Job<'_> {
    fn run(&self, db: &dyn Db, families: &[Family]) -> Vec<Diagnostic> {
        crate::checking::check_root(db, RootId::new(db, self.root.clone()), &self.files, families)
    }

    fn size(&self, db: &dyn Db) -> usize {
        self.files.iter().map(|path| db.file(path).first_len(db)).sum()
    }
}

fn run_jobs(
    db: &dyn Db,
    mut jobs: Vec<Job<'_>>,
    families: &[Family],
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Vec<Diagnostic> {
    progress(0, jobs.len());
    if let [only] = &jobs[..] {
        return only.run(db, families);
    }
    // A large root that came last would leave the other workers idle.
    jobs.sort_by_cached_key(|job| Reverse(job.size(db)));
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let check_cancelled = db.cancellation_check();
    let work = |db: Database| {
        let mut results = Vec::new();
        while let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
            check_cancelled();
            results.push((job.root, job.run(&db.scratch(), families)));
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, jobs.len());
        }
        results
    };
    let count = thread::available_parallelism().map_or(1, NonZero::get).min(MAX_WORKERS);
    // In order of root, so that timing does not decide whose wording of a shared problem stays.
    let results: BTreeMap<_, _> = thread::scope(|scope| {
        let handles = (0..count).map(|_| db.handle());
        let workers: Vec<_> = handles.map(|db| threads::spawn_in(scope, || work(db))).collect();
        let joined = workers.into_iter().map(|worker| worker.join());
        joined.flat_map(|results| results.unwrap_or_else(|panic| resume_unwind(panic))).collect()
    });
    results.into_values().flatten().collect()
}
