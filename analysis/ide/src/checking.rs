//! Checks a file through its root, and applies `allow` comments and the levels of the settings.

use project::{
    Db, File, ProjectCode, RootId, apply_levels, is_project_file, load, parsed_file, root_of,
};
use records::{Diagnostic, Family, Location, merged};
use syntax::{ExternalMacros, TextRange};

use crate::queries::reads;
use crate::{control, guessed_headers, lint_guard, queries, undefined_methods, unused};

/// Through the chosen root only.
pub(crate) fn check_file(db: &dyn Db, file: File, families: &[Family]) -> Vec<Diagnostic> {
    let root = root_of(db, file);
    let mut found = root.map_or_else(Vec::new, |root| check_root(db, root, families));
    let is_read_by = |root| reads(db, root, file.path(db));
    if !is_project_file(db, file) && !root.is_some_and(is_read_by) {
        found.extend(match project::roots_of(db, file).into_iter().any(is_read_by) {
            true => with_levels(db, file, syntax_errors_alone(db, file)),
            false => check_alone(db, file),
        });
    }
    found.extend(project_problems(db, &[file]));
    merged(found)
}

pub(crate) fn check_root(db: &dyn Db, root: RootId<'_>, families: &[Family]) -> Vec<Diagnostic> {
    let file = db.file(root.root(db).path());
    let mut found = queries::diagnostics(db, root, families.to_vec()).clone();
    found.extend(unused::locals(db, root, families));
    found.extend(undefined_methods::check(db, root, families));
    // Before an error can be softened or turned off.
    lint_guard::drop_caused_by_errors(load(db, root), &mut found);
    let files = Vec::from_iter(load(db, root).files());
    control::apply(db, file, &files, families.contains(&Family::Lints), &mut found);
    guessed_headers::soften(db, root, &mut found);
    found.extend(project::settings_problems(db, [file]));
    with_levels(db, file, found)
}

/// The problems in `file` that take no evaluation to find.
pub(crate) fn syntax_errors(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    if is_project_file(db, file) {
        return Vec::new();
    }
    let path = file.path(db);
    let found = match (!project::is_unconditional(db, file)).then(|| root_of(db, file)).flatten() {
        Some(root) => {
            let loaded = load(db, root);
            let includes = loaded.include_errors.iter().filter(|it| it.location.path == path);
            let parses = loaded.files().filter(|&(other, _)| other == path);
            let mut found = Vec::from_iter(includes.cloned());
            found.extend(parses.flat_map(|(_, it)| it.syntax_errors(path)));
            guessed_headers::soften(db, root, &mut found);
            found
        }
        None => syntax_errors_alone(db, file),
    };
    with_levels(db, file, found)
}

/// For a file that no root reads: its syntax errors, and a note.
pub(crate) fn check_alone(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let mut found = [syntax_errors_alone(db, file), vec![why_unchecked(db, file)]].concat();
    let parsed = parsed_file(db, file, ExternalMacros::default());
    control::apply(db, file, &[(file.path(db), parsed)], true, &mut found);
    with_levels(db, file, found)
}

fn syntax_errors_alone(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    parsed_file(db, file, ExternalMacros::default()).syntax_errors(file.path(db)).collect()
}

/// The note of a file that no root reads.
pub(crate) fn why_unchecked(db: &dyn Db, file: File) -> Diagnostic {
    project::no_root_note(db, file).unwrap_or_else(|| {
        let location = Location { path: file.path(db).to_owned(), range: TextRange::default() };
        let message = "only syntax is checked: this file is included only behind an inactive \
            `#ifdef`; the setting `defines` can make it active";
        Diagnostic::new(ProjectCode::NoRoot, location, message.to_owned())
    })
}

/// What is wrong in the project files and the build files that apply to `files`.
pub(crate) fn project_problems(db: &dyn Db, files: &[File]) -> Vec<Diagnostic> {
    let mut found = project::settings_problems(db, files.iter().copied());
    found.extend(project::build_notes(db, files.iter().copied()));
    with_own_levels(db, found)
}

/// Gives each diagnostic the level that is set for its own file.
pub(crate) fn with_own_levels(db: &dyn Db, found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    found.into_iter().flat_map(|it| with_levels(db, db.file(&it.location.path), vec![it])).collect()
}

pub(crate) fn with_levels(db: &dyn Db, file: File, mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    apply_levels(db, file, &mut found);
    merged(found)
}
