//! A workspace in memory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{
    Database, Db, MemoryFileSystem, Root, Settings, files_at, load, no_root_note, root_of,
};

pub(super) const TOP: &str = "/projects/a checkout é";

pub(super) fn path(name: &str) -> PathBuf {
    Path::new(TOP).join(name)
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap().display().to_string()
}

pub(super) struct Tree(MemoryFileSystem, pub(super) Database);

impl Tree {
    pub(super) fn new(files: &[(&str, &str)]) -> Tree {
        let memory = MemoryFileSystem::default();
        files.iter().for_each(|(name, text)| memory.write(path(name), text));
        let settings = Settings { workspace_folders: vec![TOP.into()], ..Settings::default() };
        Tree(memory.clone(), Database::new(Arc::new(memory), settings))
    }

    pub(super) fn write(&mut self, name: &str, text: &str) {
        self.0.write(path(name), text);
        self.1.reload_paths(&[path(name)]);
    }

    pub(super) fn root_of(&self, name: &str) -> Option<String> {
        Some(file_name(root_of(&self.1, self.1.file(&path(name)))?.root(&self.1).path()))
    }

    pub(super) fn root(&self, name: &str) -> &Root {
        root_of(&self.1, self.1.file(&path(name))).unwrap().root(&self.1)
    }

    /// What goes wrong in loading the roots of the files at `name`.
    pub(super) fn check(&self, name: &str) -> Vec<String> {
        let (db, mut found) = (&self.1, Vec::new());
        for file in files_at(db, &path(name)) {
            found.extend(no_root_note(db, file));
            if let Some(loaded) = root_of(db, file).map(|root| load(db, root)) {
                found.extend(loaded.include_errors.clone());
                found.extend(loaded.files().flat_map(|(path, parsed)| parsed.syntax_errors(path)));
            }
        }
        found.iter().map(|d| format!("{} {}", file_name(&d.location.path), d.code.name())).collect()
    }
}
