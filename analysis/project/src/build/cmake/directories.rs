//! Which files are run: subfolders, modules, and the lists that we saw nothing add.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use syntax::TextRange;

use super::interpreter::{Directory, Flow, Interpreter};
use super::parser::{Call, Script, Statement, parse, script};
use super::scopes::Variable;
use super::text::{
    BUILD_FOLDER, UNKNOWN, absolute, below, elements, from_path, is_known, is_source, split_path,
};
use crate::build::Build;
use crate::db::File;
use crate::layout::files_with_suites;

const LIST: &str = "CMakeLists.txt";
/// How the names start of the usual modules of CMake, LLVM, MLIR and Clang.
const STANDARD_MODULES: &[&str] = &[
    "AddClang",
    "AddLLVM",
    "AddMLIR",
    "CMake",
    "CPack",
    "CTest",
    "Check",
    "ExternalProject",
    "FetchContent",
    "Find",
    "GNUInstallDirs",
    "HandleLLVM",
    "LLVM",
    "TableGen",
];

static PRELUDE: LazyLock<Script> = LazyLock::new(|| parse(include_str!("prelude.cmake")));

impl Interpreter<'_> {
    pub(super) fn run_project(mut self) -> Build {
        let top = self.top.clone();
        // In llvm-project, `llvm` has the first list, and the other projects are built inside it.
        let llvm = absolute(&top, "llvm");
        let first = if !self.has_list(&top) && self.has_list(&llvm) { llvm } else { top.clone() };
        self.destinations = self.find_destinations();
        self.scopes.push_scope();
        self.run(&PRELUDE.statements);
        self.assign("CMAKE_SOURCE_DIR", &first);
        self.assign("CMAKE_BINARY_DIR", BUILD_FOLDER);
        self.directory.source = first.clone();
        self.directory.binary = BUILD_FOLDER.to_owned();
        self.project(&["Project"]);
        self.enter(first.clone(), BUILD_FOLDER.to_owned());
        if first != top
            && let Some((directory, scopes)) = self.finished.last().cloned()
        {
            self.finished.push((Directory { source: top, ..directory }, scopes));
        }
        self.adopt_orphans();
        self.build.generated.sort();
        self.build.generated.dedup();
        self.build
    }

    fn find_destinations(&self) -> Vec<String> {
        if let Some(toward) = &self.toward {
            return vec![format!("{toward}/")];
        }
        let files = files_with_suites(self.db, self.top.as_str().into(), ());
        let folders = files.iter().filter_map(|file| file.parent());
        Vec::from_iter(BTreeSet::from_iter(folders.map(|it| format!("{}/", from_path(it)))))
    }

    /// Runs each list that may be added in a way that we cannot follow, or only by the user's
    /// choice, as if the list above it added it last.
    fn adopt_orphans(&mut self) {
        let mut next = 0;
        while let Some(parent) = self.finished.get(next).cloned() {
            next += 1;
            (self.directory, self.scopes) = parent;
            for orphan in self.orphans() {
                let inherited = self.directory.include_dirs.len();
                self.scopes.push_scope();
                if calls(script(self.db, self.list_in(&orphan)), "project") {
                    self.reads.is_assumed = false;
                    self.assign("CMAKE_SOURCE_DIR", &orphan);
                    self.directory.include_dirs.push(UNKNOWN.to_owned());
                }
                self.add_subdirectory(&[&orphan]);
                self.scopes.pop_scope(false);
                self.directory.include_dirs.truncate(inherited);
            }
        }
    }

    /// The nearest lists below the current folder on the way to each destination, if not yet run.
    fn orphans(&self) -> BTreeSet<String> {
        let folder = &self.directory.source;
        let nearest = self.destinations_below(folder).filter_map(|path| {
            let ends = path.match_indices('/').filter(|(end, _)| *end > folder.len());
            let mut way = ends.map(|(end, _)| &path[..end]);
            way.find(|it| self.visited.contains(*it) || self.has_list(it)).map(String::from)
        });
        let mut orphans = BTreeSet::from_iter(nearest);
        if self.directory.has_unknown_subfolders && self.toward.is_none() {
            let children = self.file_system().list(Path::new(folder)).map(|it| from_path(&it));
            orphans.extend(children.filter(|it| self.has_list(it)));
        }
        orphans.retain(|it| !self.visited.contains(it));
        orphans
    }

    /// A project without a `.td` file, such as a vendored library, is left out whole.
    fn is_worth_running(&mut self, list: &Script) -> bool {
        if self.destinations_below(&self.directory.source).next().is_some() {
            return true;
        }
        let is_project = calls(list, "project") || calls(list, "cmake_minimum_required");
        !is_project && (list.error.is_some() || self.can_matter(&list.statements))
    }

    fn destinations_below(&self, folder: &str) -> impl Iterator<Item = &String> {
        let prefix = format!("{}/", folder.trim_end_matches('/'));
        let start = self.destinations.partition_point(|it| *it < prefix);
        self.destinations[start..].iter().take_while(move |it| it.starts_with(&prefix))
    }

    fn has_list(&self, folder: &str) -> bool {
        self.file_system().holds_any(Path::new(folder), &[LIST])
    }

    pub(super) fn list_in(&self, folder: &str) -> File {
        self.db.file(&Path::new(folder).join(LIST))
    }

    pub(super) fn add_subdirectory(&mut self, words: &[&str]) {
        let [source, ref rest @ ..] = *words else { return };
        self.directory.has_unknown_subfolders |= !is_known(source);
        let source = self.source_path(source);
        let is_wanted = match &self.toward {
            Some(toward) => below(&source, toward).is_some(),
            None => below(&self.top, &source).is_some(),
        };
        if !is_wanted || !is_source(&source) || self.visited.contains(&source) {
            return;
        }
        let binary = match rest.first() {
            Some(&binary) if binary != "EXCLUDE_FROM_ALL" && binary != "SYSTEM" => binary,
            _ => below(&self.directory.source, &source).unwrap_or(split_path(&source).1),
        };
        let binary = absolute(&self.directory.binary, binary);
        // A link may lead back to a folder above.
        let list = self.list_in(&source);
        let real = list.folder(self.db);
        let is_link = real != Path::new(&source) && self.visited.contains(&from_path(real));
        if (list.readable(self.db) || self.has_list(&source)) && !is_link && !self.is_exhausted() {
            self.enter(source, binary);
        }
    }

    fn enter(&mut self, source: String, binary: String) {
        let list = self.list_in(&source);
        self.visited.extend([source.clone(), from_path(list.folder(self.db))]);
        self.scopes.push_scope();
        self.reads.is_assumed = false;
        self.assign("CMAKE_CURRENT_SOURCE_DIR", &source);
        self.assign("CMAKE_CURRENT_BINARY_DIR", &binary);
        self.name_current_list(&absolute(&source, LIST));
        let include_dirs = self.directory.include_dirs.clone();
        let depth = self.scopes.depth();
        let inner = Directory { source, binary, include_dirs, depth, ..Directory::default() };
        let outer = std::mem::replace(&mut self.directory, inner);
        let call_stack = std::mem::take(&mut self.call_stack);
        let script = script(self.db, list);
        let mut flow = Flow::Next;
        if !list.readable(self.db) && self.has_list(&self.directory.source) {
            self.note(list, TextRange::default(), "it cannot be opened");
        } else if self.is_worth_running(script) {
            flow = self.run_file(list);
        }
        self.finish_steps();
        self.call_stack = call_stack;
        let inner = std::mem::replace(&mut self.directory, outer);
        self.finished.push((inner, self.scopes.clone()));
        self.scopes.pop_scope(flow == Flow::Return);
    }

    fn name_current_list(&mut self, path: &str) {
        self.assign("CMAKE_CURRENT_LIST_FILE", path);
        self.assign("CMAKE_CURRENT_LIST_DIR", split_path(path).0);
    }

    pub(super) fn include(&mut self, words: &[&str]) {
        let [name, ..] = *words else { return };
        let module_path = self.read_own("CMAKE_MODULE_PATH");
        let modules = elements(&module_path).map(|folder| format!("{folder}/{name}.cmake"));
        let found = (modules.filter(|_| !name.ends_with(".cmake")).chain([name.to_owned()]))
            .map(|path| self.source_path(&path))
            .filter(|path| {
                is_source(path) && self.file_system().metadata(Path::new(path)).is_some()
            })
            .map(|path| (self.db.file(Path::new(&path)), path))
            .find(|(file, _)| file.readable(self.db));
        let Some((file, path)) = found else { return self.skip_module(words, &module_path) };
        if self.include_stack.contains(&file) {
            return;
        }
        self.reads.is_assumed = false;
        let outer = self.read("CMAKE_CURRENT_LIST_FILE");
        self.name_current_list(&path);
        self.run_file(file);
        self.reads.is_assumed = false;
        self.name_current_list(&outer);
    }

    /// One that we cannot find may add folders, unless it is CMake's or LLVM's own.
    fn skip_module(&mut self, words: &[&str], module_path: &str) {
        let name = split_path(words[0]).1;
        let is_path = name.ends_with(".cmake") || name != words[0] || !is_known(name);
        let is_absent = words.contains(&"OPTIONAL") && is_source(&self.source_path(words[0]));
        let is_standard = STANDARD_MODULES.iter().any(|start| name.starts_with(start));
        if self.is_unlikely || is_standard || is_path && is_absent {
            return;
        }
        if is_path || !is_known(module_path) {
            self.add_unknown_folder();
        }
        self.directory.has_unknown_steps |= !is_known(words[0]);
    }

    pub(super) fn add_unknown_folder(&mut self) {
        if !self.directory.include_dirs.iter().any(|it| it == UNKNOWN) {
            self.directory.include_dirs.push(UNKNOWN.to_owned());
        }
    }

    pub(super) fn include_guard(&mut self, call: &Call) -> Flow {
        let guard = format!("guard of {}", self.read("CMAKE_CURRENT_LIST_FILE"));
        if self.variable(&guard).is_some() {
            return Flow::Return;
        }
        match call.arguments.first() {
            Some(scope) if scope.text == "GLOBAL" => {
                _ = self.cache.insert(guard.into(), Variable::default())
            }
            _ => self.scopes.set(&guard, Variable::default()),
        }
        Flow::Next
    }

    pub(super) fn include_directories(&mut self, words: &[&str]) {
        let mut folders = Vec::from_iter(
            (words.iter().flat_map(|word| elements(word)))
                .filter(|word| !matches!(*word, "" | "BEFORE" | "AFTER" | "SYSTEM"))
                .filter(|word| !word.starts_with("$<INSTALL_INTERFACE:"))
                .map(|word| self.source_path(without_generator_expression(word))),
        );
        // Such an arm pastes a path from settings that the defaults leave empty.
        if self.is_unlikely {
            folders.retain(|folder| self.real_folder(folder).is_some());
        }
        let known = &mut self.directory.include_dirs;
        if words.contains(&"BEFORE") {
            folders.reverse();
            known.splice(..0, folders);
        } else {
            known.extend(folders);
        }
        self.charge(self.directory.include_dirs.iter().map(String::len).sum());
    }
}

/// Whether the list calls `name` outside any block.
fn calls(list: &Script, name: &str) -> bool {
    list.statements.iter().any(|it| matches!(it, Statement::Call(call) if call.name == name))
}

fn without_generator_expression(word: &str) -> &str {
    let inner = word.strip_prefix("$<BUILD_INTERFACE:").and_then(|it| it.strip_suffix('>'));
    Some(inner.unwrap_or(word)).filter(|it| !it.contains("$<")).unwrap_or(UNKNOWN)
}
