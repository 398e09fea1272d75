//! Many roots at once, as `check` and `roots` take them.

mod chains;
mod headers;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Instant;

use backends::BuildFacts;
use project::{Db, File, Root, RootId, Survey};
use records::{Diagnostic, Family, merged};
use rustc_hash::FxHashSet;

use self::chains::{Chain, chained};
use self::headers::SharedHeader;
use crate::checking::{check_alone, check_root, project_problems, why_unchecked, with_levels};
use crate::dead_code::Search;
use crate::queries::reads;
use crate::workers::{Progress, counter, on_workers};
use crate::{Analysis, Cancellable, DeadCodeScope, UsageCache};

/// Which of the requested files some root reads.
#[derive(Debug)]
pub struct Coverage {
    pub checked: usize,
    /// Each with the reason. A root that cannot check a requested file is among them.
    pub unchecked: BTreeMap<PathBuf, String>,
    /// See [`DeadCode::unsearched`](crate::DeadCode::unsearched).
    pub unsearched: BTreeSet<PathBuf>,
}

impl Analysis {
    /// Checks `roots`, and the files in or at `paths` through all their roots. A problem that
    /// several roots share is reported once.
    pub fn check_all(
        &self,
        roots: &[Root],
        paths: &[PathBuf],
        families: &[Family],
        dead_code: DeadCodeScope,
        progress: Progress<'_>,
    ) -> Cancellable<(Vec<Diagnostic>, Coverage)> {
        self.run(|db| {
            let survey = survey(db, roots, paths);
            let wants_dead_code = |db: &dyn Db, root: &Root| {
                (dead_code == DeadCodeScope::All || families.contains(&Family::Lints))
                    && dead_code.covers(db, db.file(root.path()))
            };
            let cache = &UsageCache::default();
            let check = |db: &dyn Db, root: &Root| {
                let found = check_root(db, RootId::new(db, root.clone()), families);
                if wants_dead_code(db, root) {
                    cache.note(db, root);
                }
                found
            };
            let (found, mut coverage) = visit_roots(db, &survey, Needs::Records, progress, check);
            let mut found = found.concat();
            if survey.roots.keys().any(|root| wants_dead_code(db, root)) {
                let search = Search { db, scope: dead_code, explicit: roots, in_use: &[], cache };
                let dead = search.run(&with_included_files(db, &survey, roots, paths));
                found.extend(dead.found);
                coverage.unsearched = dead.unsearched;
            }
            for &file in survey.checked.iter().chain(&survey.rootless) {
                if coverage.unchecked.contains_key(file.path(db)) {
                    found.extend(check_alone(db, file));
                }
            }
            for note in blocked_notes(db, &survey) {
                found.extend(with_levels(db, db.file(&note.location.path), vec![note.clone()]));
            }
            let files = Vec::from_iter(survey.checked.iter().chain(&survey.rootless).copied());
            found.extend(project_problems(db, &files));
            (merged(found), coverage)
        })
    }

    /// The roots that [`Analysis::check_all`] would check, and those that it cannot, in order of
    /// path.
    pub fn list_roots(
        &self,
        roots: &[Root],
        paths: &[PathBuf],
    ) -> Cancellable<(Vec<(Root, BuildFacts)>, Coverage)> {
        self.run(|db| {
            let survey = survey(db, roots, paths);
            let (_, coverage) = visit_roots(db, &survey, Needs::Text, &|_, _| {}, |_, _| ());
            let with_facts = |root: &Root| (root.clone(), project::build_facts(db, root));
            let blocked = survey.blocked_roots.iter().map(|it| &it.root);
            let roots = BTreeSet::from_iter(survey.roots.keys().chain(blocked));
            (roots.into_iter().map(with_facts).collect(), coverage)
        })
    }
}

fn survey(db: &dyn Db, roots: &[Root], paths: &[PathBuf]) -> Survey {
    let mut survey = project::survey(db, paths);
    for root in roots {
        let file = db.file(root.path());
        survey.roots.entry(root.clone()).or_default().push(file);
        survey.rootless.retain(|&other| other != file);
        if !survey.checked.contains(&file) {
            survey.checked.push(file);
        }
    }
    survey
}

/// The files that were asked for. A root that was named stands for all that it includes.
fn with_included_files(
    db: &dyn Db,
    survey: &Survey,
    roots: &[Root],
    paths: &[PathBuf],
) -> Vec<File> {
    let named = paths.iter().filter(|path| !db.file_system().is_folder(path)).map(|it| db.file(it));
    let named = FxHashSet::from_iter(named);
    let built = survey.roots.keys().filter(|root| named.contains(&db.file(root.path())));
    let included = |root: &Root| project::included_files(db, RootId::new(db, root.clone()));
    let mut files = Vec::from_iter(built.chain(roots).flat_map(included));
    files.extend(&survey.checked);
    files.sort_by_key(|file| file.path(db));
    files.dedup();
    files
}

/// Without those that would repeat the note of a rootless file.
fn blocked_notes<'a>(db: &dyn Db, survey: &'a Survey) -> impl Iterator<Item = &'a Diagnostic> {
    let notes = survey.blocked_roots.iter().map(|it| &it.note);
    notes.filter(|note| !survey.rootless.contains(&db.file(&note.location.path)))
}

/// What a visit asks of a root.
#[derive(Clone, Copy)]
enum Needs {
    Text,
    Records,
}

/// The results are in order of root, so that timing does not decide whose wording of a shared
/// problem stays.
fn visit_roots<T: Send>(
    db: &dyn Db,
    survey: &Survey,
    needs: Needs,
    progress: Progress<'_>,
    visit: impl Fn(&dyn Db, &Root) -> T + Sync,
) -> (Vec<T>, Coverage) {
    let paths_of = |files: &[File]| Vec::from_iter(files.iter().map(|file| file.path(db)));
    let paths = BTreeMap::from_iter(survey.roots.iter().map(|(root, it)| (root, paths_of(it))));
    let count_one = counter(progress, paths.len());
    let results = in_chains(db, Vec::from_iter(survey.roots.keys()), needs, |db, root| {
        let start = Instant::now();
        let (result, id) = (visit(db, root), RootId::new(db, root.clone()));
        let read = Vec::from_iter(paths[root].iter().copied().filter(|path| reads(db, id, path)));
        tracing::debug!(time = ?start.elapsed(), root = ?root.path(), "visited");
        count_one();
        (result, read)
    });
    let (results, read): (Vec<_>, Vec<_>) = results.into_values().unzip();
    (results, coverage(db, survey, &read.into_iter().flatten().collect()))
}

fn in_chains<'r, T: Send>(
    db: &dyn Db,
    roots: Vec<&'r Root>,
    needs: Needs,
    visit: impl Fn(&dyn Db, &Root) -> T + Sync,
) -> BTreeMap<&'r Root, T> {
    if let [only] = roots[..] {
        return BTreeMap::from([(only, visit(db, only))]);
    }
    let chains = chained(db, roots.into_iter());
    let headers = match needs {
        Needs::Text => Vec::new(),
        Needs::Records => SharedHeader::evaluate_all(db, &chains),
    };
    let results = on_workers(db, &chains, |db, Chain { roots, .. }| {
        let prepared = headers.iter().find_map(|header| header.database_for(roots[0]));
        let db = prepared.as_ref().unwrap_or(db.as_database());
        let mut results = vec![(roots[0], visit(db, roots[0]))];
        for &[done, next] in roots.array_windows() {
            db.hand_over_evaluation(done, next);
            results.push((next, visit(db, next)));
        }
        results
    });
    results.into_iter().flatten().collect()
}

fn coverage(db: &dyn Db, survey: &Survey, read: &BTreeSet<&Path>) -> Coverage {
    let files = survey.checked.iter().chain(&survey.rootless).copied();
    let (checked, unread): (Vec<_>, Vec<_>) =
        files.partition(|&it| read.contains(it.path(db)) || project::is_project_file(db, it));
    let unread = unread.into_iter().map(|it| (it.path(db).into(), why_unchecked(db, it).message));
    let reason = |path: &Path| match db.file(path).readable(db) {
        true => "it is an input of a test suite, which no build compiles",
        false if db.file_system().is_folder(path) => "it has too many entries to search them all",
        false => "it cannot be read",
    };
    let skipped = survey.skipped.iter().map(|path| (path.clone(), reason(path).to_owned()));
    let blocked = blocked_notes(db, survey).filter(|note| !read.contains(&*note.location.path));
    let blocked = blocked.map(|note| (note.location.path.clone(), note.message.clone()));
    let unchecked = blocked.chain(unread).chain(skipped).collect();
    Coverage { checked: checked.len(), unchecked, unsearched: BTreeSet::new() }
}
