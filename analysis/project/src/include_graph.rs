//! The include graph. It takes every include as active, so it needs no parsing and no macros.

use std::iter;
use std::path::PathBuf;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use crate::db::{Db, File, tracked_file_system};
use crate::parsing::{find_include, includes};
use crate::project_file::settings_for;
use crate::{cmake, layout, mlir};

/// What a file would read if it were a root.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct IncludeClosure {
    pub(crate) root: File,
    /// With the root.
    pub(crate) files: FxHashSet<File>,
    pub(crate) include_dirs: Vec<PathBuf>,
    /// The first include that is not found although the build may find it, and why.
    pub(crate) missing_include: Option<(String, String)>,
}

impl IncludeClosure {
    pub(crate) fn includes(&self, file: File) -> bool {
        self.files.contains(&file)
    }

    pub(crate) fn has_main_record(&self, db: &dyn Db) -> bool {
        self.files.iter().any(|&file| main_record(db, file).is_some())
    }
}

/// With no `given_dirs`, the include folders are the file's own and those that its includes need.
#[salsa::tracked]
pub(crate) fn include_closure(
    db: &dyn Db,
    root: File,
    given_dirs: Option<Vec<PathBuf>>,
) -> IncludeClosure {
    let infers = given_dirs.is_none();
    let own_dirs = given_dirs.unwrap_or_else(|| vec![root.folder(db).to_owned()]);
    let user_dirs = settings_for(db, root).include_dirs.iter().cloned();
    let mut include_dirs = db.file_system().distinct(own_dirs.into_iter().chain(user_dirs));

    let mut files = FxHashSet::from_iter([root]);
    let mut pending = vec![root];
    let mut missing = Vec::new();
    while let Some(file) = pending.pop() {
        for path in includes(db, file) {
            let found = find_include(db, &include_dirs, path).or_else(|| {
                let (dir, found) = layout::likely_include_dirs(db, root, path)
                    .chain([file.folder(db).to_owned()])
                    .chain(iter::once_with(|| mlir::include_dir(db, root, path)).flatten())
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

    let explain = |path| missing_cause(db, root, &include_dirs, path, infers);
    let missing_include = missing.into_iter().find_map(|it| Some((it.clone(), explain(it)?)));
    IncludeClosure { root, files, include_dirs, missing_include }
}

/// `None` if the build would not find `path` either. Unless `infers`, `include_dirs` are the build's.
fn missing_cause(
    db: &dyn Db,
    root: File,
    include_dirs: &[PathBuf],
    path: &str,
    infers: bool,
) -> Option<String> {
    let likely = layout::likely_include_dirs(db, root, path).filter(|dir| dir.ends_with("include"));
    let dirs: Vec<PathBuf> = likely.chain(include_dirs.iter().cloned()).collect();
    if dirs.iter().any(|dir| cmake::generates(db, &dir.join(path))) {
        Some(format!("the build generates `{path}`, and no known build folder holds it"))
    } else if !infers {
        None
    } else if path.starts_with("mlir/") {
        let cause = "MLIR's headers were not found; install MLIR, or add the folder that holds \
            `mlir/IR/OpBase.td` to `includeDirs` in `tablegen-analyzer.toml`";
        mlir::include_dir(db, root, path).is_none().then(|| cause.to_owned())
    } else {
        // The path is like `clang/Basic/Attr.td`, and there is no `clang` at all.
        let [project, _, _, ..] = path.split('/').collect::<Vec<_>>()[..] else { return None };
        let is_known = dirs.iter().any(|it| tracked_file_system(db).is_folder(&it.join(project)));
        (!is_known).then(|| format!("no known include folder holds the project of `{path}`"))
    }
}

/// The kind of record that a whole backend or dialect is built around.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MainRecord {
    Target,
    Dialect,
}

#[salsa::tracked(returns(copy))]
pub(crate) fn main_record(db: &dyn Db, file: File) -> Option<MainRecord> {
    // Starting at the class, and not at `def`, lets the search skip nearly all of the text.
    static CLASS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)(?:Target|Dialect)\s*[{;]").expect("a valid regex"));
    let text = file.text(db);
    let class = CLASS.find_iter(text).find(|class| ends_in_def_head(&text[..class.start()]))?;
    let is_target = class.as_str().starts_with("Target");
    Some(if is_target { MainRecord::Target } else { MainRecord::Dialect })
}

/// As in `def NAME :` at the start of a line.
fn ends_in_def_head(text: &str) -> bool {
    let Some(named) = text.trim_end().strip_suffix(':') else { return false };
    let keyword = named.trim_end().trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
    let before = keyword.trim_end().strip_suffix("def").map(|it| it.trim_end_matches([' ', '\t']));
    before.is_some_and(|before| before.is_empty() || before.ends_with('\n'))
}
