//! What the folders around a file tell: where its project ends, and where headers may be.

use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};

use crate::db::{Db, File, Workspace, canonical_path};
use crate::settings::own_settings;

/// A file that lies loose in a home folder must not make us walk all of it.
const MAX_ENTRIES: usize = 300_000;

/// A folder in which to look for the files that include another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Scope {
    pub(super) folder: PathBuf,
    max_depth: Option<usize>,
}

impl Scope {
    fn whole(folder: &Path) -> Scope {
        Scope { folder: folder.to_owned(), max_depth: None }
    }
}

/// Ever wider scopes around `folder`.
pub(super) fn scopes(db: &dyn Db, folder: &Path) -> Vec<Scope> {
    let Some(top) = top(db, folder) else {
        let near = folder.ancestors().take(2).zip([2, 1]);
        return near
            .map(|(f, depth)| Scope { max_depth: Some(depth), ..Scope::whole(f) })
            .collect();
    };
    let folders = folder.ancestors().take_while(|folder| folder.starts_with(&top));
    folders.map(Scope::whole).collect()
}

/// The folders around `folder` that may hold a build folder: up to the parent of its project.
pub(super) fn checkout_folders(db: &dyn Db, folder: &Path) -> Vec<PathBuf> {
    let top = top(db, folder).unwrap_or_else(|| folder.to_owned());
    let last = top.parent().unwrap_or(&top);
    folder.ancestors().take_while(|folder| folder.starts_with(last)).map(Path::to_owned).collect()
}

/// The widest of the workspace folder, the repository and the project that hold `folder`.
fn top(db: &dyn Db, folder: &Path) -> Option<PathBuf> {
    Workspace::get(db).layout_version(db);
    let workspaces = own_settings(db).workspace_folders.iter().map(|folder| canonical_path(folder));
    let nearest = [is_repository, is_project].map(|test| folder.ancestors().find(|f| test(f)));
    workspaces
        .filter(|workspace| folder.starts_with(workspace))
        .chain(nearest.into_iter().flatten().map(Path::to_owned))
        .filter(|top| top.parent().is_some())
        .min()
}

fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// Such as `clang`. The search leaves a project only for a file that nothing in it includes.
pub(super) fn is_project(folder: &Path) -> bool {
    folder.join("include").is_dir()
}

/// The file at `path`, or the `.td` files below it.
pub fn files_at(db: &dyn Db, path: &Path) -> Vec<File> {
    if !path.is_dir() {
        return vec![db.file(path)];
    }
    let paths = files_in(db, Scope::whole(&canonical_path(path)), ());
    paths.iter().map(|path| db.file(path)).filter(|file| file.readable(db)).collect()
}

/// The `.td` files in a scope, sorted, but for those that a `.gitignore` in it names.
#[salsa::tracked]
pub(super) fn files_in(db: &dyn Db, scope: Scope, _key: ()) -> Vec<PathBuf> {
    Workspace::get(db).layout_version(db);
    let mut files: Vec<PathBuf> = WalkBuilder::new(&scope.folder)
        .max_depth(scope.max_depth)
        .parents(false)
        .git_global(false)
        .require_git(false)
        .filter_entry(|entry| !is_foreign(entry))
        .build()
        .take(MAX_ENTRIES)
        .inspect(|_| db.unwind_if_revision_cancelled())
        .filter_map(|entry| Some(entry.ok()?.into_path()))
        .filter(|path| path.extension().is_some_and(|extension| extension == "td"))
        .collect();
    files.sort();
    files
}

/// Another repository, a build folder, or a `lit` test suite, whose inputs are wrong on purpose.
fn is_foreign(entry: &DirEntry) -> bool {
    let marks = [".git", "CMakeCache.txt", "lit.cfg.py"];
    entry.file_type().is_some_and(|kind| kind.is_dir())
        && marks.iter().any(|mark| entry.path().join(mark).exists())
}

/// The folders, likeliest first, in which the build of `root` may find the include `path`.
pub(super) fn likely_include_dirs(
    db: &dyn Db,
    root: File,
    path: &str,
) -> impl Iterator<Item = PathBuf> {
    let project = path.split_once('/').map(|(first, _)| first).filter(|first| *first != "..");
    // A backend may lie beside the checkout that builds it, and be linked into that.
    let workspaces = own_settings(db).workspace_folders.iter().map(|folder| canonical_path(folder));
    let above = root.path(db).ancestors().skip(1).map(Path::to_owned);
    above.chain(workspaces).flat_map(move |folder| {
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
