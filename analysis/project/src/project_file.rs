//! Adds the settings of `tablegen-analyzer.toml` to the user's.

use std::path::{Path, PathBuf};

use records::{Diagnostic, Location};
use rustc_hash::FxHashSet;

use crate::db::{Db, File, user_settings};
use crate::file_system::{Disk, FileSystem};
use crate::layout::workspace_folders;
use crate::settings::Settings;

/// The user's own settings and those of the project, with their paths resolved.
pub fn settings_for(db: &dyn Db, file: File) -> &Settings {
    settings_in(db, file.folder(db).to_owned(), ())
}

#[salsa::tracked]
pub(crate) fn settings_in(db: &dyn Db, folder: PathBuf, _key: ()) -> Settings {
    let workspaces: Vec<_> = workspace_folders(db).collect();
    let nearest = workspaces.iter().filter(|workspace| folder.starts_with(workspace)).max();
    let mut all = Settings::default();
    all.add(user_settings(db), nearest.or(workspaces.first()).map_or(Path::new(""), |base| base));
    if let Some((base, file)) = project_file(db, &folder) {
        all.add(&read(db, file, base.to_owned()).0, base);
    }
    all
}

/// With the folder that it was found in, which is not its own if it is a link.
fn project_file<'a>(db: &dyn Db, folder: &'a Path) -> Option<(&'a Path, File)> {
    let mut files = folder.ancestors().map(|it| (it, db.file(&it.join(Settings::FILE_NAME))));
    files.find(|(_, file)| file.readable(db))
}

#[salsa::tracked]
fn read(db: &dyn Db, file: File, base: PathBuf) -> (Settings, Vec<Diagnostic>) {
    let root_exists = |path: &str| db.file(&base.join(path)).readable(db);
    parse(file.path(db), file.text(db), &root_exists)
}

/// The `formatWidth` of the project file nearest to `folder`, and what is wrong in that file.
/// It reads the disk itself, so that formatting never waits for the database.
pub fn format_width(folder: &Path) -> (Option<u32>, Vec<Diagnostic>) {
    let mut paths = folder.ancestors().map(|it| it.join(Settings::FILE_NAME));
    let parsed = paths.find_map(|path| Some(parse(&path, &Disk.read(&path).ok()?, &|_| true)));
    let (settings, problems) = parsed.unwrap_or_default();
    (settings.format_width, problems)
}

fn parse(
    path: &Path,
    text: &str,
    root_exists: &dyn Fn(&str) -> bool,
) -> (Settings, Vec<Diagnostic>) {
    let (settings, problems) = Settings::from_toml(text, root_exists);
    let diagnostics = problems.into_iter().map(|problem| {
        let location = Location { path: path.to_owned(), range: problem.range };
        Diagnostic::new(problem.code, location, problem.message)
    });
    (settings, diagnostics.collect())
}

pub fn is_project_file(db: &dyn Db, file: File) -> bool {
    file.path(db).ends_with(Settings::FILE_NAME)
}

/// What is wrong in the project files that apply to `files`.
pub fn settings_problems(db: &dyn Db, files: impl IntoIterator<Item = File>) -> Vec<Diagnostic> {
    let mut seen = FxHashSet::default();
    (files.into_iter().filter_map(|file| project_file(db, file.folder(db))))
        .filter(|found| seen.insert(*found))
        .flat_map(|(base, file)| read(db, file, base.to_owned()).1.iter().cloned())
        .collect()
}

/// Gives each diagnostic the level that is set for the files of `root`.
pub fn apply_levels(db: &dyn Db, root: File, diagnostics: &mut Vec<Diagnostic>) {
    let levels = &settings_for(db, root).levels;
    diagnostics.retain_mut(|diagnostic| {
        let Some(level) = levels.get(diagnostic.code.name()) else { return true };
        level.map(|level| diagnostic.code = diagnostic.code.with_severity(level)).is_some()
    });
}
