//! The include graph. It takes every include as active, so it needs no parsing and no macros.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::{cmake, find_include, layout, settings};
use crate::db::{Db, File};

/// What a file would read if it were a root.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Reach {
    /// With the file itself.
    pub(super) files: FxHashSet<File>,
    pub(super) include_dirs: Vec<PathBuf>,
    /// The first include that is not found, although the build may well find it.
    pub(super) absent_include: Option<(String, Absence)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Absence {
    /// It is like `mlir/IR/OpBase.td`, and there is no `mlir` at all.
    Foreign,
    /// The build writes it.
    Generated,
}

/// With no `given_dirs`, the include folders are the file's own and those that its includes need.
#[salsa::tracked]
pub(super) fn reach(db: &dyn Db, root: File, given_dirs: Option<Vec<PathBuf>>) -> Reach {
    let infers = given_dirs.is_none();
    let mut include_dirs = given_dirs.unwrap_or_else(|| vec![folder_of(db, root).to_owned()]);
    include_dirs.extend(settings(db).include_dirs.iter().cloned());

    let mut files = FxHashSet::from_iter([root]);
    let mut pending = vec![root];
    let mut missing = Vec::new();
    while let Some(file) = pending.pop() {
        for path in includes(db, file) {
            let found = find_include(db, &include_dirs, path).or_else(|| {
                let (dir, found) = layout::likely_include_dirs(root.path(db), path)
                    .chain([folder_of(db, file).to_owned()])
                    .take_while(|_| infers)
                    .find_map(|dir| Some((dir.clone(), find_include(db, &[dir], path)?)))?;
                include_dirs.push(dir);
                Some(found)
            });
            match found {
                Some(found) if files.insert(found) => pending.push(found),
                Some(_) => {}
                None => missing.push(path),
            }
        }
    }

    let absent_include = missing.into_iter().find_map(|path| {
        let absence = absence(db, root, &include_dirs, path)?;
        (infers || absence == Absence::Generated).then(|| (path.clone(), absence))
    });
    Reach { files, include_dirs, absent_include }
}

fn absence(db: &dyn Db, root: File, include_dirs: &[PathBuf], path: &str) -> Option<Absence> {
    let likely = layout::likely_include_dirs(root.path(db), path);
    let dirs: Vec<PathBuf> =
        likely.filter(|dir| dir.ends_with("include")).chain(include_dirs.iter().cloned()).collect();
    if dirs.iter().any(|dir| cmake::generates(db, &dir.join(path))) {
        return Some(Absence::Generated);
    }
    let [project, _, _, ..] = path.split('/').collect::<Vec<_>>()[..] else { return None };
    dirs.iter().all(|dir| !dir.join(project).is_dir()).then_some(Absence::Foreign)
}

#[salsa::tracked]
pub(super) fn includes(db: &dyn Db, file: File) -> Vec<String> {
    syntax::include_paths(file.text(db))
}

/// The record that a whole set of files is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    Target,
    Dialect,
}

#[salsa::tracked(returns(copy))]
pub(super) fn subject(db: &dyn Db, file: File) -> Option<Subject> {
    static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m-u)^[ \t]*def\s+\w+\s*:\s*(Target|Dialect)\s*[{;]").expect("a valid regex")
    });
    let class = DEFINITION.captures(file.text(db))?.get(1)?.as_str();
    Some(if class == "Target" { Subject::Target } else { Subject::Dialect })
}

pub(super) fn folder_of(db: &dyn Db, file: File) -> &Path {
    file.path(db).parent().unwrap_or(Path::new(""))
}
