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
use crate::include_graph::{
    IncludeClosure, MainRecord, MissingCause, include_closure, main_record,
};
use crate::layout::{files_in, is_project, likely_include_dirs, scopes};
use crate::parsing::{includes, parsed_file};
use crate::project_file::{is_project_file, settings_for};
use crate::root::{Root, RootId};

pub fn root_of(db: &dyn Db, file: File) -> Option<RootId<'_>> {
    if is_project_file(db, file) {
        return None;
    }
    select_root(db, file).as_ref().ok().map(|root| RootId::new(db, root.clone()))
}

/// The note that says why `file` has no root.
pub fn no_root_note(db: &dyn Db, file: File) -> Option<Diagnostic> {
    select_root(db, file).clone().err()
}

/// The roots that were considered for a file, in order of path.
pub fn root_candidates(db: &dyn Db, file: File) -> Vec<PathBuf> {
    let all = configured_roots(db, file).chain(inferred_roots(db, file)).flatten();
    let paths: BTreeSet<&Path> = all.map(|root| root.file.path(db)).collect();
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

#[derive(Clone, Copy)]
struct RootCandidate<'db> {
    file: File,
    closure: &'db IncludeClosure,
}

impl RootCandidate<'_> {
    fn includes(&self, file: File) -> bool {
        self.closure.files.contains(&file)
    }
}

#[salsa::tracked]
fn select_root(db: &dyn Db, file: File) -> Result<Root, Diagnostic> {
    let own_file = || parsed_file(db, file, ExternalMacros::default());
    let no_root = |range: TextRange, cause: String| {
        let location = Location { path: file.path(db).to_owned(), range };
        Diagnostic::new(ProjectCode::NoRoot, location, format!("only syntax is checked: {cause}"))
    };
    let configured = configured_roots(db, file).find_map(|roots| best(db, &roots));
    let root = configured.unwrap_or_else(|| inferred_root(db, file));
    if let Some((path, missing_cause)) = &root.closure.missing_include {
        let include = own_file().includes().find(|include| include.path == *path);
        let cause = match missing_cause {
            MissingCause::Foreign => {
                format!("no known include folder holds the project of `{path}`")
            }
            MissingCause::Mlir => {
                "MLIR's headers were not found; install MLIR, or add the folder that \
                holds `mlir/IR/OpBase.td` to `includeDirs` in `tablegen-analyzer.toml`"
                    .to_owned()
            }
            MissingCause::Generated => {
                format!("the build generates `{path}`, and no known build folder holds it")
            }
        };
        return Err(no_root(include.map(|include| include.range).unwrap_or_default(), cause));
    }
    if configured.is_none()
        && includes(db, root.file).is_empty()
        && steps(db, file).is_none()
        && let Some((class, range)) = undefined_class(own_file())
    {
        let cause = format!("no file includes this one, and it does not define `{class}`");
        return Err(no_root(range, cause));
    }
    Ok(Root {
        path: root.file.path(db).to_owned(),
        include_dirs: root.closure.include_dirs.clone(),
        defines: settings_for(db, root.file).defines.clone(),
    })
}

/// The root that the user selected, then those of the settings, then those of the databases.
fn configured_roots(db: &dyn Db, file: File) -> impl Iterator<Item = Vec<RootCandidate<'_>>> {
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
            let is_convincing =
                |root: &RootCandidate| root.file == file || has_main_record(db, root);
            if found.iter().any(|root| is_convincing(root) || is_project(db, scope)) {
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
) -> Option<RootCandidate<'db>> {
    let command = commands.iter().find(|command| command.root == path);
    let root = db.file(path);
    let closure = include_closure(db, root, command.map(|command| command.include_dirs.clone()));
    closure.files.contains(&file).then_some(RootCandidate { file: root, closure })
}

fn inferred_root(db: &dyn Db, file: File) -> RootCandidate<'_> {
    let among_includers = || inferred_roots(db, file).iter().find_map(|roots| best(db, roots));
    let other = (!is_evident_root(db, file)).then(among_includers).flatten();
    other.unwrap_or_else(|| RootCandidate { file, closure: include_closure(db, file, None) })
}

/// The evident roots that include `file`, then the files that include it and that nothing includes.
fn inferred_roots(db: &dyn Db, file: File) -> [Vec<RootCandidate<'_>>; 2] {
    let candidate = |file| RootCandidate { file, closure: include_closure(db, file, None) };
    let mut seen = FxHashSet::from_iter([file]);
    let mut includers = Vec::from_iter(is_evident_root(db, file).then(|| candidate(file)));
    let mut evident = includers.clone();
    for scope in scopes(db, file.folder(db)) {
        let is_project = is_project(db, &scope.folder);
        let others = files_in(db, scope, ()).iter().map(|path| db.file(path));
        for other in others.filter(|other| seen.insert(*other)).map(candidate) {
            if other.includes(file) {
                includers.push(other);
                evident.extend(is_evident_root(db, other.file).then_some(other));
            }
        }
        if evident.iter().any(|it| has_main_record(db, it)) || is_project && !includers.is_empty() {
            break;
        }
    }
    // Any other includer may be a fragment, which depends on what comes before it.
    includers.push(candidate(file));
    let is_outermost = |inner: &&RootCandidate| {
        includers.iter().all(|outer| !outer.includes(inner.file) || inner.includes(outer.file))
    };
    [evident, includers.iter().filter(is_outermost).copied().collect()]
}

/// Whether a file is a root even if others include it.
fn is_evident_root(db: &dyn Db, file: File) -> bool {
    // A dialect is often defined in a header, but a target in the file that gathers its parts.
    steps(db, file).is_some()
        || main_record(db, file) == Some(MainRecord::Target) && !includes(db, file).is_empty()
}

fn has_main_record(db: &dyn Db, root: &RootCandidate) -> bool {
    root.closure.files.iter().any(|&file| main_record(db, file).is_some())
}

/// The smallest root, of those that define a target or a dialect if there are any.
fn best<'db>(db: &'db dyn Db, roots: &[RootCandidate<'db>]) -> Option<RootCandidate<'db>> {
    if let [only] = roots {
        return Some(*only);
    }
    roots.iter().copied().min_by_key(|root| {
        let size: usize = root.closure.files.iter().map(|file| file.first_len(db)).sum();
        (
            root.closure.missing_include.is_some(),
            !has_main_record(db, root),
            size,
            root.file.path(db),
        )
    })
}
