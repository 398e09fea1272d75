//! `tablegen_compile_commands.yml`, in which CMake lists a build's roots and their include folders.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use yaml_rust2::YamlLoader;

use super::{layout, settings};
use crate::db::{Db, File, Workspace, canonical_path};

const FILE_NAME: &str = "tablegen_compile_commands.yml";

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Command {
    pub(super) root: PathBuf,
    pub(super) include_dirs: Vec<PathBuf>,
}

/// The commands of the configured databases and of those near `folder`. Each root's first counts.
pub(super) fn commands_near<'db>(db: &'db dyn Db, folder: &Path) -> Vec<&'db Command> {
    let configured = settings(db).databases.iter();
    let found = layout::checkout_folders(db, folder).into_iter();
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
    let is_build_folder = |name: &str| name.contains("build") || name.starts_with("out");
    let mut folders: Vec<PathBuf> = (folder.read_dir().into_iter().flatten().flatten())
        .filter(|entry| is_build_folder(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
        .chain([folder.clone()])
        .collect();
    folders.sort();
    folders.iter().map(|folder| folder.join(FILE_NAME)).collect()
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
