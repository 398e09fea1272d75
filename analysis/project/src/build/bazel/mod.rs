//! The commands of a Bazel package, from its `gentbl` rules.

mod includes;
mod invocation;
mod label;
mod package;
mod repository;
mod starlark;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use syntax::TextRange;

use self::includes::Includes;
use self::invocation::{invocations, roots};
use self::label::Package;
use super::command::add_unknown_steps;
use super::command_line::is_standard_program;
use super::note::unreadable;
use super::{Build, Evidence};
use crate::db::{Db, tracked_file_system};

/// For one package: the dependencies of each target, and the folders of each command.
const MAX_WORK: usize = 1_000_000;

/// The package in `folder`, if it has a `BUILD` file. `top` has the `MODULE.bazel` or `WORKSPACE`.
#[salsa::tracked]
pub(crate) fn read(db: &dyn Db, top: PathBuf, folder: PathBuf) -> Build {
    let mut build = Build::default();
    let Ok(name) = folder.strip_prefix(&top) else { return build };
    let package =
        Package { repository: top.clone(), name: name.to_string_lossy().replace('\\', "/") };
    let Some(targets) = package::targets(db, top.clone(), package.clone()) else { return build };
    let evidence = Evidence::Bazel(targets.build_file.clone());
    build.notes.clone_from(&targets.notes);
    let (mut has_unknown_root, mut work) = (false, 0);
    let check_cancelled = db.cancellation_check();
    for target in &targets.all {
        check_cancelled();
        let runs = invocations(target);
        let outputs = [target.get("outs").strings(), runs.iter().map(|it| it.output).collect()];
        let sources = outputs.into_iter().flatten().flatten().filter(|it| it.ends_with(".td"));
        build.generated.extend(sources.map(|output| name.join(output)));
        let Some(labels) = roots(target) else { continue };
        let includes = Includes::of(db, &top, &package, target);
        work += includes.work() + labels.len() * runs.len() * (includes.dirs.len() + 2);
        if work > MAX_WORK {
            let reason = "its targets have too many dependencies";
            build.notes.push(unreadable(&targets.build_file, TextRange::default(), reason));
            break;
        }
        let has_standard_program = target.get("tblgen").as_str().is_some_and(is_standard_program);
        let is_certain = has_standard_program && labels.len() == 1;
        for label in labels {
            has_unknown_root |= label.is_none();
            let label = label.and_then(|label| repository::resolve(db, &top, &package, label));
            // The `BUILD` files of an overlay name sources that lie elsewhere.
            let Some(root) = label.map(|it| it.path()).filter(|it| is_file(db, it)) else {
                continue;
            };
            let dirs = search_path(db, &top, &root, &includes.dirs);
            let root = db.file_system().canonical(&root);
            for run in &runs {
                let mut command = run.command(root.clone(), &top, evidence.clone());
                command.include_dirs.extend_from_slice(&dirs);
                command.knows_all_dirs &= includes.is_complete;
                command.is_certain = is_certain;
                build.commands.push(command);
            }
        }
    }
    if has_unknown_root || !build.notes.is_empty() {
        add_unknown_steps(&mut build.commands);
    }
    build
}

fn is_file(db: &dyn Db, path: &Path) -> bool {
    tracked_file_system(db).metadata(path).is_some()
}

/// A folder is also searched among the build's outputs.
fn search_path(db: &dyn Db, top: &Path, root: &Path, includes: &[PathBuf]) -> Vec<PathBuf> {
    let file_system = tracked_file_system(db);
    let dirs = includes.iter().map(PathBuf::as_path).chain([top]).chain(root.parent());
    let dirs = dirs.flat_map(|dir| {
        let outputs = dir.strip_prefix(top).ok().map(|dir| top.join("bazel-bin").join(dir));
        [Some(dir.to_owned()), outputs.filter(|it| file_system.is_folder(it))]
    });
    let mut seen = FxHashSet::default();
    let dirs = dirs.flatten().map(|dir| file_system.canonical(&dir));
    dirs.filter(|dir| seen.insert(dir.clone())).collect()
}
