//! Sorts the files of a folder by the roots that check them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::db::{Db, File};
use crate::layout::files_at;
use crate::root::Root;
use crate::root_selection::roots_of;

/// Each file is in `checked`, `rootless` or `skipped`.
#[derive(Debug, Default)]
pub struct Survey {
    /// The roots to check, each with the surveyed files that it is there for.
    pub roots: BTreeMap<Root, Vec<File>>,
    pub checked: Vec<File>,
    /// [`no_root_note`](crate::no_root_note) says why, except of a project file.
    pub rootless: Vec<File>,
    /// Left out on purpose: the inputs of a test suite, which no build compiles.
    pub skipped: Vec<PathBuf>,
}

/// Surveys the files at `paths`, and the `.td` files below those that are folders.
pub fn survey(db: &dyn Db, paths: &[PathBuf]) -> Survey {
    let mut survey = Survey::default();
    let mut files = Vec::from_iter(paths.iter().flat_map(|path| files_at(db, path)));
    files.sort_by_key(|file| file.path(db));
    files.dedup();
    for file in files {
        let roots = roots_of(db, file);
        if roots.is_empty() { &mut survey.rootless } else { &mut survey.checked }.push(file);
        for root in roots {
            survey.roots.entry(root.root(db).clone()).or_default().push(file);
        }
    }
    survey
}
