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
    /// With the file itself.
    pub(crate) files: FxHashSet<File>,
    pub(crate) include_dirs: Vec<PathBuf>,
    /// The first include that is not found, although the build may well find it.
    pub(crate) missing_include: Option<(String, MissingCause)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MissingCause {
    /// It is like `clang/Basic/Attr.td`, and there is no `clang` at all.
    Foreign,
    /// MLIR's headers are nowhere to be found.
    Mlir,
    /// The build writes it.
    Generated,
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

    let missing_include = missing.into_iter().find_map(|path| {
        let cause = missing_cause(db, root, &include_dirs, path)?;
        (infers || cause == MissingCause::Generated).then(|| (path.clone(), cause))
    });
    IncludeClosure { files, include_dirs, missing_include }
}

fn missing_cause(
    db: &dyn Db,
    root: File,
    include_dirs: &[PathBuf],
    path: &str,
) -> Option<MissingCause> {
    let likely = layout::likely_include_dirs(db, root, path);
    let dirs: Vec<PathBuf> =
        likely.filter(|dir| dir.ends_with("include")).chain(include_dirs.iter().cloned()).collect();
    if dirs.iter().any(|dir| cmake::generates(db, &dir.join(path))) {
        return Some(MissingCause::Generated);
    }
    if path.starts_with("mlir/") {
        return mlir::include_dir(db, root, path).is_none().then_some(MissingCause::Mlir);
    }
    let [project, _, _, ..] = path.split('/').collect::<Vec<_>>()[..] else { return None };
    let file_system = tracked_file_system(db);
    dirs.iter()
        .all(|dir| !file_system.is_folder(&dir.join(project)))
        .then_some(MissingCause::Foreign)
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
