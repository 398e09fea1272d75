//! The exact commands of a configured build, from its `build.ninja`.

mod manifest;
mod shell;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use syntax::TextRange;

use super::command::add_unknown_steps;
use super::command_line::tablegen_runs;
use super::note::unreadable;
use super::{Build, Command, Evidence};
use crate::db::Db;

const FILE_NAME: &str = "build.ninja";

/// Empty if the file is absent. Leaves out the commands that are stale.
#[salsa::tracked]
pub(crate) fn read(db: &dyn Db, build_folder: PathBuf, _key: ()) -> Build {
    let Some(written) = db.modified(&build_folder.join(FILE_NAME)) else { return Build::default() };
    let (build, cmake_files) = as_configured(db, build_folder, ());
    let outdated =
        cmake_files.iter().filter(|path| db.modified(path).is_none_or(|it| it > written));
    let (lists, modules): (Vec<_>, Vec<_>) =
        outdated.partition(|it| it.ends_with("CMakeLists.txt"));
    let changed: FxHashSet<PathBuf> =
        lists.iter().filter_map(|list| Some(db.file_system().canonical(list.parent()?))).collect();
    // A module can reach any command, and a list those of its folder and below. That folder is
    // among the include folders of a command, also if the root lies elsewhere.
    let is_stale = |command: &&Command| {
        let dirs = command.include_dirs.iter().chain([&command.root]);
        !modules.is_empty() || dirs.flat_map(|dir| dir.ancestors()).any(|it| changed.contains(it))
    };
    // The rest of a root's commands must not pass for all of them.
    let stale = FxHashSet::from_iter(build.commands.iter().filter(is_stale).map(|it| &it.root));
    Build {
        commands: build.commands.iter().filter(|it| !stale.contains(&it.root)).cloned().collect(),
        generated: build.generated.clone(),
        notes: build.notes.clone(),
    }
}

/// All commands, and the lists and modules that CMake read for them.
#[salsa::tracked]
fn as_configured(db: &dyn Db, folder: PathBuf, _key: ()) -> (Build, Vec<PathBuf>) {
    let manifest = manifest::scan(db, &folder, FILE_NAME);
    let evidence = Evidence::Ninja(folder.join(FILE_NAME));
    let mut build = Build::default();
    let (mut seen, mut real_paths) = (FxHashSet::default(), FxHashMap::default());
    let mut real = |path: PathBuf| -> PathBuf {
        real_paths.entry(path).or_insert_with_key(|it| db.file_system().canonical(it)).clone()
    };
    // A build with several configurations repeats its commands.
    for line in manifest.commands.iter().filter(|line| seen.insert(*line)) {
        for run in tablegen_runs(db.file_system(), &shell::words(line), &folder) {
            let Some(root) = run.root else { continue };
            let arguments = Vec::from_iter(run.arguments.iter().map(String::as_str));
            let root = real(run.folder.join(root));
            let mut command = Command::new(root, &arguments, &run.folder, evidence.clone());
            command.include_dirs = command.include_dirs.into_iter().map(&mut real).collect();
            command.is_certain = run.is_standard;
            build.commands.push(if run.is_script { command.into_unknown() } else { command });
        }
    }
    let outputs = manifest.outputs.iter().map(Path::new);
    let below = outputs.map(|path| path.strip_prefix(&folder).unwrap_or(path));
    build.generated = below.filter(|path| path.is_relative()).map(Path::to_owned).collect();
    build.generated.sort();
    build.generated.dedup();
    for (path, error) in &manifest.errors {
        build.notes.push(unreadable(path, TextRange::default(), &error.to_string()));
    }
    if !build.notes.is_empty() {
        add_unknown_steps(&mut build.commands);
    }
    // The modules in the build folder are CMake's own output. An old CMake names sources from there.
    let inputs = manifest.generator_inputs.into_iter().map(PathBuf::from);
    let is_source = |path: &PathBuf| {
        let is_outside = path.starts_with("..") || path.has_root() && !path.starts_with(&folder);
        path.ends_with("CMakeLists.txt") || path.extension() == Some("cmake".as_ref()) && is_outside
    };
    (build, inputs.filter(is_source).map(|path| folder.join(path)).collect())
}
