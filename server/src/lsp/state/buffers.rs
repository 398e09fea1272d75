//! Opening, editing and closing documents.

use std::sync::Arc;
use std::time::Instant;

use tower_lsp::lsp_types::{self as lsp, Url};

use super::State;
use super::cpp_buffers::is_cpp;
use crate::lsp::convert;
use crate::lsp::document::{Buffer, Document};

impl State {
    pub(super) fn open(&mut self, item: lsp::TextDocumentItem) {
        self.close(&item.uri);
        let is_cpp = is_cpp(&item);
        let buffer =
            Buffer { path: convert::path(&item.uri), text: item.text, version: item.version };
        let path = buffer.path.clone();
        self.buffers.insert(item.uri.clone(), buffer);
        if is_cpp {
            return self.sync_cpp_buffer(&item.uri);
        }
        let document = Document::new(item.uri.clone(), item.version, &path, &self.documents);
        Arc::make_mut(&mut self.documents).insert(path.clone(), document);
        self.host.set_opened_as_tablegen(&path, true);
        self.sync_buffer(&item.uri);
        self.rescan_disk();
        self.other_roots.is_full = true;
    }

    pub(super) fn change(&mut self, params: lsp::DidChangeTextDocumentParams) {
        let lsp::VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        let Some(buffer) = self.buffers.get_mut(&uri) else { return };
        buffer.version = version;
        for change in &params.content_changes {
            let edit = buffer.apply(change, self.caps.encoding);
            let documents = Arc::make_mut(&mut self.documents).values_mut();
            documents.for_each(|document| document.shift_diagnostics(&buffer.path, edit));
        }
        let is_tablegen = self.documents.contains_key(&buffer.path);
        self.decorations_are_stale |= is_tablegen && self.documents.len() > 1;
        if is_tablegen {
            self.last_edit = Instant::now();
        }
        self.sync_buffer(&uri);
    }

    /// Gives a buffer's text to the analysis. Through symlinks, one file can have several buffers.
    fn sync_buffer(&mut self, uri: &Url) {
        let Buffer { path, text, version } = &self.buffers[uri];
        if self.cpp_documents.contains_key(path) {
            return self.sync_cpp_buffer(uri);
        }
        if let Some(document) = Arc::make_mut(&mut self.documents).get_mut(path) {
            (document.uri, document.version, document.is_checked) = (uri.clone(), *version, false);
        }
        self.host.set_unsaved_text(path, Some(text.clone()));
        self.last_touched = path.clone();
        self.schedule_check();
    }

    pub(super) fn close(&mut self, uri: &Url) {
        let Some(Buffer { path, .. }) = self.buffers.remove(uri) else { return };
        if let Some((other, _)) = self.buffers.iter().find(|(_, buffer)| buffer.path == path) {
            return self.sync_buffer(&other.clone());
        }
        self.host.set_unsaved_text(&path, None);
        self.host.set_opened_as_tablegen(&path, false);
        if Arc::make_mut(&mut self.cpp_documents).remove(&path).is_some() {
            return self.on_cpp_change();
        }
        Arc::make_mut(&mut self.documents).remove(&path);
        self.schedule_full_check();
        self.publisher.on_close(&path, &self.documents);
    }
}
