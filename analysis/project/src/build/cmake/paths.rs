//! The commands that take paths apart, and those that look for files.

use std::path::Path;

use globset::Glob;

use super::interpreter::Interpreter;
use super::text::{
    UNKNOWN, absolute, after, below, from_path, is_known, is_source, or_unknown, split_path,
};
use crate::db::tracked_file_system;
use crate::file_system::FileSystem;

const MAX_GLOB_DEPTH: usize = 16;
/// Looking at an entry of a folder is charged as work on so many bytes.
const ENTRY_COST: usize = 160;

impl<'db> Interpreter<'db> {
    pub(super) fn file_system(&self) -> &'db dyn FileSystem {
        tracked_file_system(self.db)
    }

    pub(super) fn source_path(&self, path: &str) -> String {
        absolute(&self.directory.source, path)
    }

    fn path_from(&self, base: Option<&str>, path: &str) -> String {
        absolute(&self.source_path(base.unwrap_or(".")), path)
    }

    pub(super) fn get_filename_component(&mut self, words: &[&str]) {
        let text = match *words {
            [_, path, "ABSOLUTE" | "REALPATH", ..] => {
                Some(self.path_from(after(words, "BASE_DIR"), path))
            }
            [_, path, part, ..] => component(path, part),
            [_, ..] => None,
            [] => return,
        };
        self.assign(words[0], &or_unknown(text));
    }

    pub(super) fn cmake_path(&mut self, words: &[&str]) {
        let [action, name, ref rest @ ..] = *words else { return };
        let (path, base) = (self.read_own(name), after(rest, "BASE_DIRECTORY"));
        let mut output = after(rest, "OUTPUT_VARIABLE").unwrap_or(name);
        let is_set = self.variable(name).is_some();
        let text = match (action, rest) {
            ("SET", [.., path]) => Some(path.to_string()),
            ("APPEND", _) => {
                let parts = rest.iter().copied().take_while(|it| *it != "OUTPUT_VARIABLE");
                let parts = [&*path].into_iter().chain(parts).filter(|it| !it.is_empty());
                Some(Vec::from_iter(parts).join("/"))
            }
            ("GET", [part @ .., last]) => {
                output = last;
                component(&path, &part.join(" ")).filter(|_| is_set)
            }
            (_, [.., last]) if action.starts_with("IS_") || action.starts_with("HAS_") => {
                output = last;
                None
            }
            _ if !is_set => None,
            ("ABSOLUTE_PATH", _) => Some(self.path_from(base, &path)),
            ("RELATIVE_PATH", _) => relative(&self.path_from(base, "."), &path),
            ("NORMAL_PATH", _) => Some(path.to_string()),
            _ => None,
        };
        self.assign(output, &or_unknown(text));
    }

    pub(super) fn file(&mut self, words: &[&str]) {
        let (output, text) = match *words {
            [action @ ("GLOB" | "GLOB_RECURSE"), output, ref rest @ ..] => {
                (output, self.glob_all(rest, action == "GLOB_RECURSE"))
            }
            ["RELATIVE_PATH", output, base, path] => (output, relative(base, path)),
            ["REAL_PATH", path, output, ..] => {
                (output, Some(self.path_from(after(words, "BASE_DIRECTORY"), path)))
            }
            ["TO_CMAKE_PATH" | "TO_NATIVE_PATH", path, output] => (output, Some(path.to_owned())),
            ["READ" | "STRINGS", _, output, ..] => (output, None),
            ["WRITE" | "APPEND" | "TOUCH", path, ..]
            | ["GENERATE" | "CONFIGURE", "OUTPUT", path, ..] => return self.add_output(path),
            ["COPY_FILE" | "CREATE_LINK" | "RENAME", source, path, ..] => {
                return self.copy(source, path);
            }
            ["COPY" | "INSTALL", ref rest @ ..] => {
                let sources = rest.split(|it| *it == "DESTINATION").next().unwrap_or_default();
                return self.copy_into(sources, after(rest, "DESTINATION").unwrap_or("."));
            }
            _ => return,
        };
        self.assign(output, &or_unknown(text));
    }

    fn glob_all(&mut self, words: &[&str], is_recursive: bool) -> Option<String> {
        let (mut found, mut base, mut words) = (Vec::new(), None, words.iter().copied());
        while let Some(word) = words.next() {
            match word {
                "RELATIVE" => base = words.next(),
                "LIST_DIRECTORIES" => _ = words.next(),
                "CONFIGURE_DEPENDS" | "FOLLOW_SYMLINKS" => {}
                pattern => found.extend(self.glob(&self.source_path(pattern), is_recursive)?),
            }
        }
        found.sort();
        if let Some(base) = base {
            found = found.iter().map(|path| relative(base, path)).collect::<Option<_>>()?;
        }
        Some(found.join(";"))
    }

    /// `None` for a search that we cannot do, or for files that cannot matter.
    pub(super) fn glob(&mut self, pattern: &str, is_recursive: bool) -> Option<Vec<String>> {
        let (folders, last) = split_path(below(&self.top, pattern).filter(|it| is_source(it))?);
        match last.rsplit_once('.') {
            Some((_, "td" | "txt" | "cmake")) => {}
            None if !is_recursive => {}
            _ => return None,
        }
        let mut found = vec![self.top.clone()];
        for name in folders.split('/').filter(|it| !it.is_empty()) {
            found = self.entries_like(&found, name, 1)?;
        }
        self.entries_like(&found, last, if is_recursive { MAX_GLOB_DEPTH } else { 1 })
    }

    fn entries_like(
        &mut self,
        folders: &[String],
        name: &str,
        depth: usize,
    ) -> Option<Vec<String>> {
        let (file_system, mut found) = (self.file_system(), Vec::new());
        let is_plain = depth == 1 && !name.contains(['*', '?', '[']);
        let pattern = if is_plain || name == "*" { None } else { Some(Glob::new(name).ok()?) };
        let pattern = pattern.map(|it| it.compile_matcher());
        self.charge(if pattern.is_some() { 100 * ENTRY_COST } else { 0 });
        for folder in folders.iter().map(Path::new) {
            let entries = match depth {
                _ if is_plain => Box::new(
                    Some(folder.join(name))
                        .filter(|it| file_system.metadata(it).is_some())
                        .into_iter(),
                ),
                1 => file_system.list(folder),
                _ => file_system.walk(folder, depth, &[]),
            };
            for entry in entries.map(|it| from_path(&it)) {
                self.charge(ENTRY_COST).then_some(())?;
                if pattern.as_ref().is_none_or(|it| it.is_match(split_path(&entry).1)) {
                    found.push(entry);
                }
            }
        }
        Some(found)
    }
}

/// `part` is as `get_filename_component` or `cmake_path` spells it.
fn component(path: &str, part: &str) -> Option<String> {
    let (folder, name) = split_path(path.trim_end_matches('/'));
    let (first_dot, last_dot) = (name.find('.'), name.rfind('.'));
    let text = match part {
        "DIRECTORY" | "PATH" | "PARENT_PATH" if is_known(name) => folder,
        _ if !is_known(name) => UNKNOWN,
        "NAME" | "FILENAME" => name,
        "NAME_WE" | "STEM" => &name[..first_dot.unwrap_or(name.len())],
        "NAME_WLE" | "STEM LAST_ONLY" => &name[..last_dot.unwrap_or(name.len())],
        "EXT" | "EXTENSION" => &name[first_dot.unwrap_or(name.len())..],
        "LAST_EXT" | "EXTENSION LAST_ONLY" => &name[last_dot.unwrap_or(name.len())..],
        _ => return None,
    };
    Some(text.to_owned())
}

fn relative(base: &str, path: &str) -> Option<String> {
    if !is_known(base) || !is_known(path) || is_source(base) != is_source(path) {
        return None;
    }
    let (base, path) = (absolute("/", base), absolute("/", path));
    let common = base.split('/').zip(path.split('/')).take_while(|(a, b)| a == b).count();
    let up = base.split('/').skip(common).filter(|it| !it.is_empty()).map(|_| "..");
    Some(Vec::from_iter(up.chain(path.split('/').skip(common))).join("/"))
}
