//! The commands that run TableGen.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::condition::is_false;
use super::interpreter::Interpreter;
use super::text::{
    BUILD_FOLDER, UNKNOWN, absolute, after, below, elements, from_path, is_known, is_source,
    split_path,
};
use crate::build::command::ALLOW_UNUSED_ARGUMENTS;
use crate::build::command_line::{mentions_tablegen, tablegen_runs};
use crate::build::{Command, Evidence};

const ROOT: &str = "LLVM_TARGET_DEFINITIONS";
const WARNINGS: &str = "LLVM_ENABLE_WARNINGS";
const FLAGS: &str = "LLVM_TABLEGEN_FLAGS";
/// Those of `add_custom_command` and `add_custom_target`.
const KEYWORDS: &[&str] = &[
    "APPEND",
    "BYPRODUCTS",
    "CODEGEN",
    "COMMAND",
    "COMMAND_EXPAND_LISTS",
    "COMMENT",
    "DEPENDS",
    "DEPENDS_EXPLICIT_ONLY",
    "DEPFILE",
    "IMPLICIT_DEPENDS",
    "JOB_POOL",
    "JOB_SERVER_AWARE",
    "MAIN_DEPENDENCY",
    "OUTPUT",
    "SOURCES",
    "USES_TERMINAL",
    "VERBATIM",
    "WORKING_DIRECTORY",
];

impl Interpreter<'_> {
    /// LLVM's `tablegen(PROJECT OUTPUT FLAG… [DEPENDS …] [EXTRA_INCLUDES …])`.
    pub(super) fn tablegen(&mut self, words: &[&str]) {
        let [project, output, ref rest @ ..] = *words else { return };
        let (mut flags, mut folders) = (Vec::new(), vec![self.directory.source.clone()]);
        let rest = Vec::from_iter(rest.iter().flat_map(|word| elements(word)));
        for section in sections(&rest, &["DEPENDS", "EXTRA_INCLUDES"]) {
            match section {
                ["DEPENDS", ..] => {}
                ["EXTRA_INCLUDES", extra @ ..] => {
                    folders.extend(extra.iter().map(|it| it.to_string()))
                }
                _ => flags.extend(section.iter().map(|it| it.to_string())),
            }
        }
        folders.extend(self.directory.include_dirs.iter().cloned());
        flags.extend(folders.iter().filter(|it| !it.is_empty()).map(|it| format!("-I{it}")));
        flags.extend(elements(&self.read_own(FLAGS)).map(String::from));
        if self.variable(WARNINGS).is_some() && is_false(&self.read(WARNINGS)) {
            flags.push(format!("-{ALLOW_UNUSED_ARGUMENTS}"));
        }
        flags.extend(["-o".to_owned(), output.to_owned()]);
        self.add_output(output);
        // Such a project is built inside LLVM's, and inherits its folders.
        if !self.finds_llvm && !self.holds_llvm {
            flags.push(format!("-I{UNKNOWN}"));
        }
        let flags = Vec::from_iter(flags.iter().map(String::as_str));
        let root = self.read(ROOT);
        let is_standard = matches!(project, "LLVM" | "LLVM_HEADERS" | "MLIR");
        let folder = self.directory.binary.clone();
        self.add_step(&self.source_path(&root), &flags, &folder, is_standard);
    }

    /// For the variables that `tablegen` reads.
    pub(super) fn count_step_alternatives(&mut self) {
        [ROOT, FLAGS].into_iter().for_each(|name| self.count_alternatives(name));
    }

    pub(super) fn custom_command(&mut self, words: &[&str]) {
        self.run_programs(words, KEYWORDS);
    }

    pub(super) fn execute_process(&mut self, words: &[&str]) {
        let is_keyword = |it: &&str| {
            it.bytes().all(|it| it.is_ascii_uppercase() || it == b'_')
                && (it.contains('_') || ["COMMAND", "ENCODING", "TIMEOUT"].contains(it))
        };
        let keywords = FxHashSet::from_iter(words.iter().copied().filter(is_keyword).take(100));
        self.run_programs(words, &Vec::from_iter(keywords));
        let results = words.windows(2).filter(|pair| pair[0].ends_with("_VARIABLE"));
        results.for_each(|pair| self.assign(pair[1], UNKNOWN));
    }

    fn run_programs(&mut self, words: &[&str], keywords: &[&str]) {
        let folder = after(words, "WORKING_DIRECTORY").unwrap_or(".");
        let folder = absolute(&self.directory.binary, folder);
        let words = Vec::from_iter(words.iter().flat_map(|word| elements(word)));
        for section in sections(&words, keywords) {
            match section {
                ["OUTPUT" | "OUTPUT_FILE" | "BYPRODUCTS", outputs @ ..] => {
                    outputs.iter().for_each(|output| self.add_output(output));
                }
                ["COMMAND", _cmake, "-E", tool, sources @ .., destination]
                    if tool.starts_with("copy") || *tool == "create_symlink" =>
                {
                    self.copy_with_tool(tool, sources, &absolute(&folder, destination));
                }
                ["COMMAND", line @ ..] => self.command_line(line, &folder),
                _ => {}
            }
        }
    }

    fn command_line(&mut self, line: &[&str], folder: &str) {
        let line = Vec::from_iter(line.iter().filter(|it| **it != "ARGS").map(|it| it.to_string()));
        for run in tablegen_runs(self.file_system(), &line, Path::new(folder)) {
            let mut flags = Vec::from_iter(run.arguments.iter().map(String::as_str));
            let Some(root) = &run.root else {
                // The root is in the script, or among what we do not know.
                self.directory.has_unknown_steps |= run.is_script || has_unknown_input(&flags);
                continue;
            };
            flags.extend(run.is_script.then_some(UNKNOWN));
            let folder = absolute("/", &from_path(&run.folder));
            self.add_step(&absolute(&folder, root), &flags, &folder, run.is_standard);
        }
    }

    /// A command that another project defines. We can tell its root at most.
    pub(super) fn foreign_command(&mut self, name: &str, words: &[&str]) {
        self.directory.has_unknown_subfolders |= name.ends_with("_subdirectory");
        let named = words.iter().filter(|it| it.ends_with(".td")).map(|it| it.to_string());
        let mut roots = Vec::from_iter(named);
        if roots.is_empty() && mentions_tablegen(name) {
            roots.push(self.read(ROOT).to_string());
        } else if roots.is_empty() {
            roots.extend(words.first().filter(|it| is_known(it)).map(|stem| format!("{stem}.td")));
        }
        let folders = [&self.directory.source].into_iter().chain(&self.directory.include_dirs);
        let flags = Vec::from_iter(folders.map(|it| format!("-I{it}")));
        let flags = Vec::from_iter(flags.iter().map(String::as_str).chain([UNKNOWN]));
        for root in roots {
            self.add_step(&self.source_path(&root), &flags, BUILD_FOLDER, false);
        }
    }

    /// `root` is absolute, and `folder` is where the program runs.
    fn add_step(&mut self, root: &str, flags: &[&str], folder: &str, is_standard: bool) {
        self.directory.has_unknown_steps |= !is_known(root);
        if !is_source(root) || !root.ends_with(".td") {
            return;
        }
        let root = self.db.file(Path::new(root));
        if !root.readable(self.db) || !self.charge(flags.iter().map(|it| 16 + it.len()).sum()) {
            return;
        }
        // The shell would remove the quotes.
        let flags = Vec::from_iter(flags.iter().map(|it| it.replace('"', "")));
        let flags = Vec::from_iter(flags.iter().map(String::as_str).filter(|it| !it.is_empty()));
        let evidence = Evidence::Cmake(self.list_in(&self.directory.source).path(self.db).into());
        let mut command = Command::new(root.path(self.db).into(), &flags, Path::new(""), evidence);
        // Taking every arm can pair a root with a generator that no configuration runs on it.
        let is_conditional = self.scopes.has_arm_since(self.directory.depth)
            || self.variable(ROOT).is_some_and(|it| it.is_assumed);
        command.is_certain = is_standard && !is_conditional;
        command.output = command.output.map(|path| {
            let (path, binary) = (from_path(&path), &self.directory.binary);
            below(binary, &path).or(below(BUILD_FOLDER, &path)).unwrap_or(&path).into()
        });
        forget_unknown_parts(&mut command);
        for dir in std::mem::take(&mut command.include_dirs) {
            let dir = absolute(folder, &from_path(&dir));
            match self.real_folder(&dir) {
                Some(real) if command.include_dirs.contains(&real) => {}
                Some(real) => command.include_dirs.push(real),
                None => {
                    command.knows_all_dirs &= dir.starts_with(BUILD_FOLDER);
                    // A folder in a submodule that is not checked out explains a missing include.
                    let path = Path::new(&dir);
                    if is_source(&dir) && self.file_system().empty_folder_above(path).is_some() {
                        command.include_dirs.push(dir.into());
                    }
                }
            }
        }
        self.directory.commands.push(command);
    }

    pub(super) fn real_folder(&mut self, path: &str) -> Option<PathBuf> {
        let file_system = self.file_system();
        let find = || {
            let path = is_source(path).then(|| Path::new(path))?;
            file_system.is_folder(path).then(|| file_system.canonical(path))
        };
        self.real_folders.entry(path.to_owned()).or_insert_with(find).clone()
    }

    /// Moves the folder's commands to the build. Several arms may have given the same one.
    pub(super) fn finish_steps(&mut self) {
        let mut commands = std::mem::take(&mut self.directory.commands);
        if self.directory.has_unknown_steps {
            let unknown = |it: &Command| Command { step: None, output: None, ..it.clone() };
            commands.extend(Vec::from_iter(commands.iter().map(unknown)));
        }
        let mut seen = FxHashSet::default();
        let key = |it: &Command| {
            (it.root.clone(), it.step.clone(), it.defines.clone(), it.output.clone())
        };
        commands.retain(|command| seen.insert(key(command)));
        self.build.commands.extend(commands);
    }
}

/// Whether it holds no unknown text, no build folder and no generator expression.
fn is_plain(text: &str) -> bool {
    !text.contains(char::is_control) && !text.contains("$<")
}

fn has_unknown_input(arguments: &[&str]) -> bool {
    let previous = [""].iter().chain(arguments);
    let inputs = (arguments.iter().zip(previous))
        .filter(|(word, previous)| {
            !word.starts_with('-') && !matches!(**previous, "-I" | "-o" | "-d")
        })
        .map(|(word, _)| split_path(word).1);
    inputs.clone().any(|it| it.ends_with(UNKNOWN)) && !inputs.clone().any(|it| it.contains('.'))
}

fn forget_unknown_parts(command: &mut Command) {
    let step = command.step.as_ref().map(ToString::to_string).unwrap_or_default();
    // A word that starts unknown may be any flag.
    command.knows_all_dirs =
        !step.split(' ').any(|it| it.starts_with(UNKNOWN) || it.starts_with("$<"));
    if !is_plain(&step) || !command.defines.iter().all(|it| is_plain(it)) {
        command.step = None;
    }
    command.defines.retain(|it| is_plain(it));
    command.output.take_if(|it| !is_plain(&it.to_string_lossy()));
}

/// Splits `words` before each keyword.
fn sections<'a, 'w>(
    words: &'a [&'w str],
    keywords: &[&str],
) -> impl Iterator<Item = &'a [&'w str]> {
    words.chunk_by(|_, next| !keywords.contains(next))
}
