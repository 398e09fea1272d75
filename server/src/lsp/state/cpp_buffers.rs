//! C++ documents. Their text is searched, but never checked.

use std::sync::Arc;
use std::time::Instant;

use tower_lsp::lsp_types::{self as lsp, Url};

use super::State;
use crate::lsp::convert;
use crate::lsp::document::Buffer;

const LANGUAGES: &[&str] = &["c", "cpp"];

/// An `.inc` or `.def` file can be either language, so there the client decides.
pub(super) fn is_cpp(item: &lsp::TextDocumentItem) -> bool {
    let path = convert::path(&item.uri);
    let is_ambiguous = path.extension().is_some_and(|it| it == "inc" || it == "def");
    let is_tablegen = is_ambiguous && item.language_id == "tablegen";
    LANGUAGES.contains(&item.language_id.as_str()) || ide::is_cpp_source(&path) && !is_tablegen
}

impl State {
    pub(super) fn sync_cpp_buffer(&mut self, uri: &Url) {
        let Buffer { path, text, version } = &self.buffers[uri];
        Arc::make_mut(&mut self.cpp_documents).insert(path.clone(), (uri.clone(), *version));
        self.host.set_unsaved_text(path, Some(text.clone()));
        self.on_cpp_change();
    }

    /// The text may define a method that a warning was about.
    pub(super) fn on_cpp_change(&mut self) {
        match self.documents.is_empty() {
            true => self.schedule.cleanup_later(Instant::now()),
            false => self.repeat_check(),
        }
    }
}
