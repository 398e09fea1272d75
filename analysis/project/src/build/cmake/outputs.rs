//! The `.td` files that configuring or building writes.

use std::path::{Path, PathBuf};

use super::interpreter::Interpreter;
use super::text::{BUILD_FOLDER, absolute, below, is_known, is_source, split_path};

impl Interpreter<'_> {
    pub(super) fn configure_file(&mut self, words: &[&str]) {
        if let [input, output, ..] = words {
            self.copy_file(input, output);
        }
    }

    /// `cmake -E copy` and its kin.
    pub(super) fn copy_with_tool(&mut self, tool: &str, sources: &[&str], destination: &str) {
        for source in sources {
            if !self.charge(destination.len()) {
                break;
            } else if tool.contains("directory") || tool == "create_symlink" {
                self.copy(source, destination);
            } else {
                self.copy_file(source, destination);
            }
        }
    }

    /// `destination` is the new file, or its folder.
    fn copy_file(&mut self, source: &str, destination: &str) {
        if split_path(destination).1.contains('.') {
            self.add_output(destination);
        } else {
            self.add_output(&format!("{destination}/{}", split_path(source).1));
        }
    }

    /// A source that ends in a slash stands for its contents.
    pub(super) fn copy_into(&mut self, sources: &[&str], folder: &str) {
        for source in sources {
            if self.charge(folder.len()) {
                self.copy(source, &format!("{folder}/{}", split_path(source).1));
            }
        }
    }

    /// Of a file or a folder.
    pub(super) fn copy(&mut self, source: &str, destination: &str) {
        let source = self.source_path(source);
        let is_folder = is_source(&source) && self.file_system().is_folder(Path::new(&source));
        if is_folder && let Some(files) = self.glob(&format!("{source}/*.td"), true) {
            for name in files.iter().filter_map(|file| below(&source, file)) {
                self.add_output(&format!("{destination}/{name}"));
            }
        } else if destination.ends_with(".td") {
            self.add_output(destination);
        } else if is_folder || !is_known(&source) && !split_path(&source).1.contains('.') {
            self.add_unknown_outputs();
        }
    }

    pub(super) fn add_output(&mut self, path: &str) {
        if !path.ends_with(".td") {
            return;
        }
        let path = absolute(&self.directory.binary, path);
        let path = below(BUILD_FOLDER, &path).or(below(&self.top, &path)).unwrap_or(&path);
        // An include is matched with the end of the path, so the folders before may be unknown.
        let known = path.rsplit_once(|it: char| it.is_control() || it == '>');
        match known.map_or(Some(path), |(_, end)| Some(end.split_once('/')?.1)) {
            Some(end) => self.build.generated.push(PathBuf::from(end)),
            None => self.add_unknown_outputs(),
        }
    }

    /// An include that we do not find may be one of them.
    fn add_unknown_outputs(&mut self) {
        self.add_unknown_folder();
        self.charge(16 * self.directory.commands.len());
        self.directory.commands.iter_mut().for_each(|command| command.knows_all_dirs = false);
    }
}
