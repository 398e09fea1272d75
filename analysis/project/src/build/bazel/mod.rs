//! The commands of a Bazel package, from its `gentbl` rules.

mod includes;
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
use self::label::Package;
use self::starlark::{Data, RuleCall};
use super::note::unreadable;
use super::{Build, Command, Evidence};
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
    for target in &targets.all {
        let steps = steps(target);
        let outputs = [target.get("outs").strings(), steps.iter().map(|it| it.output).collect()];
        let sources = outputs.into_iter().flatten().flatten().filter(|it| it.ends_with(".td"));
        build.generated.extend(sources.map(|output| name.join(output)));
        if !target.has("td_file") {
            continue;
        }
        let includes = Includes::of(db, &top, &package, target);
        let labels = target.get("td_file").strings();
        work += includes.work() + labels.len() * steps.len() * (includes.dirs.len() + 2);
        if work > MAX_WORK {
            let reason = "its targets have too many dependencies";
            build.notes.push(unreadable(&targets.build_file, TextRange::default(), reason));
            break;
        }
        for label in labels {
            has_unknown_root |= label.is_none();
            let label = label.and_then(|label| repository::resolve(db, &top, &package, label));
            // The `BUILD` files of an overlay name sources that lie elsewhere.
            let Some(root) = label.map(|it| it.path()).filter(|it| is_file(db, it)) else {
                continue;
            };
            let dirs = search_path(db, &top, &root, &includes.dirs);
            let root = db.file_system().canonical(&root);
            for step in &steps {
                let mut command = step.command(root.clone(), &top, evidence.clone());
                command.include_dirs.extend_from_slice(&dirs);
                command.knows_all_dirs &= includes.is_complete;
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
    let mut seen = FxHashSet::default();
    let dirs = includes.iter().map(PathBuf::as_path).chain([top]).chain(root.parent());
    let dirs = dirs.filter(|dir| seen.insert(*dir)).flat_map(|dir| {
        let outputs = dir.strip_prefix(top).ok().map(|dir| top.join("bazel-bin").join(dir));
        [Some(dir.to_owned()), outputs.filter(|it| file_system.is_folder(it))]
    });
    dirs.flatten().map(|dir| file_system.canonical(&dir)).collect()
}

/// What was not evaluated may run more generators on any root.
fn add_unknown_steps(commands: &mut Vec<Command>) {
    let mut seen = FxHashSet::default();
    let firsts = commands.iter().filter(|command| seen.insert(&command.root));
    let unknown =
        Vec::from_iter(firsts.map(|it| Command { step: None, output: None, ..it.clone() }));
    commands.extend(unknown);
}

struct Step<'a> {
    /// `None` stands for what is unknown.
    options: Vec<Option<String>>,
    output: Option<&'a str>,
}

impl<'a> Step<'a> {
    const UNKNOWN: Step<'static> = Step { options: Vec::new(), output: None };

    /// One for each configuration.
    fn each(options: &Data, outputs: &'a Data) -> Vec<Step<'a>> {
        let output = outputs.strings().first().copied().flatten();
        let arms = options.arms().iter().map(|arm| match arm {
            // The older `gentbl` takes a piece of a command line.
            Data::Str(line) => shlex::split(line).into_iter().flatten().map(Some).collect(),
            _ => arm.strings().into_iter().map(|option| option.map(String::from)).collect(),
        });
        arms.map(|options| Step { options, output }).collect()
    }

    fn command(&self, root: PathBuf, top: &Path, evidence: Evidence) -> Command {
        let known = Vec::from_iter(self.options.iter().flatten().map(String::as_str));
        let is_known = known.len() == self.options.len();
        let command = Command::new(root, &known, top, evidence);
        Command {
            step: command.step.filter(|_| is_known),
            knows_all_dirs: is_known,
            output: self.output.map(PathBuf::from),
            ..command
        }
    }
}

fn steps(target: &RuleCall) -> Vec<Step<'_>> {
    if target.rule == "gentbl_sharded_ops" {
        let count = match target.get("shard_count") {
            Data::Int(count) => Some(format!("-op-shard-count={count}")),
            _ => None,
        };
        let step = |generator: &str, output| Step {
            options: vec![Some(generator.into()), count.clone()],
            output: target.get(output).as_str(),
        };
        return vec![step("-gen-op-defs", "src_out"), step("-gen-op-decls", "hdr_out")];
    } else if !target.has("tbl_outs") {
        return Step::each(target.get("opts"), target.get("out"));
    }
    let mut steps = Vec::new();
    for arm in target.get("tbl_outs").arms() {
        match arm {
            Data::Dict(entries) => {
                steps.extend(
                    entries.iter().flat_map(|(output, options)| Step::each(options, output)),
                );
            }
            Data::List(pairs) => steps.extend(pairs.iter().flat_map(|pair| match pair {
                Data::List(pair) if let [options, outputs] = &pair[..] => {
                    Step::each(options, outputs)
                }
                _ => vec![Step::UNKNOWN],
            })),
            _ => steps.push(Step::UNKNOWN),
        }
    }
    steps
}
