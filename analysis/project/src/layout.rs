//! The folders around a file: where its project ends, and where headers may be.

use std::path::{Path, PathBuf};

use crate::db::{Db, File, current_file_system, tracked_file_system, user_settings};
use crate::file_system::MAX_ENTRIES;

/// These mark another repository, a build folder, and a `lit` suite of deliberately wrong inputs.
const FOREIGN: &[&str] = &[".git", "CMakeCache.txt", "lit.cfg.py", "lit.cfg"];
const OTHER_TREES: &[&str] = FOREIGN.split_at(2).0;
const TEST_SUITES: &[&str] = FOREIGN.split_at(2).1;

/// Ever wider folders in which to look for the includers of a file in `folder`, each with a depth.
pub(crate) fn scopes<'a>(db: &dyn Db, folder: &'a Path) -> Vec<(&'a Path, usize)> {
    let Some(top) = top_folder(db, folder) else { return folder.ancestors().zip([2, 1]).collect() };
    let folders = folder.ancestors().take_while(|folder| folder.starts_with(&top));
    folders.map(|folder| (folder, usize::MAX)).collect()
}

/// The folders around `folder` that may hold a build folder: up to the parent of its project.
pub(crate) fn checkout_folders(db: &dyn Db, folder: &Path) -> Vec<PathBuf> {
    let top = top_folder(db, folder).unwrap_or_else(|| folder.to_owned());
    let last = top.parent().unwrap_or(&top);
    folder.ancestors().take_while(|folder| folder.starts_with(last)).map(Path::to_owned).collect()
}

/// The top of the sources that are built together with `folder`: the nearest repository, if any.
pub(crate) fn own_top(db: &dyn Db, folder: &Path) -> PathBuf {
    known_top(db, folder).unwrap_or_else(|| folder.to_owned())
}

/// As [`own_top`], but `None` outside every repository, workspace and project.
pub(crate) fn known_top(db: &dyn Db, folder: &Path) -> Option<PathBuf> {
    repository(db, folder).map(Path::to_owned).or_else(|| top_folder(db, folder))
}

pub(crate) fn repository<'a>(db: &dyn Db, folder: &'a Path) -> Option<&'a Path> {
    folder.ancestors().find(|it| tracked_file_system(db).holds_any(it, &[".git"]))
}

/// The widest of the workspace folder, the repository and the project that hold `folder`.
fn top_folder(db: &dyn Db, folder: &Path) -> Option<PathBuf> {
    let repository = repository(db, folder);
    let project = folder.ancestors().find(|it| is_project(db, it));
    workspace_folders(db)
        .filter(|workspace| folder.starts_with(workspace))
        .chain(repository.into_iter().chain(project).map(Path::to_owned))
        .filter(|top| top.parent().is_some())
        .min()
}

pub(crate) fn workspace_folders(db: &dyn Db) -> impl Iterator<Item = PathBuf> {
    user_settings(db).workspace_folders.iter().map(|folder| db.file_system().canonical(folder))
}

/// A project is a folder such as `clang`. The search for a root widens past it only if
/// nothing in it includes the file.
pub(crate) fn is_project(db: &dyn Db, folder: &Path) -> bool {
    db.file_system().is_folder(&folder.join("include"))
}

pub(crate) fn lowercase_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether a `lit` configuration lies between `folder` and `file`, which is below it.
pub(crate) fn is_in_test_suite(db: &dyn Db, folder: &Path, file: &Path) -> bool {
    let mut between = file.ancestors().skip(1).take_while(|it| *it != folder);
    between.any(|it| tracked_file_system(db).holds_any(it, TEST_SUITES))
}

/// The `.td` files below `folder`, sorted, except those that a `.gitignore` in it names.
pub(crate) fn files_in(db: &dyn Db, folder: PathBuf, depth: usize) -> &[PathBuf] {
    &sources(db, folder, depth).files
}

/// Whether [`files_in`] leaves out a part of one of the [`scopes`] of `folder`.
pub(crate) fn has_too_large_scope(db: &dyn Db, folder: &Path) -> bool {
    let mut scopes = scopes(db, folder).into_iter();
    scopes.any(|(scope, depth)| sources(db, scope.to_owned(), depth).is_cut_short)
}

/// As [`files_in`], with those below a `lit` configuration, where a project's sources can be too.
#[salsa::tracked]
pub(crate) fn files_with_suites(db: &dyn Db, folder: PathBuf, _key: ()) -> Vec<PathBuf> {
    sources_and_packages(db, folder, ()).files.iter().filter(|it| is_source(it)).cloned().collect()
}

/// Whether [`files_with_suites`] has left out a part of `folder`.
pub(crate) fn is_too_large(db: &dyn Db, folder: &Path) -> bool {
    sources_and_packages(db, folder.to_owned(), ()).is_cut_short
}

/// The folders below `top` whose Bazel package names a root, wherever that lies.
#[salsa::tracked]
pub(crate) fn packages_with_roots(db: &dyn Db, top: PathBuf, _key: ()) -> Vec<PathBuf> {
    let packages = sources_and_packages(db, top, ()).files.iter().filter(|it| is_package(it));
    let packages = packages.filter(|it| db.file(it).text(db).contains(".td"));
    packages.filter_map(|it| Some(it.parent()?.to_owned())).collect()
}

#[derive(PartialEq, Eq)]
struct Walk {
    files: Vec<PathBuf>,
    is_cut_short: bool,
}

#[salsa::tracked]
fn sources(db: &dyn Db, folder: PathBuf, depth: usize) -> Walk {
    walk(db, &folder, depth, FOREIGN, is_source)
}

#[salsa::tracked]
fn sources_and_packages(db: &dyn Db, top: PathBuf, _key: ()) -> Walk {
    walk(db, &top, usize::MAX, OTHER_TREES, |path| is_source(path) || is_package(path))
}

pub(crate) fn is_source(path: &Path) -> bool {
    path.extension() == Some("td".as_ref())
}

fn is_package(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name == "BUILD" || name == "BUILD.bazel")
}

fn walk(
    db: &dyn Db,
    folder: &Path,
    depth: usize,
    markers: &'static [&str],
    is_wanted: fn(&Path) -> bool,
) -> Walk {
    let mut all = current_file_system(db).walk(folder, depth, markers);
    let entries = all.by_ref().take(MAX_ENTRIES).inspect(|_| db.unwind_if_revision_cancelled());
    let mut files = Vec::from_iter(entries.filter(|it| is_wanted(it)));
    files.sort();
    Walk { files, is_cut_short: all.next().is_some() }
}

/// The folders, likeliest first, in which the build of `root` may find the include `path`.
pub(crate) fn likely_include_dirs(
    db: &dyn Db,
    root: File,
    path: &str,
) -> impl Iterator<Item = PathBuf> {
    let project = path.split_once('/').map(|(first, _)| first).filter(|first| *first != "..");
    // A backend may lie beside the checkout that builds it, and be linked into that.
    let above = root.path(db).ancestors().skip(1).map(Path::to_owned);
    above.chain(workspace_folders(db)).flat_map(move |folder| {
        let mut dirs = vec![folder.join("include")];
        if let Some(project) = project {
            // `mlir/IR/OpBase.td` is in a sibling project, or in a checkout of LLVM inside this one.
            for checkout in ["", "llvm", "llvm-project", "third_party/llvm-project"] {
                dirs.push(folder.join(checkout).join(project).join("include"));
            }
            dirs.push(folder);
        }
        dirs
    })
}
