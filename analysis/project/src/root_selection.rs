//! Which root a file is checked through.
//!
//! The search widens folder by folder and stops at the first convincing root, so that opening a
//! file of a target reads that target's folder and not the whole checkout.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use records::{Diagnostic, Location};
use rustc_hash::FxHashSet;
use syntax::{ExternalMacros, TextRange};

use crate::cmake::steps;
use crate::codes::ProjectCode;
use crate::compile_commands::{CompileCommand, commands_near};
use crate::db::{Db, File, user_settings};
use crate::fragment::undefined_class;
use crate::include_graph::{IncludeClosure, MainRecord, include_closure, main_record};
use crate::layout::{files_in, is_project, likely_include_dirs, scopes};
use crate::parsing::{includes, parsed_file};
use crate::project_file::{is_project_file, settings_for};
use crate::root::{Root, RootId, RootSource};

pub fn root_of(db: &dyn Db, file: File) -> Option<RootId<'_>> {
    if is_project_file(db, file) {
        return None;
    }
    select_root(db, file).as_ref().ok().map(|root| RootId::new(db, root.clone()))
}

/// Every root that the build has for `file`, with that of [`root_of`] first.
pub fn roots_of(db: &dyn Db, file: File) -> Vec<RootId<'_>> {
    Vec::from_iter(root_of(db, file))
}

/// The note that says why `file` has no root.
pub fn no_root_note(db: &dyn Db, file: File) -> Option<Diagnostic> {
    select_root(db, file).clone().err()
}

/// The roots that were considered for a file, in order of path.
pub fn root_candidates(db: &dyn Db, file: File) -> Vec<PathBuf> {
    let all = configured_roots(db, file).chain(inferred_roots(db, file)).flatten();
    let paths: BTreeSet<&Path> = all.map(|closure| closure.root.path(db)).collect();
    paths.into_iter().map(Path::to_owned).collect()
}

/// Whether `root` is the file or includes it, and so can be selected for it.
pub fn can_check_through(db: &dyn Db, file: File, root: &Path) -> bool {
    configured_candidate(db, file, root, &commands_near(db, file)).is_some()
}

/// Where an include in `file` that starts with `typed` may be found.
pub fn include_folders(db: &dyn Db, file: File, typed: &str) -> Vec<PathBuf> {
    let known = match root_of(db, file) {
        Some(root) => root.root(db).include_dirs.clone(),
        None => [&[file.folder(db).to_owned()], &settings_for(db, file).include_dirs[..]].concat(),
    };
    // A root learns of a folder only once an include needs it.
    let likely = likely_include_dirs(db, file, typed)
        .filter(|dir| dir.ends_with("include") && db.file_system().is_folder(dir));
    db.file_system().distinct(known.into_iter().chain(likely))
}

#[salsa::tracked]
fn select_root(db: &dyn Db, file: File) -> Result<Root, Diagnostic> {
    let own_file = || parsed_file(db, file, ExternalMacros::default());
    let no_root = |range: TextRange, cause: &str| {
        let location = Location { path: file.path(db).to_owned(), range };
        Diagnostic::new(ProjectCode::NoRoot, location, format!("only syntax is checked: {cause}"))
    };
    let configured = configured_roots(db, file).find_map(|roots| best(db, &roots));
    let closure = configured.unwrap_or_else(|| inferred_root(db, file));
    if let Some((path, cause)) = &closure.missing_include {
        let include = own_file().includes().find(|include| include.path == *path);
        return Err(no_root(include.map(|include| include.range).unwrap_or_default(), cause));
    }
    if configured.is_none()
        && includes(db, closure.root).is_empty()
        && steps(db, file).is_none()
        && let Some((class, range)) = undefined_class(own_file())
    {
        let cause = format!("no file includes this one, and it does not define `{class}`");
        return Err(no_root(range, &cause));
    }
    Ok(Root {
        path: closure.root.path(db).to_owned(),
        include_dirs: closure.include_dirs.clone(),
        defines: settings_for(db, closure.root).defines.clone(),
        build: Default::default(),
        source: RootSource::Inference,
        guessed_headers: None,
    })
}

/// The root that the user selected, then those of the settings, then those of the databases.
fn configured_roots(db: &dyn Db, file: File) -> impl Iterator<Item = Vec<&IncludeClosure>> {
    let commands = commands_near(db, file);
    let selected = Vec::from_iter(user_settings(db).selected_roots.get(file.path(db)).cloned());
    let named = settings_for(db, file).roots.iter().map(|it| db.file_system().canonical(it));
    let built = commands.iter().map(|command| command.root.clone()).collect();
    [selected, named.collect(), built].into_iter().map(move |mut roots: Vec<PathBuf>| {
        let mut found = Vec::new();
        // The file's own path comes first: a root is checked as itself.
        for scope in file.path(db).ancestors() {
            let near = roots.extract_if(.., |root| root.starts_with(scope));
            found.extend(near.filter_map(|root| configured_candidate(db, file, &root, &commands)));
            let is_convincing = |it: &&IncludeClosure| it.root == file || it.has_main_record(db);
            if found.iter().any(|it| is_convincing(it) || is_project(db, scope)) {
                break;
            }
        }
        found
    })
}

fn configured_candidate<'db>(
    db: &'db dyn Db,
    file: File,
    path: &Path,
    commands: &[&CompileCommand],
) -> Option<&'db IncludeClosure> {
    let command = commands.iter().find(|command| command.root == path);
    let given_dirs = command.map(|command| command.include_dirs.clone());
    Some(include_closure(db, db.file(path), given_dirs)).filter(|it| it.includes(file))
}

fn inferred_root(db: &dyn Db, file: File) -> &IncludeClosure {
    let among_includers = || inferred_roots(db, file).iter().find_map(|roots| best(db, roots));
    let other = (!is_evident_root(db, file)).then(among_includers).flatten();
    other.unwrap_or_else(|| include_closure(db, file, None))
}

/// The evident roots that include `file`, then the files that include it and that nothing includes.
fn inferred_roots(db: &dyn Db, file: File) -> [Vec<&IncludeClosure>; 2] {
    let candidate = |file| include_closure(db, file, None);
    let mut seen = FxHashSet::from_iter([file]);
    let mut includers = Vec::from_iter(is_evident_root(db, file).then(|| candidate(file)));
    let mut evident = includers.clone();
    for (folder, depth) in scopes(db, file.folder(db)) {
        let is_project = is_project(db, folder);
        let others = files_in(db, folder.to_owned(), depth).iter().map(|path| db.file(path));
        for other in others.filter(|other| seen.insert(*other)).map(candidate) {
            if other.includes(file) {
                includers.push(other);
                evident.extend(is_evident_root(db, other.root).then_some(other));
            }
        }
        if evident.iter().any(|it| it.has_main_record(db)) || is_project && !includers.is_empty() {
            break;
        }
    }
    // Any other includer may be a fragment, which depends on what comes before it.
    includers.push(candidate(file));
    let is_outermost = |inner: &&IncludeClosure| {
        includers.iter().all(|outer| !outer.includes(inner.root) || inner.includes(outer.root))
    };
    [evident, includers.iter().copied().filter(is_outermost).collect()]
}

/// Whether a file is a root even if others include it.
fn is_evident_root(db: &dyn Db, file: File) -> bool {
    // A dialect is often defined in a header, but a target in the file that gathers its parts.
    steps(db, file).is_some()
        || main_record(db, file) == Some(MainRecord::Target) && !includes(db, file).is_empty()
}

/// The smallest root, of those that define a target or a dialect if there are any.
fn best<'db>(db: &'db dyn Db, roots: &[&'db IncludeClosure]) -> Option<&'db IncludeClosure> {
    if let [only] = roots {
        return Some(*only);
    }
    roots.iter().copied().min_by_key(|closure| {
        let size: usize = closure.files.iter().map(|file| file.initial_len(db)).sum();
        let is_incomplete = closure.missing_include.is_some();
        (is_incomplete, !closure.has_main_record(db), size, closure.root.path(db))
    })
}
