//! The roots whose generated code a C++ file can see.
//!
//! No compiler's flags are read. A header is looked for in the folders around its includer, and in
//! those that the build gives to TableGen.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::iter;
use std::path::{Path, PathBuf};

use backends::Generator;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::build::{BuildId, Command, Evidence, model};
use crate::candidate::built;
use crate::db::{Db, File, current_file_system};
use crate::include_graph::inferred_closure;
use crate::layout::{files_in, is_project, own_top, scopes};
use crate::root_selection::{is_built, root_of};

/// Past this many headers of one file, the rest are not read.
const MAX_HEADERS: usize = 5_000;

/// One run of a generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Supplier {
    pub root: File,
    /// `None` if it may be any.
    pub generator: Option<Generator>,
}

impl Supplier {
    /// The `.td` files that it reads. This parses none of them.
    pub fn sources(self, db: &dyn Db) -> &FxHashSet<File> {
        match built(db, BuildId::whole(db, self.root.folder(db)), self.root).first() {
            Some(candidate) => &candidate.closure.files,
            None => &inferred_closure(db, self.root).files,
        }
    }

    fn of(db: &dyn Db, command: &Command) -> Option<Supplier> {
        let generator = match &command.step {
            Some(step) => Some(step.generator()?),
            None => None,
        };
        Some(Supplier { root: db.file(&command.root), generator })
    }
}

/// The roots in the nearest folder that has any, then those whose output the file or one of its
/// headers includes, the nearest first.
#[salsa::tracked]
pub fn suppliers(db: &dyn Db, file: File) -> Vec<Supplier> {
    let mut found = nearby(db, file.folder(db).to_owned(), ()).clone();
    let (mut headers, mut seen) = (vec![file], FxHashSet::from_iter([file]));
    for next in 0..MAX_HEADERS {
        let Some(&header) = headers.get(next) else { break };
        let includes = includes(db, header);
        found.extend(&includes.suppliers);
        headers.extend(includes.headers.iter().filter(|&&it| seen.insert(it)));
    }
    let mut seen = FxHashSet::default();
    found.retain(|&it| seen.insert(it));
    found
}

#[salsa::tracked]
fn nearby(db: &dyn Db, folder: PathBuf, _key: ()) -> Vec<Supplier> {
    let scopes = scopes(db, &folder).into_iter().map(|(scope, _)| scope);
    let scopes = scopes.take_while(|&scope| scope == folder || !is_project(db, scope));
    let mut found = scopes.map(|scope| in_folder(db, scope, |_| true));
    found.find(|it| !it.is_empty()).unwrap_or_default()
}

/// Those of the `.td` files that lie in `folder` itself.
fn in_folder(db: &dyn Db, folder: &Path, is_wanted: fn(&Command) -> bool) -> Vec<Supplier> {
    let mut found = Vec::new();
    for path in files_in(db, folder.to_owned(), 1) {
        let commands = model(db, BuildId::whole(db, folder)).commands.get(path);
        let wanted = commands.into_iter().flatten().filter(|it| is_wanted(it));
        found.extend(wanted.filter_map(|it| Supplier::of(db, it)));
        if commands.is_none() && !is_built(db, db.file(path)) {
            let root = root_of(db, db.file(path)).map(|it| db.file(it.root(db).path()));
            found.extend(root.map(|root| Supplier { root, generator: None }));
        }
    }
    found
}

#[derive(Default, PartialEq, Eq)]
struct Includes {
    headers: Vec<File>,
    suppliers: Vec<Supplier>,
}

#[salsa::tracked]
fn includes(db: &dyn Db, file: File) -> Includes {
    let mut includes = Includes::default();
    for path in file.text(db).lines().filter_map(included_path) {
        let included = resolve(db, file.folder(db).to_owned(), path.to_owned());
        includes.headers.extend(&included.headers);
        includes.suppliers.extend(&included.suppliers);
    }
    includes
}

/// Leaves out those such as `<vector>`.
fn included_path(line: &str) -> Option<&str> {
    let directive = line.trim_start().strip_prefix('#')?.trim_start();
    let rest = directive.strip_prefix("include")?.trim_start();
    match rest.strip_prefix('"') {
        Some(quoted) => Some(quoted.split_once('"')?.0),
        None => Some(rest.strip_prefix('<')?.split_once('>')?.0).filter(|it| it.contains('/')),
    }
}

/// What `#include "path"` brings into a file of `folder`.
#[salsa::tracked]
fn resolve(db: &dyn Db, folder: PathBuf, path: String) -> Includes {
    let (path, mut found) = (Path::new(&path), Includes::default());
    let first = path.parent().and_then(|it| it.iter().next()).unwrap_or_default();
    let dirs = search_dirs(db, folder.clone(), first.to_owned());
    let places = || dirs.iter().map(|dir| dir.join(path));
    let header = || {
        let place = places().find(|it| current_file_system(db).metadata(it).is_some())?;
        Some(db.file(&place)).filter(|it| it.readable(db))
    };
    let commands = writers(db, &folder, path);
    // Output that a build has left behind is large, and includes nothing that matters.
    let is_output = path.extension() == Some("inc".as_ref()) || !first.is_empty();
    if let Some(header) = (commands.is_empty() || !is_output).then(header).flatten() {
        found.headers.push(header);
    } else if !commands.is_empty() {
        found.suppliers.extend(commands.into_iter().filter_map(|it| Supplier::of(db, it)));
    } else if path.extension() == Some("inc".as_ref()) {
        let mut folders = places().filter_map(|it| Some(it.parent()?.to_owned()));
        let home = folders.find(|it| current_file_system(db).is_folder(it));
        found
            .suppliers
            .extend(home.iter().flat_map(|it| in_folder(db, it, |it| it.output.is_none())));
    }
    found
}

/// Where to look, from `folder`, for a path that starts with the folder `first`, if with any.
#[salsa::tracked]
fn search_dirs(db: &dyn Db, folder: PathBuf, first: OsString) -> Vec<PathBuf> {
    let around = scopes(db, &folder).into_iter().flat_map(|(scope, _)| {
        [scope.to_owned(), scope.join("include"), scope.join(&first).join("include")]
    });
    let mut dirs = Vec::from_iter(around);
    dirs.retain(|dir| current_file_system(db).is_folder(&dir.join(&first)));
    if !first.is_empty() {
        dirs.extend_from_slice(build_dirs(
            db,
            own_top(db, &folder),
            BuildId::whole(db, &folder),
            first,
        ));
    }
    dirs
}

/// The build's include folders below `top` that hold the folder `first`.
#[salsa::tracked]
fn build_dirs<'db>(
    db: &'db dyn Db,
    top: PathBuf,
    build: BuildId<'db>,
    first: OsString,
) -> Vec<PathBuf> {
    let commands = model(db, build).commands.values().flatten();
    let dirs = FxHashSet::from_iter(commands.flat_map(|it| &it.include_dirs)).into_iter();
    let has_first = |dir: &Path| current_file_system(db).is_folder(&dir.join(&first));
    let dirs = dirs.filter(|dir| dir.starts_with(&top) && has_first(dir));
    BTreeSet::from_iter(dirs).into_iter().cloned().collect()
}

/// The commands that may write what a file of `folder` includes as `path`.
fn writers<'db>(db: &'db dyn Db, folder: &Path, path: &Path) -> Vec<&'db Command> {
    let outputs = commands_by_output(db, BuildId::whole(db, folder));
    let namesakes = path.file_name().and_then(|name| outputs.get(name)).into_iter().flatten();
    let wanted = path.parent().unwrap_or(path);
    let fit = |command: &Command| {
        let (Evidence::Ninja(list)
        | Evidence::Cmake(list)
        | Evidence::Bazel(list)
        | Evidence::Database(list)) = &command.evidence;
        // A build folder mirrors the sources, so the output lies where one of these does.
        let homes = [list, &command.root].into_iter().chain(&command.output);
        let homes = homes.filter_map(|it| it.parent());
        let tail = homes.map(|it| shared(it.iter().rev(), wanted.iter().rev())).max();
        (tail.unwrap_or_default(), shared(command.root.iter(), folder.iter()))
    };
    let depth = wanted.iter().filter(|it| ![".", ".."].iter().any(|dots| it == dots)).count();
    // `mlir/Dialect/Foo/IR/Ops.h.inc` is not the output in another project's folder `IR`.
    let best = namesakes.clone().map(fit).max().filter(|(tail, _)| *tail >= depth.div_ceil(2));
    namesakes.filter(|it| Some(fit(it)) == best).collect()
}

/// The length of the common start.
fn shared<T: PartialEq>(left: impl Iterator<Item = T>, right: impl Iterator<Item = T>) -> usize {
    iter::zip(left, right).take_while(|(a, b)| a == b).count()
}

#[salsa::tracked]
fn commands_by_output<'db>(
    db: &'db dyn Db,
    build: BuildId<'db>,
) -> FxHashMap<OsString, Vec<Command>> {
    let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for command in model(db, build).commands.values().flatten() {
        if let Some(name) = command.output.as_deref().and_then(Path::file_name) {
            by_name.entry(name.to_owned()).or_default().push(command.clone());
        }
    }
    by_name
}
