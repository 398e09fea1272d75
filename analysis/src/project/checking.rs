//! A file's problems as the user has asked for them: through its root, and at the levels set.

use std::path::Path;

use syntax::OutsideMacros;

use super::graph::reads_one_way;
use super::settings::{apply_levels, is_project_file, settings_problems};
use super::{RootId, load, reading, root_of};
use crate::db::{Db, File};
use crate::queries::{check_alone, check_through, merged};
use crate::{Diagnostic, Family};

pub(crate) fn check_file(db: &dyn Db, file: File, families: &[Family]) -> Vec<Diagnostic> {
    match root_of(db, file) {
        Some(root) => check_root(db, root, &[file.path(db)], families),
        None if is_project_file(db, file) => as_set(db, file, &[], Vec::new()),
        None => as_set(db, file, &[], check_alone(db, file)),
    }
}

/// `files` are those that the root is checked for.
pub(crate) fn check_root(
    db: &dyn Db,
    root: RootId<'_>,
    files: &[&Path],
    families: &[Family],
) -> Vec<Diagnostic> {
    as_set(db, db.file(root.root(db).path()), files, check_through(db, root, files, families))
}

/// The problems in `file` that take no evaluation to find.
pub(crate) fn syntax_errors(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    if is_project_file(db, file) {
        return Vec::new();
    }
    let path = file.path(db);
    let mut found = match (!reads_one_way(db, file)).then(|| root_of(db, file)).flatten() {
        Some(root) => {
            let in_root = load(db, root).diagnostics.iter();
            in_root.filter(|diagnostic| diagnostic.location.path == path).cloned().collect()
        }
        None => reading(db, file, OutsideMacros::default()).syntax_errors(path).collect(),
    };
    apply_levels(db, file, &mut found);
    merged(found)
}

fn as_set(db: &dyn Db, root: File, files: &[&Path], mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    found.extend(settings_problems(db, files.iter().map(|path| db.file(path)).chain([root])));
    apply_levels(db, root, &mut found);
    merged(found)
}
