//! What workers see of the state.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use ide::{Analysis, Cancellable, ClientSettings, Location, NameIndex, Replacement};
use tower_lsp::lsp_types::{self as lsp, Url};

use super::config::ClientCaps;
use super::convert::{Folders, Lines};
use super::document::{CppDocuments, Documents};

/// The outcome of a request. `None` is sent as `null`.
pub(super) type Answer<T> = Cancellable<Option<T>>;

/// A worker's read-only view of the state. The next change blocks until it is dropped.
pub(super) struct Snapshot {
    pub(super) analysis: Analysis,
    pub(super) caps: ClientCaps,
    pub(super) config: Arc<ClientSettings>,
    pub(super) documents: Arc<Documents>,
    pub(super) cpp_documents: Arc<CppDocuments>,
    pub(super) folders: Folders,
    pub(super) index: Arc<NameIndex>,
    pub(super) last_edit: Instant,
    pub(super) _worker: Arc<()>,
}

impl Snapshot {
    fn lines(&self, path: &Path) -> Answer<Lines> {
        let both = self.analysis.text(path)?.zip(self.analysis.line_index(path)?);
        Ok(both.map(|(text, index)| Lines { text, index, encoding: self.caps.encoding }))
    }

    pub(super) fn file<'a>(&'a self, path: &'a Path) -> Answer<RequestFile<'a>> {
        let analysis = &self.analysis;
        Ok(self.lines(path)?.map(|lines| RequestFile { snapshot: self, analysis, path, lines }))
    }

    /// The client's own URI if the file is open, else one under its workspace folder.
    pub(super) fn uri(&self, path: &Path) -> Option<Url> {
        self.open(path).map(|(uri, _)| uri.clone()).or_else(|| self.folders.uri(path))
    }

    /// The URI and the version of an open document of either language.
    pub(super) fn open(&self, path: &Path) -> Option<(&Url, i32)> {
        let tablegen = self.documents.get(path).map(|it| (&it.uri, it.version));
        tablegen.or_else(|| self.cpp_documents.get(path).map(|(uri, version)| (uri, *version)))
    }

    /// Only definition and hover answer in C++, whose own server does the rest.
    pub(super) fn is_cpp(&self, path: &Path) -> bool {
        self.cpp_documents.contains_key(path)
            || ide::is_cpp_source(path) && !self.documents.contains_key(path)
    }
}

/// The readable file that a request is about.
pub(super) struct RequestFile<'a> {
    pub(super) snapshot: &'a Snapshot,
    pub(super) analysis: &'a Analysis,
    pub(super) path: &'a Path,
    pub(super) lines: Lines,
}

/// Converts many locations, and looks each file up once.
pub(super) struct Locator<'a> {
    snapshot: &'a Snapshot,
    files: HashMap<PathBuf, Option<(Url, Lines)>>,
}

impl Locator<'_> {
    pub(super) fn new(snapshot: &Snapshot) -> Locator<'_> {
        Locator { snapshot, files: HashMap::new() }
    }

    pub(super) fn locate(&mut self, location: &Location) -> Answer<lsp::Location> {
        let Location { path, range } = location;
        if !self.files.contains_key(path) {
            let file = self.snapshot.uri(path).zip(self.snapshot.lines(path)?);
            self.files.insert(path.clone(), file);
        }
        let file = self.files[path].as_ref();
        Ok(file.map(|(uri, lines)| lsp::Location::new(uri.clone(), lines.range(*range))))
    }

    pub(super) fn edit(&mut self, replacements: &[Replacement]) -> Cancellable<lsp::WorkspaceEdit> {
        let mut changes = HashMap::<_, Vec<_>>::new();
        for Replacement { location, text } in replacements {
            if let Some(lsp::Location { uri, range }) = self.locate(location)? {
                changes.entry(uri).or_default().push(lsp::TextEdit::new(range, text.clone()));
            }
        }
        Ok(lsp::WorkspaceEdit::new(changes))
    }
}
