//! `tablegen_compile_commands.yml`, in which CMake lists a build's roots and their include folders.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rustc_hash::FxHashSet;
use yaml_rust2::YamlLoader;

use crate::db::{Db, File, tracked_file_system};
use crate::layout::{self, lowercase_name};
use crate::project_file::settings_for;

const FILE_NAME: &str = "tablegen_compile_commands.yml";
/// CMake presets build in folders such as `build/release` and `out/build/x64-debug`.
const PRESET_DEPTH: usize = 2;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct CompileCommand {
    pub(crate) root: PathBuf,
    pub(crate) include_dirs: Vec<PathBuf>,
}

/// The commands of the configured databases and of those near `file`. A root keeps its first.
pub(crate) fn commands_near(db: &dyn Db, file: File) -> Vec<&CompileCommand> {
    let configured = settings_for(db, file).databases.iter();
    let found = layout::checkout_folders(db, file.folder(db)).into_iter();
    let databases = configured.chain(found.flat_map(|folder| databases_in(db, folder, ())));
    let mut seen = FxHashSet::default();
    databases
        .flat_map(|path| commands(db, db.file(path)))
        .filter(|command| seen.insert(&command.root))
        .collect()
}

/// Where a database may be: in `folder` itself, or in one of the usual build folders.
#[salsa::tracked]
fn databases_in(db: &dyn Db, folder: PathBuf, _key: ()) -> Vec<PathBuf> {
    let file_system = tracked_file_system(db);
    let is_usual = |folder: &PathBuf| {
        let name = lowercase_name(folder);
        name.contains("build") || name.starts_with("out")
    };
    // `build` is looked for before it exists, so that the first run of CMake is noticed.
    let mut folders = BTreeSet::from([folder.join("build"), folder.clone()]);
    let mut level: Vec<_> = file_system.subfolders(&folder).into_iter().filter(is_usual).collect();
    for _ in 0..PRESET_DEPTH {
        let is_build = |it: &PathBuf| file_system.holds_any(it, &["CMakeCache.txt", FILE_NAME]);
        let parents = level.iter().filter(|folder| !is_build(folder));
        let below = parents.flat_map(|folder| file_system.subfolders(folder)).collect();
        folders.extend(std::mem::replace(&mut level, below));
    }
    folders.extend(level);
    let mut paths: Vec<PathBuf> = folders.iter().map(|folder| folder.join(FILE_NAME)).collect();
    paths.sort_by_key(|path| path.components().count());
    paths
}

#[salsa::tracked]
fn commands(db: &dyn Db, database: File) -> Vec<CompileCommand> {
    let folder = database.folder(db);
    let documents = YamlLoader::load_from_str(database.text(db)).unwrap_or_else(|error| {
        tracing::warn!("{} is passed over: {error}", database.path(db).display());
        Vec::new()
    });
    let commands = documents.iter().filter_map(|document| {
        let root = document["filepath"].as_str().filter(|path| path.ends_with(".td"))?;
        let include_dirs = document["includes"].as_str().unwrap_or_default().split(';');
        Some(CompileCommand {
            root: db.file_system().canonical(&folder.join(root)),
            include_dirs: include_dirs.filter(|d| !d.is_empty()).map(|d| folder.join(d)).collect(),
        })
    });
    commands.collect()
}
