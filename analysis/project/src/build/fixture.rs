//! Build files in memory, for the tests of their readers.

use std::fmt::Write;
use std::sync::Arc;

use super::Build;
use crate::{Database, FileSystem, MemoryFileSystem, Settings};

pub(super) struct Fixture {
    files: MemoryFileSystem,
    pub(super) db: Database,
}

impl Fixture {
    /// Each file is newer than those before it.
    pub(super) fn new(texts: &[(&str, &str)]) -> Fixture {
        let files = MemoryFileSystem::default();
        texts.iter().for_each(|(path, text)| files.write(path, text));
        Fixture { db: Database::new(Arc::new(files.clone()), Settings::default()), files }
    }

    /// The database is not told which file has changed.
    pub(super) fn write(&mut self, path: &str, text: &str) {
        self.files.write(path, text);
        self.db.reload_paths(&self.db.stale_paths());
    }

    /// One line a command. `?` is an unknown step, and `…` stands for unknown folders.
    pub(super) fn show(&self, build: &Build) -> String {
        let mut text = String::new();
        for command in &build.commands {
            let step = command.step.as_ref().map_or("?".into(), ToString::to_string);
            _ = write!(text, "{}: {step}", command.root.display());
            command.defines.iter().for_each(|name| _ = write!(text, " -D{name}"));
            for dir in &command.include_dirs {
                _ = write!(text, " -I{}", self.files.canonical(dir).display());
            }
            text += if command.knows_all_dirs { "" } else { " …" };
            command.output.iter().for_each(|path| _ = write!(text, " > {}", path.display()));
            text += "\n";
        }
        build.generated.iter().for_each(|path| _ = writeln!(text, "writes {}", path.display()));
        for note in &build.notes {
            let (path, start) = (note.location.path.display(), note.location.range.start());
            _ = writeln!(text, "{path}@{start:?}: {}", note.message);
        }
        text
    }
}

/// Copies of `text` in which a few stretches are deleted, or replaced by others of it.
pub(super) fn mutations(text: &str) -> impl Iterator<Item = String> {
    let (original, mut random) = (Vec::from_iter(text.chars()), fastrand::Rng::with_seed(14));
    (0..300).map(move |_| {
        let mut text = original.clone();
        for _ in 0..random.usize(1..5) {
            let mut stretch = |len: usize| {
                let start = random.usize(..=len);
                start..len.min(start + random.usize(..12))
            };
            let (old, new) = (stretch(text.len()), stretch(original.len()));
            text.splice(old, original[new].iter().copied());
        }
        String::from_iter(text)
    })
}
