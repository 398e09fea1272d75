//! The include graph. It takes every include as active, so it needs no parsing and no macros.

use std::path::PathBuf;
use std::slice;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use crate::db::{Db, File, tracked_file_system};
use crate::headers::{Library, library_headers, remote_include_dirs};
use crate::layout::likely_include_dirs;
use crate::parsing::{find_include, includes};
use crate::project_file::settings_for;

/// What a file would read if it were a root.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct IncludeClosure {
    pub(crate) root: File,
    /// With the root.
    pub(crate) files: FxHashSet<File>,
    pub(crate) include_dirs: Vec<PathBuf>,
    pub(crate) given: GivenDirs,
    /// The one of `include_dirs` that was guessed from the system.
    pub(crate) guessed_headers: Option<PathBuf>,
    /// The includes that were not found.
    pub(crate) missing: Vec<String>,
}

/// How many of the build's include folders a root was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum GivenDirs {
    /// Those of the very command that the build runs.
    Exact,
    /// All that the build files name. Configuring may add those of LLVM and MLIR.
    Named,
    Partial,
}

impl IncludeClosure {
    pub(crate) fn includes(&self, file: File) -> bool {
        self.files.contains(&file)
    }

    pub(crate) fn has_main_record(&self, db: &dyn Db) -> bool {
        self.files.iter().any(|&file| main_record(db, file).is_some())
    }

    /// Adds the folder in which the build most likely finds `path`, which `file` includes.
    fn infer(&mut self, db: &dyn Db, file: File, path: &str) -> Option<File> {
        if self.given == GivenDirs::Exact {
            return None;
        }
        let (root, infers) = (self.root, self.given == GivenDirs::Partial);
        let library = Library::of_include(path);
        let lacking = library.filter(|library| !library.is_in(db, &self.include_dirs));
        let headers = || lacking.and_then(|library| library_headers(db, root, library).as_ref());
        let holds = |dir: PathBuf| Some((find_include(db, slice::from_ref(&dir), path)?, dir));

        let near = likely_include_dirs(db, root, path).chain([file.folder(db).to_owned()]);
        let (found, dir) = near.take_while(|_| infers).find_map(holds).or_else(|| {
            // They serve even if they lack this file, which then is an error and not a note.
            if let Some(headers) = headers() {
                self.include_dirs.push(headers.include_dir.clone());
                if headers.is_guessed {
                    self.guessed_headers = Some(headers.include_dir.clone());
                }
            }
            (headers().and_then(|headers| holds(headers.include_dir.clone()))).or_else(|| {
                remote_include_dirs(db, root, path).take_while(|_| infers).find_map(holds)
            })
        })?;
        if !self.include_dirs.contains(&dir) {
            self.include_dirs.push(dir);
        }
        Some(found)
    }
}

/// The closure of a file of which no build tells anything.
pub(crate) fn inferred_closure(db: &dyn Db, root: File) -> &IncludeClosure {
    include_closure(db, root, vec![root.folder(db).to_owned()], GivenDirs::Partial)
}

/// The include folders are `given_dirs`, those of the settings, and those that the includes need
/// besides, if the build may have them.
#[salsa::tracked]
pub(crate) fn include_closure(
    db: &dyn Db,
    root: File,
    given_dirs: Vec<PathBuf>,
    given: GivenDirs,
) -> IncludeClosure {
    let user_dirs = settings_for(db, root).include_dirs.iter().cloned();
    let mut closure = IncludeClosure {
        root,
        files: FxHashSet::from_iter([root]),
        include_dirs: tracked_file_system(db).distinct(given_dirs.into_iter().chain(user_dirs)),
        given,
        guessed_headers: None,
        missing: Vec::new(),
    };
    let mut pending = vec![root];
    while let Some(file) = pending.pop() {
        for path in includes(db, file) {
            let known = find_include(db, &closure.include_dirs, path);
            match known.or_else(|| closure.infer(db, file, path)) {
                Some(found) if closure.files.insert(found) => pending.push(found),
                Some(_) => {}
                None => closure.missing.push(path.clone()),
            }
        }
    }
    closure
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
