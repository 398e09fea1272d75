//! `tablegen_compile_commands.yml`, in which CMake lists a build's roots and their include folders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use yaml_rust2::YamlLoader;

use crate::db::{Db, File, Workspace, canonical_path};
use crate::graph::folder_of;
use crate::layout;
use crate::settings::settings_for;

const FILE_NAME: &str = "tablegen_compile_commands.yml";
/// CMake presets build in folders such as `build/release` and `out/build/x64-debug`.
const PRESET_DEPTH: usize = 2;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Command {
    pub(super) root: PathBuf,
    pub(super) include_dirs: Vec<PathBuf>,
}

/// The commands of the configured databases and of those near `file`. Each root's first counts.
pub(super) fn commands_near(db: &dyn Db, file: File) -> Vec<&Command> {
    let configured = settings_for(db, file).databases.iter();
    let found = layout::checkout_folders(db, folder_of(db, file)).into_iter();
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
    Workspace::get(db).layout_version(db);
    let is_usual = |folder: &PathBuf| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.contains("build") || name.starts_with("out")
    };
    // `build` is looked for before it exists, so that the first run of CMake is noticed.
    let mut folders = BTreeSet::from([folder.join("build"), folder.clone()]);
    let mut level: Vec<PathBuf> = subfolders(&folder).filter(is_usual).collect();
    for _ in 0..PRESET_DEPTH {
        let holders = level.iter().filter(|folder| !is_configured(folder));
        let below = holders.flat_map(|folder| subfolders(folder)).collect();
        folders.extend(std::mem::replace(&mut level, below));
    }
    folders.extend(level);
    let mut paths: Vec<PathBuf> = folders.iter().map(|folder| folder.join(FILE_NAME)).collect();
    paths.sort_by_key(|path| path.components().count());
    paths
}

fn is_configured(folder: &Path) -> bool {
    ["CMakeCache.txt", FILE_NAME].iter().any(|name| folder.join(name).exists())
}

pub(super) fn subfolders(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| path.is_dir())
}

#[salsa::tracked]
fn commands(db: &dyn Db, database: File) -> Vec<Command> {
    let folder = database.path(db).parent().unwrap_or(Path::new(""));
    let documents = YamlLoader::load_from_str(database.text(db)).unwrap_or_else(|error| {
        tracing::warn!("{} is passed over: {error}", database.path(db).display());
        Vec::new()
    });
    let commands = documents.iter().filter_map(|document| {
        let root = document["filepath"].as_str().filter(|path| path.ends_with(".td"))?;
        let include_dirs = document["includes"].as_str().unwrap_or_default().split(';');
        Some(Command {
            root: canonical_path(&folder.join(root)),
            include_dirs: include_dirs.filter(|d| !d.is_empty()).map(|d| folder.join(d)).collect(),
        })
    });
    commands.collect()
}
