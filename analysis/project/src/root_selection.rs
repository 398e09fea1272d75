//! Which roots a file is checked through.
//!
//! The search for one root widens step by step and stops at the first that convinces, so that
//! opening a file of a target reads that target's folder and not the whole checkout.

use std::collections::BTreeSet;
use std::iter;
use std::path::{Path, PathBuf};

use records::{Diagnostic, Location};
use syntax::{ExternalMacros, TextRange};

use crate::build::{BuildId, model};
use crate::candidate::{Candidate, built, built_readers, unbuilt};
use crate::codes::ProjectCode;
use crate::db::{Db, File, user_settings};
use crate::file_system::MAX_ENTRIES;
use crate::fragment::borrowed_name;
use crate::inference::{inferred_roots, is_target};
use crate::layout::{has_too_large_scope, is_project, likely_include_dirs};
use crate::parsing::parsed_file;
use crate::project_file::{is_project_file, settings_for};
use crate::root::{Root, RootId, RootSource};

/// The root that answers for `file` in an editor.
pub fn root_of(db: &dyn Db, file: File) -> Option<RootId<'_>> {
    chosen_root(db, file).map(|root| RootId::new(db, root.clone()))
}

/// Every root that the build has for `file`, with that of [`root_of`] first. This reads the whole
/// build.
pub fn roots_of(db: &dyn Db, file: File) -> Vec<RootId<'_>> {
    let Some(chosen) = chosen_root(db, file) else { return Vec::new() };
    // The lists of other folders may compile the chosen root too, which matters if they add rules.
    let adds_nothing = |other: &&Root| {
        let mut steps = other.build.steps.iter().filter(|step| step.generator().is_some());
        (&other.path, &other.defines) == (&chosen.path, &chosen.defines)
            && chosen.include_dirs.iter().all(|dir| other.include_dirs.contains(dir))
            && steps.all(|step| chosen.build.steps.contains(step))
    };
    let others = all_roots(db, file).into_iter().filter(|other| !adds_nothing(other));
    iter::once(chosen).chain(others).map(|root| RootId::new(db, root.clone())).collect()
}

/// The roots of the settings and of the whole build that read `file`, or else the inferred one.
pub(crate) fn all_roots(db: &dyn Db, file: File) -> Vec<&Root> {
    let mut known = known_readers(db, file);
    if known.is_empty() {
        return Vec::from_iter(chosen_root(db, file));
    }
    known.retain(|it| it.unavailable_include(db).is_none());
    known.into_iter().map(|it| &it.root).collect()
}

/// A root of the build that lacks an include which the build has, such as one that it writes.
#[derive(Debug)]
pub struct BlockedRoot {
    pub root: Root,
    pub note: Diagnostic,
}

/// Those that read `file`.
pub(crate) fn blocked_roots(db: &dyn Db, file: File) -> impl Iterator<Item = BlockedRoot> {
    known_readers(db, file).into_iter().filter_map(move |candidate| {
        let (include, cause) = candidate.unavailable_include(db)?;
        let top = candidate.closure.root;
        let location =
            Location { path: top.path(db).to_owned(), range: include_range(db, top, include) };
        let message = format!("this root is not checked: {cause}");
        let note = Diagnostic::new(ProjectCode::NoRoot, location, message);
        Some(BlockedRoot { root: candidate.root.clone(), note })
    })
}

/// Whether a root of the settings or of the build reads `file`.
pub(crate) fn is_built(db: &dyn Db, file: File) -> bool {
    !known_readers(db, file).is_empty()
}

/// The files that are read together with `file`, by the roots that can be found without the whole
/// build. One may come twice.
pub fn read_together_with(db: &dyn Db, file: File) -> impl Iterator<Item = File> {
    let mut readers = Vec::from_iter(built_readers(db, BuildId::near(db, file.folder(db)), file));
    for root in settings_roots(db, file) {
        readers.extend(named(db, file, &root, BuildId::near));
    }
    if readers.is_empty() {
        readers = inferred(db, file);
    }
    readers.into_iter().flat_map(|it| it.closure.files.iter().copied())
}

/// The note that says why `file` has no root.
pub fn no_root_note(db: &dyn Db, file: File) -> Option<Diagnostic> {
    select_root(db, file).as_ref().err().cloned()
}

/// Whether a root would read `file`, but lacks an include that its build has.
pub fn awaits_include(db: &dyn Db, file: File) -> bool {
    let readers = if is_built(db, file) { known_readers(db, file) } else { inferred(db, file) };
    readers.iter().any(|it| it.unavailable_include(db).is_some())
}

/// The roots that the user can choose from for a file, in order of path.
pub fn root_candidates(db: &dyn Db, file: File) -> Vec<PathBuf> {
    let known = selected(db, file).into_iter().chain(known_readers(db, file));
    let files = known.map(|it| it.closure.root).chain(inferred_roots(db, file).concat());
    let paths: BTreeSet<&Path> = files.map(|root| root.path(db)).collect();
    paths.into_iter().map(Path::to_owned).collect()
}

/// Whether `root` is the file or includes it, and so can be selected for it.
pub fn can_check_through(db: &dyn Db, file: File, root: &Path) -> bool {
    !named(db, file, root, BuildId::near).is_empty()
}

/// Where an include in `file` that starts with `typed` may be found.
pub fn include_folders(db: &dyn Db, file: File, typed: &str) -> Vec<PathBuf> {
    let known = match chosen_root(db, file) {
        Some(root) => root.include_dirs.clone(),
        None => [&[file.folder(db).to_owned()], &settings_for(db, file).include_dirs[..]].concat(),
    };
    // A root learns of a folder only once an include needs it.
    let likely = likely_include_dirs(db, file, typed)
        .filter(|dir| dir.ends_with("include") && db.file_system().is_folder(dir));
    db.file_system().distinct(known.into_iter().chain(likely))
}

fn chosen_root(db: &dyn Db, file: File) -> Option<&Root> {
    if is_project_file(db, file) { None } else { select_root(db, file).as_ref().ok() }
}

#[salsa::tracked]
fn select_root(db: &dyn Db, file: File) -> Result<Root, Diagnostic> {
    let no_root = |range: TextRange, cause: &str| {
        let location = Location { path: file.path(db).to_owned(), range };
        Diagnostic::new(ProjectCode::NoRoot, location, format!("only syntax is checked: {cause}"))
    };
    let folder = file.folder(db);
    let in_settings =
        || nearest(db, file, settings_roots(db, file), |root| named(db, file, root, BuildId::near));
    let in_build = |build| {
        let roots = model(db, build).commands.keys().cloned().collect();
        nearest(db, file, roots, |root| reading(built(db, build, db.file(root)), file))
    };
    let searches: [&dyn Fn() -> _; 4] =
        [&|| selected(db, file), &in_settings, &|| in_build(BuildId::near(db, folder)), &|| {
            in_build(BuildId::whole(db, folder))
        }];
    let mut unavailable = None;
    let mut first_usable = |candidates| {
        ranked(db, file, candidates).into_iter().find(|candidate| {
            let include = candidate.unavailable_include(db);
            let is_usable = include.is_none();
            unavailable = unavailable.take().or(include);
            is_usable
        })
    };
    let mut is_built = false;
    for candidates in searches.iter().map(|search| search()) {
        is_built |= !candidates.is_empty();
        if let Some(candidate) = first_usable(candidates) {
            return Ok(candidate.root.clone());
        }
    }
    if !is_built && let Some(candidate) = first_usable(inferred(db, file)) {
        let top = candidate.closure.root;
        return match (!is_target(db, top)).then(|| borrowed_name(db, top)).flatten() {
            None => Ok(candidate.root.clone()),
            Some((name, range)) if top == file && has_too_large_scope(db, folder) => {
                let cause = format!(
                    "this file does not define `{name}`, and the search for one that includes it \
                     stopped after {MAX_ENTRIES} files and folders"
                );
                Err(no_root(*range, &cause))
            }
            Some((name, range)) if top == file => {
                let cause = format!("no file includes this one, and it does not define `{name}`");
                Err(no_root(*range, &cause))
            }
            Some((name, _)) => {
                let top = top.path(db).file_name().unwrap_or_default().display();
                let cause = format!(
                    "`{top}` includes this file, but no file includes that one, and it does not \
                     define `{name}`"
                );
                Err(no_root(TextRange::default(), &cause))
            }
        };
    }
    let (path, cause) = unavailable.unwrap_or_default();
    Err(no_root(include_range(db, file, path), &cause))
}

/// The start of the file, if another file has the include.
fn include_range(db: &dyn Db, file: File, path: &str) -> TextRange {
    let mut includes = parsed_file(db, file, ExternalMacros::default()).includes();
    includes.find(|it| it.path == path).map(|it| it.range).unwrap_or_default()
}

fn selected(db: &dyn Db, file: File) -> Vec<&Candidate> {
    let root = user_settings(db).selected_roots.get(file.path(db));
    root.map(|root| named(db, file, root, BuildId::near)).unwrap_or_default()
}

fn settings_roots(db: &dyn Db, file: File) -> Vec<PathBuf> {
    settings_for(db, file).roots.iter().map(|it| db.file_system().canonical(it)).collect()
}

/// The candidates for `file` of a root that the user names. Its build still gives the flags.
fn named<'db>(
    db: &'db dyn Db,
    file: File,
    root: &Path,
    first_build: fn(&'db dyn Db, &Path) -> BuildId<'db>,
) -> Vec<&'db Candidate> {
    let root = db.file(root);
    let builds = [first_build, BuildId::whole].map(|build| build(db, root.folder(db)));
    match builds.into_iter().map(|build| built(db, build, root)).find(|it| !it.is_empty()) {
        Some(candidates) => reading(candidates, file),
        None => reading([unbuilt(db, root, RootSource::Settings)], file),
    }
}

fn known_readers(db: &dyn Db, file: File) -> Vec<&Candidate> {
    let folder = file.folder(db);
    let mut readers = Vec::from_iter(built_readers(db, BuildId::whole(db, folder), file));
    for root in settings_roots(db, file) {
        if readers.iter().all(|it| it.root.path != root) {
            readers.extend(named(db, file, &root, BuildId::whole));
        }
    }
    readers
}

fn inferred(db: &dyn Db, file: File) -> Vec<&Candidate> {
    let includers = || inferred_roots(db, file).into_iter().find(|roots| !roots.is_empty());
    let roots = (!is_target(db, file)).then(includers).flatten().unwrap_or_else(|| vec![file]);
    roots.into_iter().map(|root| unbuilt(db, root, RootSource::Inference)).collect()
}

fn reading<'a>(all: impl IntoIterator<Item = &'a Candidate>, file: File) -> Vec<&'a Candidate> {
    all.into_iter().filter(|candidate| candidate.closure.includes(file)).collect()
}

/// The candidates of those `roots` that lie nearest to `file`.
fn nearest<'db>(
    db: &'db dyn Db,
    file: File,
    mut roots: Vec<PathBuf>,
    candidates: impl Fn(&Path) -> Vec<&'db Candidate>,
) -> Vec<&'db Candidate> {
    let mut found = Vec::new();
    // The file's own path comes first: a root is checked as itself.
    for scope in file.path(db).ancestors() {
        let near = roots.extract_if(.., |root| root.starts_with(scope));
        found.extend(near.flat_map(|root| candidates(&root)));
        let is_convincing =
            |it: &Candidate| it.closure.root == file || it.closure.has_main_record(db);
        if found.iter().any(|it| is_convincing(it) || is_project(db, scope)) {
            break;
        }
    }
    found
}

/// The file itself, then those that define a target or a dialect, and the smallest first.
fn ranked<'db>(db: &dyn Db, file: File, mut all: Vec<&'db Candidate>) -> Vec<&'db Candidate> {
    all.sort_by_cached_key(|Candidate { closure, .. }| {
        let size: usize = closure.files.iter().map(|file| file.initial_len(db)).sum();
        (closure.root != file, !closure.has_main_record(db), size, closure.root.path(db))
    });
    all
}
