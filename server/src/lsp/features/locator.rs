//! Converts many locations, and looks each file up once.

use std::collections::HashMap;
use std::path::PathBuf;

use ide::{Cancellable, Location, Replacement};
use tower_lsp::lsp_types as lsp;

use crate::lsp::convert::Lines;
use crate::lsp::state::Snapshot;

pub(super) struct Locator<'a> {
    snapshot: &'a Snapshot,
    files: HashMap<PathBuf, Option<(lsp::Url, Lines)>>,
}

impl Locator<'_> {
    pub(super) fn new(snapshot: &Snapshot) -> Locator<'_> {
        Locator { snapshot, files: HashMap::new() }
    }

    pub(super) fn locate(&mut self, location: &Location) -> Cancellable<Option<lsp::Location>> {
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
