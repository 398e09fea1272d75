//! Sorts the files of a folder by the roots that check them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::build::{BuildId, model};
use crate::candidate::built;
use crate::db::{Db, File};
use crate::layout::{files_with_suites, is_in_test_suite, is_too_large};
use crate::parsing::includes;
use crate::root::Root;
use crate::root_selection::{BlockedRoot, all_roots, blocked_roots, is_built};
use crate::warm_up::{side_by_side, warm_up};

/// Each file is in `checked`, `rootless` or `skipped`.
#[derive(Debug, Default)]
pub struct Survey {
    /// The roots to check, each with the surveyed files that it is there for.
    pub roots: BTreeMap<Root, Vec<File>>,
    /// The roots that read a surveyed file and cannot be checked, each once.
    pub blocked_roots: Vec<BlockedRoot>,
    pub checked: Vec<File>,
    /// [`no_root_note`](crate::no_root_note) says why, except of a project file.
    pub rootless: Vec<File>,
    /// Files that cannot be read, the inputs of a test suite that no build compiles, and folders
    /// that are too large to search to their end.
    pub skipped: Vec<PathBuf>,
}

/// Surveys the files at `paths`, and the `.td` files below those that are folders.
pub fn survey(db: &dyn Db, paths: &[PathBuf]) -> Survey {
    let mut survey = Survey::default();
    let folders = paths.iter().filter(|path| db.file_system().is_folder(path));
    let folders = Vec::from_iter(folders.map(|path| db.file_system().canonical(path)));
    folders.iter().for_each(|folder| read_ahead(db, folder));
    let mut files = Vec::new();
    for (wanted, skipped) in paths.iter().map(|path| partition(db, path)) {
        files.extend(wanted);
        survey.skipped.extend(skipped.iter().map(|file| file.path(db).to_owned()));
    }
    survey.skipped.extend(folders.into_iter().filter(|folder| is_too_large(db, folder)));
    files.sort_by_key(|file| file.path(db));
    files.dedup();
    survey.skipped.retain(|path| files.binary_search_by_key(&&**path, |it| it.path(db)).is_err());
    survey.skipped.sort();
    survey.skipped.dedup();

    warm_up(db, &files, |db, &file| _ = all_roots(db, file));
    let mut files_by_root: FxHashMap<&Root, Vec<File>> = FxHashMap::default();
    for file in files {
        let roots = all_roots(db, file);
        // A file with no root at all has a note of its own, which stands for those of its roots.
        let blocked = blocked_roots(db, file);
        let blocked = blocked.filter(|it| !roots.is_empty() || it.root.path() == file.path(db));
        survey.blocked_roots.extend(blocked);
        if roots.is_empty() { &mut survey.rootless } else { &mut survey.checked }.push(file);
        for root in roots {
            files_by_root.entry(root).or_default().push(file);
        }
    }
    survey.blocked_roots.sort_by(|a, b| a.root.cmp(&b.root));
    survey.blocked_roots.dedup_by(|a, b| a.root == b.root);
    survey.roots = files_by_root.into_iter().map(|(root, files)| (root.clone(), files)).collect();
    survey
}

/// Reads the files below `folder` beside their build, and then what each root includes.
fn read_ahead(db: &dyn Db, folder: &Path) {
    let read_files = |db: &dyn Db| {
        let paths = files_with_suites(db, folder.to_owned(), ());
        warm_up(db, paths, |db, path| _ = includes(db, db.file(path)));
    };
    side_by_side(db, read_files, |db| _ = model(db, BuildId::whole(db, folder)));
    let paths = files_with_suites(db, folder.to_owned(), ());
    let Some(near) = paths.first().map(|path| db.file(path).folder(db)) else { return };
    let roots = Vec::from_iter(model(db, BuildId::whole(db, near)).commands.keys());
    warm_up(db, &roots, |db, root| _ = built(db, BuildId::whole(db, near), db.file(root)));
}

/// The file at `path`, or the `.td` files below it that are not skipped.
pub fn files_at(db: &dyn Db, path: &Path) -> Vec<File> {
    partition(db, path).0
}

/// As [`files_at`], with those that cannot be read. `None` if the folder is too large to search.
pub fn paths_at(db: &dyn Db, path: &Path) -> Option<Vec<PathBuf>> {
    let (wanted, skipped) = partition(db, path);
    let files = wanted.into_iter().chain(skipped.into_iter().filter(|it| !it.readable(db)));
    let disk = db.file_system();
    let is_whole = !disk.is_folder(path) || !is_too_large(db, &disk.canonical(path));
    is_whole.then(|| files.map(|file| file.path(db).to_owned()).collect())
}

/// The files to check, and those to skip.
fn partition(db: &dyn Db, path: &Path) -> (Vec<File>, Vec<File>) {
    if !db.file_system().is_folder(path) {
        return (vec![db.file(path)], Vec::new());
    }
    let folder = db.file_system().canonical(path);
    let (mut wanted, mut skipped) = (Vec::new(), Vec::new());
    for path in files_with_suites(db, folder.clone(), ()) {
        let file = db.file(path);
        if file.readable(db) {
            let is_skipped = is_in_test_suite(db, &folder, path) && !is_built(db, file);
            if is_skipped { &mut skipped } else { &mut wanted }.push(file);
        } else if !db.file_system().is_folder(path) {
            skipped.push(file);
        }
    }
    (wanted, skipped)
}
