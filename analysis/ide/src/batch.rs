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

use crate::checking::{check_file, check_root};
use crate::{Analysis, Cancellable};

/// Each worker keeps a whole root in memory, and spreads its checks over all cores.
const MAX_WORKERS: usize = 4;

impl Analysis {
    /// Checks `roots`, and the files in or at `paths` through their roots. A problem that several
    /// roots share is reported once. `progress` gets the numbers of finished and of all roots.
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
                    None => diagnostics.extend(check_file(db, file, families)),
                }
            }
            diagnostics.extend(check_roots(db, Vec::from_iter(files_by_root), families, progress));
            merged(diagnostics)
        })
    }
}

/// Each root comes with the requested files that are checked through it.
fn check_roots(
    db: &dyn Db,
    mut roots: Vec<(&Root, Vec<&Path>)>,
    families: &[Family],
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Vec<Diagnostic> {
    progress(0, roots.len());
    let check = |db: &dyn Db, root: &Root, files: &[&Path]| {
        check_root(db, RootId::new(db, root.clone()), files, families)
    };
    if let [(root, files)] = &roots[..] {
        return check(db, root, files);
    }
    // A large root that came last would leave the other workers idle.
    let size = |path: &&Path| db.file(path).initial_len(db);
    roots.sort_by_cached_key(|(_, files)| Reverse(files.iter().map(size).sum::<usize>()));
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let check_cancelled = db.cancellation_check();
    let work = |db: Database| {
        let mut results = Vec::new();
        while let Some((root, files)) = roots.get(next.fetch_add(1, Ordering::Relaxed)) {
            check_cancelled();
            results.push((root, check(&db.scratch(), root, files)));
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, roots.len());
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
