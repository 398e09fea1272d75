//! Searches many files. Each is known by its set of words, and read only if it holds a wanted one.

mod file;
mod macros;
mod pastes;
mod words;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use line_index::{TextRange, TextSize};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

pub use self::file::{SourceFile, is_source};
use self::words::{Word, WordSet, sorted_set};
use crate::lexer::{TokenKind, tokenize, words_in_literal};
use crate::occurrence::Occurrence;
use crate::scan::occurrences;

type Reader = dyn Fn(&Path) -> Option<Arc<str>> + Send + Sync;

#[derive(Clone)]
pub struct Sources {
    files: Vec<Arc<SourceFile>>,
    is_complete: bool,
    read: Arc<Reader>,
}

pub struct FileOccurrences {
    pub path: PathBuf,
    pub text: Arc<str>,
    pub occurrences: Vec<Occurrence>,
}

/// Tokens that `##` joins in the body of a macro.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Paste {
    pub path: PathBuf,
    pub range: TextRange,
    pub macro_name: SmolStr,
    /// `["X86"]` for `X86::V##name`.
    pub qualifier: Vec<SmolStr>,
    /// If false, only a generated file may call the macro.
    pub is_called: bool,
}

impl Sources {
    /// Results come in the order of `files`.
    pub fn new(
        files: Vec<Arc<SourceFile>>,
        is_complete: bool,
        read: impl Fn(&Path) -> Option<Arc<str>> + Send + Sync + 'static,
    ) -> Sources {
        Sources { files, is_complete, read: Arc::new(read) }
    }

    pub fn filter(&self, keep: impl Fn(&Path) -> bool) -> Sources {
        let files = self.files.iter().filter(|file| keep(&file.path)).cloned().collect();
        Sources { files, is_complete: self.is_complete, read: self.read.clone() }
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.path())
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// False if a file could not be read, or if there were too many.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    pub fn text(&self, path: &Path) -> Option<Arc<str>> {
        (self.read)(path)
    }

    pub fn occurrences(&self, names: &[&str]) -> Vec<FileOccurrences> {
        let (words, names) = (words_of(names), FxHashSet::from_iter(names.iter().copied()));
        let files = self.files.iter().filter(|it| it.identifiers.among(&words).next().is_some());
        let found = Vec::from_iter(files).into_par_iter().filter_map(|file| {
            let text = self.text(&file.path)?;
            let occurrences = occurrences(&text, |name| names.contains(name));
            Some(FileOccurrences { path: file.path.clone(), text, occurrences })
        });
        found.filter(|file| !file.occurrences.is_empty()).collect()
    }

    /// Where `word` stands, as a whole, inside a string literal.
    pub fn in_strings(&self, word: &str) -> Vec<(PathBuf, TextRange)> {
        let (hash, mut found) = (Word::new(word), Vec::new());
        for file in self.files.iter().filter(|file| file.words_in_strings.contains(hash)) {
            let text = self.text(&file.path).unwrap_or_default();
            for literal in tokenize(&text).filter(|token| token.kind == TokenKind::String) {
                let words = words_in_literal(&text[literal.range]).filter(|it| it.1 == word);
                found.extend(words.map(|(offset, _)| {
                    let start = literal.range.start() + TextSize::new(offset as u32);
                    (file.path.clone(), TextRange::at(start, TextSize::of(word)))
                }));
            }
        }
        found
    }

    /// It reads no file, so like [`Sources::occurring`] it can find too much.
    pub fn files_with(&self, name: &str) -> Vec<&Path> {
        let word = Word::new(name);
        self.files.iter().filter(|it| it.identifiers.contains(word)).map(|it| it.path()).collect()
    }

    /// Those of `names` that are identifiers in a file. It compares hashes, so in rare cases a name
    /// is found that is not there.
    pub fn occurring<'n>(&self, names: &[&'n str]) -> FxHashSet<&'n str> {
        self.among(names, |file| &file.identifiers)
    }

    /// As [`Sources::occurring`], for the words of string literals.
    pub fn occurring_in_strings<'n>(&self, names: &[&'n str]) -> FxHashSet<&'n str> {
        self.among(names, |file| &file.words_in_strings)
    }

    /// The macros that could paste `name` together, from the arguments that they get.
    pub fn pastes(&self, name: &str) -> Vec<Paste> {
        let mut found = Vec::new();
        pastes::find(&self.files, &[name], |_, file, chain, is_called| {
            let (macro_name, qualifier) = (chain.macro_name.clone(), chain.qualifier.clone());
            found.push(Paste {
                path: file.path.clone(),
                range: chain.range,
                macro_name,
                qualifier,
                is_called,
            });
        });
        found
    }

    /// Those of `names` that have [`Sources::pastes`].
    pub fn pasted<'n>(&self, names: &[&'n str]) -> FxHashSet<&'n str> {
        let mut found = FxHashSet::default();
        pastes::find(&self.files, names, |name, _, _, _| _ = found.insert(name));
        found
    }

    fn among<'n>(&self, names: &[&'n str], set: fn(&SourceFile) -> &WordSet) -> FxHashSet<&'n str> {
        let words = words_of(names);
        let found = FxHashSet::from_iter(self.files.iter().flat_map(|it| set(it).among(&words)));
        names.iter().copied().filter(|name| found.contains(&Word::new(name))).collect()
    }
}

fn words_of(names: &[&str]) -> Box<[Word]> {
    sorted_set(names.iter().map(|name| Word::new(name)).collect())
}
