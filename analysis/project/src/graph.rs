//! The include graph. It takes every include as active, so it needs no parsing and no macros.

use std::iter;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;
use syntax::ExternalMacros;

use crate::db::{Db, File, Workspace};
use crate::loading::{find_include, parsed_file};
use crate::root::distinct;
use crate::settings::settings_for;
use crate::{cmake, layout, mlir};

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
    /// It is like `clang/Basic/Attr.td`, and there is no `clang` at all.
    Foreign,
    /// MLIR's headers are nowhere to be found.
    Mlir,
    /// The build writes it.
    Generated,
}

/// With no `given_dirs`, the include folders are the file's own and those that its includes need.
#[salsa::tracked]
pub(super) fn reach(db: &dyn Db, root: File, given_dirs: Option<Vec<PathBuf>>) -> Reach {
    let infers = given_dirs.is_none();
    let own_dirs = given_dirs.unwrap_or_else(|| vec![folder_of(db, root).to_owned()]);
    let set_dirs = settings_for(db, root).include_dirs.iter().cloned();
    let mut include_dirs = distinct(own_dirs.into_iter().chain(set_dirs));

    let mut files = FxHashSet::from_iter([root]);
    let mut pending = vec![root];
    let mut missing = Vec::new();
    while let Some(file) = pending.pop() {
        for path in includes(db, file) {
            let found = find_include(db, &include_dirs, path).or_else(|| {
                let (dir, found) = layout::likely_include_dirs(db, root, path)
                    .chain([folder_of(db, file).to_owned()])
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

    let absent_include = missing.into_iter().find_map(|path| {
        let absence = absence(db, root, &include_dirs, path)?;
        (infers || absence == Absence::Generated).then(|| (path.clone(), absence))
    });
    Reach { files, include_dirs, absent_include }
}

fn absence(db: &dyn Db, root: File, include_dirs: &[PathBuf], path: &str) -> Option<Absence> {
    let likely = layout::likely_include_dirs(db, root, path);
    let dirs: Vec<PathBuf> =
        likely.filter(|dir| dir.ends_with("include")).chain(include_dirs.iter().cloned()).collect();
    if dirs.iter().any(|dir| cmake::generates(db, &dir.join(path))) {
        return Some(Absence::Generated);
    }
    if path.starts_with("mlir/") {
        return mlir::include_dir(db, root, path).is_none().then_some(Absence::Mlir);
    }
    let [project, _, _, ..] = path.split('/').collect::<Vec<_>>()[..] else { return None };
    Workspace::get(db).layout_version(db);
    dirs.iter().all(|dir| !dir.join(project).is_dir()).then_some(Absence::Foreign)
}

#[salsa::tracked]
pub(super) fn includes(db: &dyn Db, file: File) -> Vec<String> {
    // What is being edited is parsed anyway, and lexing it again would slow every keystroke.
    if db.is_unsaved(file) && reads_one_way(db, file) {
        let includes = parsed_file(db, file, ExternalMacros::default()).includes();
        return includes.map(|include| include.path.clone()).collect();
    }
    syntax::include_paths(file.text(db))
}

/// Whether all of a file is active, whatever macros are defined.
pub fn reads_one_way(db: &dyn Db, file: File) -> bool {
    !file.text(db).contains("#if")
}

/// The record that a whole set of files is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    Target,
    Dialect,
}

#[salsa::tracked(returns(copy))]
pub(super) fn subject(db: &dyn Db, file: File) -> Option<Subject> {
    // Starting at the class, and not at `def`, lets the search skip nearly all of the text.
    static CLASS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)(?:Target|Dialect)\s*[{;]").expect("a valid regex"));
    let text = file.text(db);
    let class = CLASS.find_iter(text).find(|class| ends_in_def_head(&text[..class.start()]))?;
    Some(if class.as_str().starts_with("Target") { Subject::Target } else { Subject::Dialect })
}

/// As in `def NAME :` at the start of a line.
fn ends_in_def_head(text: &str) -> bool {
    let Some(named) = text.trim_end().strip_suffix(':') else { return false };
    let keyword = named.trim_end().trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
    let before = keyword.trim_end().strip_suffix("def").map(|it| it.trim_end_matches([' ', '\t']));
    before.is_some_and(|before| before.is_empty() || before.ends_with('\n'))
}

pub(super) fn folder_of(db: &dyn Db, file: File) -> &Path {
    file.path(db).parent().unwrap_or(Path::new(""))
}
