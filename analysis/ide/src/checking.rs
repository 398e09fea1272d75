//! Checks a file through its root, and applies the severities of the settings.

use std::path::Path;

use project::{Db, File, RootId, apply_levels, is_project_file, load, parsed_file, root_of};
use records::{Diagnostic, Family, merged};
use syntax::ExternalMacros;

use crate::queries;

pub(crate) fn check_file(db: &dyn Db, file: File, families: &[Family]) -> Vec<Diagnostic> {
    match root_of(db, file) {
        Some(root) => check_root(db, root, &[file.path(db)], families),
        None if is_project_file(db, file) => with_settings(db, file, &[], Vec::new()),
        None => with_settings(db, file, &[], check_alone(db, file)),
    }
}

/// `files` are those that the root is checked for. One that it includes only behind a macro is
/// checked alone.
pub(crate) fn check_root(
    db: &dyn Db,
    root: RootId<'_>,
    files: &[&Path],
    families: &[Family],
) -> Vec<Diagnostic> {
    let mut found = queries::diagnostics(db, root, families.to_vec()).clone();
    let skipped =
        files.iter().filter(|&&path| load(db, root).files().all(|(read, _)| read != path));
    found.extend(skipped.flat_map(|path| check_alone(db, db.file(path))));
    with_settings(db, db.file(root.root(db).path()), files, found)
}

/// The problems in `file` that take no evaluation to find.
pub(crate) fn syntax_errors(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    if is_project_file(db, file) {
        return Vec::new();
    }
    let path = file.path(db);
    let mut found =
        match (!project::is_unconditional(db, file)).then(|| root_of(db, file)).flatten() {
            Some(root) => {
                let loaded = load(db, root);
                let includes = loaded.include_errors.iter().filter(|it| it.location.path == path);
                let parses = loaded.files().filter(|&(other, _)| other == path);
                includes.cloned().chain(parses.flat_map(|(_, it)| it.syntax_errors(path))).collect()
            }
            None => parsed_file(db, file, ExternalMacros::default()).syntax_errors(path).collect(),
        };
    apply_levels(db, file, &mut found);
    merged(found)
}

fn check_alone(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let parsed = parsed_file(db, file, ExternalMacros::default());
    parsed.syntax_errors(file.path(db)).chain(project::no_root_note(db, file)).collect()
}

fn with_settings(
    db: &dyn Db,
    root: File,
    files: &[&Path],
    mut found: Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    found.extend(project::settings_problems(db, files.iter().map(|it| db.file(it)).chain([root])));
    apply_levels(db, root, &mut found);
    merged(found)
}
