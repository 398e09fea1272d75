//! Finds the build files of a folder, and joins what they say.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use records::Diagnostic;
use rustc_hash::FxHashSet;
use syntax::TextRange;

use super::command::{Command, Evidence};
use super::note::unreadable;
use super::{Build, bazel, cmake, database, ninja};
use crate::db::{Db, File, tracked_file_system};
use crate::file_system::MAX_ENTRIES;
use crate::layout::{self, lowercase_name};
use crate::project_file::settings_in;

const LISTS: &str = "CMakeLists.txt";
const DATABASE: &str = "tablegen_compile_commands.yml";
const BAZEL_TOPS: &[&str] = &["MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel"];
const TOO_LARGE: &str = "its project has over";
/// CMake presets build in folders such as `build/release` and `out/build/x64-debug`.
const PRESET_DEPTH: usize = 2;

/// Where a build is described. All the folders of a checkout have the same, and share its model.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BuildFiles {
    ninja_folders: Vec<PathBuf>,
    cmake_top: Option<PathBuf>,
    bazel_top: Option<PathBuf>,
    databases: Vec<PathBuf>,
    /// Those of `databases` that the settings name.
    named_databases: Vec<PathBuf>,
}

impl BuildFiles {
    /// The note on a project in which the search for lists and packages has stopped early.
    fn cut_short(&self, db: &dyn Db) -> Option<Diagnostic> {
        let mut tops = self.cmake_top.iter().chain(&self.bazel_top);
        let top = tops.find(|top| layout::is_too_large(db, top))?;
        let mut names = [LISTS, "llvm/CMakeLists.txt"].iter().chain(BAZEL_TOPS);
        let file = top.join(names.find(|name| has(db, top, name))?);
        let reason = format!("{TOO_LARGE} {MAX_ENTRIES} files and folders");
        Some(unreadable(&file, TextRange::default(), &reason))
    }
}

/// A build, or a part of it, as the key of queries.
#[salsa::interned(debug)]
pub(crate) struct BuildId<'db> {
    files: BuildFiles,
    /// Only the lists and packages on the way to this folder are read.
    toward: Option<PathBuf>,
}

impl<'db> BuildId<'db> {
    pub(crate) fn whole(db: &'db dyn Db, folder: &Path) -> BuildId<'db> {
        BuildId::new(db, build_files(db, folder.to_owned(), ()).clone(), None)
    }

    /// Quick to read, and it holds nearly every root in `folder`.
    pub(crate) fn near(db: &'db dyn Db, folder: &Path) -> BuildId<'db> {
        BuildId::new(db, build_files(db, folder.to_owned(), ()).clone(), Some(folder.to_owned()))
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Model {
    /// By root, from the most exact source that has any.
    pub(crate) commands: BTreeMap<PathBuf, Vec<Command>>,
    generated: BTreeSet<PathBuf>,
    notes: Vec<Diagnostic>,
}

impl Model {
    /// Whether the build writes the file that `include "path"` names.
    pub(crate) fn generates(&self, path: &Path) -> bool {
        // Every path ends with the empty one, which an editor's paired quotes give.
        path.file_name().is_some()
            && self.generated.iter().any(|output| output.ends_with(path) || path.ends_with(output))
    }

    /// Adds the roots that no earlier source has.
    fn add<'a>(&mut self, source: impl IntoIterator<Item = &'a Build>) {
        let mut commands: BTreeMap<PathBuf, Vec<Command>> = BTreeMap::new();
        for build in source {
            for command in build.commands.iter().filter(|it| !self.commands.contains_key(&it.root))
            {
                commands.entry(command.root.clone()).or_default().push(command.clone());
            }
            self.generated.extend(build.generated.iter().cloned());
            self.notes.extend(build.notes.iter().cloned());
        }
        self.commands.append(&mut commands);
    }

    /// Adds to Ninja's roots the commands of the lists that its build leaves out. With a target
    /// turned off, Ninja still holds its root, for the one table that all tools need.
    fn add_unconfigured(&mut self, lists: &Build) {
        let output = |command: &Command| Some(command.output.as_ref()?.file_name()?.to_owned());
        let mut by_list: BTreeMap<_, Vec<&Command>> = BTreeMap::new();
        for command in lists.commands.iter().filter(|it| it.output.is_some()) {
            by_list.entry((&command.root, &command.evidence)).or_default().push(command);
        }
        for ((root, _), listed) in by_list {
            if let Some(known) = self.commands.get_mut(root)
                && !listed.iter().any(|it| known.iter().any(|other| output(it) == output(other)))
            {
                known.extend(listed.into_iter().cloned());
            }
        }
    }

    /// The folders of a database that the user names come before those of another build's Ninja.
    fn prefer_folders(&mut self, database: &Build, build_folder: &Path) {
        let is_foreign = |command: &&mut Command| matches!(&command.evidence, Evidence::Ninja(path) if path.parent() != Some(build_folder));
        for entry in &database.commands {
            for command in
                self.commands.get_mut(&entry.root).into_iter().flatten().filter(is_foreign)
            {
                command.include_dirs.retain(|dir| !entry.include_dirs.contains(dir));
                command.include_dirs.splice(..0, entry.include_dirs.iter().cloned());
            }
        }
    }

    /// A database knows the folders that only configuring finds, but each entry may omit some.
    fn add_folders(&mut self, database: &Build) {
        for entry in &database.commands {
            let commands = self.commands.get_mut(&entry.root).into_iter().flatten();
            for command in commands.filter(|it| !matches!(it.evidence, Evidence::Ninja(_))) {
                for dir in &entry.include_dirs {
                    if !command.include_dirs.contains(dir) {
                        command.include_dirs.push(dir.clone());
                    }
                }
            }
        }
    }
}

#[salsa::tracked]
pub(crate) fn model<'db>(db: &'db dyn Db, build: BuildId<'db>) -> Model {
    let (files, toward) = (build.files(db), build.toward(db));
    let mut model = Model::default();
    let manifests = files.ninja_folders.iter().map(|folder| ninja::read(db, folder.clone(), ()));
    let (whole, partial): (Vec<_>, Vec<_>) = manifests.partition(|it| it.notes.is_empty());
    whole.into_iter().for_each(|manifest| model.add([manifest]));
    if let Some(top) = &files.cmake_top {
        let lists = cmake::read(db, top.clone(), toward.clone());
        model.add_unconfigured(lists);
        model.add([lists]);
    }
    if let Some(top) = &files.bazel_top {
        let packages = bazel_packages(db, top, toward.as_deref()).into_iter();
        model.add(packages.map(|folder| bazel::read(db, top.clone(), folder.to_owned())));
    }
    partial.into_iter().for_each(|manifest| model.add([manifest]));
    for path in files.named_databases.iter().rev() {
        model.prefer_folders(database::read(db, db.file(path)), db.file(path).folder(db));
    }
    for path in &files.databases {
        let database = database::read(db, db.file(path));
        model.add([database]);
        model.add_folders(database);
    }
    if toward.is_none() {
        model.notes.extend(files.cut_short(db));
    }
    model
}

/// The notes of the build files that decide the roots of `files`, each once.
pub fn build_notes(db: &dyn Db, files: impl IntoIterator<Item = File>) -> Vec<Diagnostic> {
    let files = FxHashSet::from_iter(files);
    let mut builds = FxHashSet::default();
    for file in &files {
        // Opening one file must not read the whole build.
        let near = (files.len() == 1).then(|| BuildId::near(db, file.folder(db)));
        let near = near.filter(|&near| !model(db, near).commands.is_empty());
        builds.insert(near.unwrap_or_else(|| BuildId::whole(db, file.folder(db))));
    }
    // Most lists of a large project have nothing to do with TableGen.
    let matters = |note: &Diagnostic| {
        let list = &note.location.path;
        !list.ends_with(LISTS)
            || files
                .iter()
                .any(|file| list.parent().is_some_and(|it| file.path(db).starts_with(it)))
            || note.message.contains(TOO_LARGE)
            || db.file(list).text(db).contains(".td")
    };
    let notes = builds.into_iter().flat_map(|it| model(db, it).notes.clone());
    records::merged(notes.filter(matters).collect())
}

/// The folders that lead to `toward`, or else to any `.td` file or package that names one.
fn bazel_packages<'a>(db: &'a dyn Db, top: &Path, toward: Option<&'a Path>) -> BTreeSet<&'a Path> {
    let ends = match toward {
        Some(folder) => vec![folder],
        None => (layout::files_with_suites(db, top.to_owned(), ()).iter())
            .filter_map(|file| file.parent())
            .chain(layout::packages_with_roots(db, top.to_owned(), ()).iter().map(PathBuf::as_path))
            .collect(),
    };
    ends.into_iter().flat_map(Path::ancestors).filter(|folder| folder.starts_with(top)).collect()
}

#[salsa::tracked]
fn build_files(db: &dyn Db, folder: PathBuf, _key: ()) -> BuildFiles {
    let top = layout::own_top(db, &folder);
    let inside = || folder.ancestors().take_while(|it| it.starts_with(&top));
    let around = layout::checkout_folders(db, &folder);
    let build_folders = || around.iter().flat_map(|it| build_folders_in(db, it.clone(), ()));
    // A build folder outside the project may be that of another, with another LLVM.
    let builds_us = |build: &Build| build.commands.iter().any(|it| it.root.starts_with(&top));

    let ninja_folders = build_folders()
        .filter(|it| db.modified(&it.join("build.ninja")).is_some())
        .filter(|it| it.starts_with(&top) || builds_us(ninja::read(db, it.to_path_buf(), ())));
    let found_databases = (build_folders().filter(|it| has(db, it, DATABASE)))
        .map(|it| it.join(DATABASE))
        .filter(|it| it.starts_with(&top) || builds_us(database::read(db, db.file(it))));
    let named_databases = settings_in(db, folder.clone(), ()).databases.clone();
    let named_folders = (named_databases.iter().map(|path| db.file(path)))
        .filter(|file| file.readable(db))
        .map(|file| file.folder(db).to_owned())
        .filter(|it| db.modified(&it.join("build.ninja")).is_some());

    // `llvm-project` has no list at its top, and `llvm/` takes in the projects beside it.
    let monorepo = inside().find(|it| !has(db, it, LISTS) && has(db, &it.join("llvm"), LISTS));
    let outermost = inside().filter(|it| has(db, it, LISTS)).last();
    let cmake_top = outermost.filter(|it| monorepo.is_none() || it.parent() != monorepo);
    let bazel_top = inside().find(|it| BAZEL_TOPS.iter().any(|name| has(db, it, name)));

    let file_system = db.file_system();
    BuildFiles {
        ninja_folders: file_system.distinct(named_folders.chain(ninja_folders.cloned())),
        cmake_top: cmake_top.or(monorepo).map(Path::to_owned),
        bazel_top: bazel_top.map(Path::to_owned),
        databases: file_system.distinct(named_databases.iter().cloned().chain(found_databases)),
        named_databases,
    }
}

/// Asking the database for the file, also for an absent one, makes us notice when it appears.
fn has(db: &dyn Db, folder: &Path, name: &str) -> bool {
    db.file(&folder.join(name)).readable(db)
}

/// Where a build may be: in `folder` itself, or in one of the usual build folders.
#[salsa::tracked]
fn build_folders_in(db: &dyn Db, folder: PathBuf, _key: ()) -> Vec<PathBuf> {
    let file_system = tracked_file_system(db);
    let is_usual = |folder: &PathBuf| {
        let name = lowercase_name(folder);
        name.contains("build") || name.starts_with("out")
    };
    // `build` is looked for before it exists, so that the first run of CMake is noticed.
    let mut folders = BTreeSet::from([folder.join("build"), folder.clone()]);
    let mut level: Vec<_> = file_system.subfolders(&folder).into_iter().filter(is_usual).collect();
    for _ in 0..PRESET_DEPTH {
        let is_build = |it: &PathBuf| file_system.holds_any(it, &["CMakeCache.txt", DATABASE]);
        let parents = level.iter().filter(|folder| !is_build(folder));
        let below = parents.flat_map(|folder| file_system.subfolders(folder)).collect();
        folders.extend(std::mem::replace(&mut level, below));
    }
    folders.extend(level);
    let mut folders = Vec::from_iter(folders);
    folders.sort_by_key(|folder| folder.components().count());
    folders
}
