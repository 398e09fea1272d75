//! One run of a TableGen program.

use std::path::{Path, PathBuf};

use backends::Step;
use rustc_hash::FxHashSet;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Command {
    /// Canonical.
    pub(crate) root: PathBuf,
    /// `None` if the generator could not be worked out.
    pub(crate) step: Option<Step>,
    /// Whether the build surely runs `step` on `root`, and with LLVM's or MLIR's own program.
    pub(crate) is_certain: bool,
    /// Absolute, and in the order of search.
    pub(crate) include_dirs: Vec<PathBuf>,
    /// If false, the build may give more folders, such as those of an LLVM that it finds.
    pub(crate) knows_all_dirs: bool,
    pub(crate) defines: Vec<String>,
    /// Whether it turns off the warning of unused template arguments.
    pub(crate) allows_unused_arguments: bool,
    /// As the build file spells it.
    pub(crate) output: Option<PathBuf>,
    pub(crate) evidence: Evidence,
}

/// The build file that gives a command. An earlier kind is more exact than a later one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Evidence {
    Ninja(PathBuf),
    Cmake(PathBuf),
    Bazel(PathBuf),
    Database(PathBuf),
}

/// Flags that every TableGen program has, and that say nothing of what it accepts.
const IGNORED_FLAGS: &[&str] = &["write-if-changed", "long-string-literals"];
pub(super) const ALLOW_UNUSED_ARGUMENTS: &str = "no-warn-on-unused-template-args";

impl Command {
    /// `arguments` are those of the program, without the root. Relative folders start at `folder`.
    pub(crate) fn new(
        root: PathBuf,
        arguments: &[&str],
        folder: &Path,
        evidence: Evidence,
    ) -> Command {
        let (mut include_dirs, mut defines, mut output, mut rest) =
            (Vec::new(), Vec::new(), None, Vec::new());
        let mut allows_unused_arguments = false;
        let mut arguments = arguments.iter().copied();
        while let Some(argument) = arguments.next() {
            let flag = argument.strip_prefix('-').map_or("", |flag| flag.trim_start_matches('-'));
            let mut value = || {
                Some(flag[1..].trim_start_matches('='))
                    .filter(|it| !it.is_empty())
                    .or_else(|| arguments.next())
            };
            match flag.split('=').next().unwrap_or_default() {
                name if name.starts_with('I') => {
                    include_dirs.extend(value().map(|it| folder.join(it)))
                }
                name if name.starts_with('D') => defines.extend(value().map(String::from)),
                "o" => output = value().map(PathBuf::from),
                "d" => _ = value(),
                ALLOW_UNUSED_ARGUMENTS => {
                    allows_unused_arguments = !flag.ends_with("=0") && !flag.ends_with("=false")
                }
                name if IGNORED_FLAGS.contains(&name) => {}
                _ => rest.push(argument),
            }
        }
        Command {
            root,
            step: Step::parse(&rest),
            is_certain: false,
            include_dirs,
            knows_all_dirs: true,
            defines,
            allows_unused_arguments,
            output,
            evidence,
        }
    }

    /// For a run through a script, which may pass other arguments than it gets.
    pub(super) fn into_unknown(self) -> Command {
        Command { step: None, knows_all_dirs: false, ..self }
    }
}

/// What was not evaluated may run more generators on any root.
pub(super) fn add_unknown_steps(commands: &mut Vec<Command>) {
    let mut seen = FxHashSet::default();
    let firsts = commands.iter().filter(|command| seen.insert(&command.root));
    let unknown =
        Vec::from_iter(firsts.map(|it| Command { step: None, output: None, ..it.clone() }));
    commands.extend(unknown);
}
