//! Decides which diagnostics to send to the client.
//!
//! An open file shows what its own roots find in it. That is pushed until the client first pulls
//! it, which it may never do for a hidden one. Any other file gets a push with what the roots of
//! the open files find in it.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::{oneshot, watch};
use tower_lsp::lsp_types::{self as lsp, Url};

use super::config::{ClientCaps, SECTION};
use super::convert::Folders;
use super::diagnostics::Report;
use super::document::{Document, Documents};
use super::outgoing::{Outgoing, Refresh, Work};

/// The pending response to a `textDocument/diagnostic` request.
pub(super) struct Pull {
    pub(super) path: PathBuf,
    pub(super) version: i32,
    pub(super) found: Vec<lsp::Diagnostic>,
    /// The response waits until pushed diagnostics are cleared, so that none is shown twice.
    pub(super) ack: oneshot::Sender<()>,
}

pub(super) struct Publisher {
    pub(super) caps: ClientCaps,
    pub(super) folders: Folders,
    outgoing: UnboundedSender<Outgoing>,
    /// The last report of each open document.
    reports: BTreeMap<PathBuf, Report>,
    /// The problems in project files, which need no open document.
    in_project_files: HashMap<PathBuf, Vec<lsp::Diagnostic>>,
    /// The last pull response for each open document, with its version.
    pulled: HashMap<PathBuf, (i32, Vec<lsp::Diagnostic>)>,
    /// The pushed diagnostics that the client still shows.
    shown: HashMap<PathBuf, lsp::PublishDiagnosticsParams>,
    warned: Vec<String>,
    progress: Option<watch::Sender<String>>,
}

impl Publisher {
    pub(super) fn new(outgoing: UnboundedSender<Outgoing>) -> Publisher {
        let (caps, folders, reports, pulled, shown, warned, progress) = Default::default();
        let in_project_files = HashMap::new();
        Publisher {
            caps,
            folders,
            outgoing,
            reports,
            in_project_files,
            pulled,
            shown,
            warned,
            progress,
        }
    }

    /// Where to send the progress of other work, if the client shows any.
    pub(super) fn progress_sink(&self) -> Option<&UnboundedSender<Outgoing>> {
        self.caps.shows_progress.then_some(&self.outgoing)
    }

    pub(super) fn on_close(&mut self, path: &Path, documents: &Documents) {
        self.reports.remove(path);
        self.pulled.remove(path);
        self.push_unopened(documents);
    }

    pub(super) fn on_pull(&mut self, pull: Pull, documents: &Documents) {
        let Pull { path, version, found, ack } = pull;
        if self.caps.pulls_diagnostics && documents.contains_key(&path) {
            self.clear(&path);
            self.pulled.insert(path, (version, found));
        }
        _ = self.outgoing.send(Outgoing::Flush(ack));
    }

    /// A pull is answered only when the check ends, so a pulling client gets new errors by push.
    /// They stay until that answer.
    pub(super) fn on_parsed(&mut self, path: &Path, report: &Report, document: &Document) {
        let mut found = report.in_file(path).to_vec();
        if let Some((version, pulled)) = self.pulled.get(path) {
            let is_known =
                |new: &lsp::Diagnostic| pulled.iter().any(|old| old.message == new.message);
            found.retain(|it| *version != document.version && !is_known(it));
        }
        self.push_open(path, document, found);
    }

    /// No refresh is asked for yet, as that pull would wait for the lints anyway.
    pub(super) fn on_errors_found(&mut self, path: PathBuf, report: Report, documents: &Documents) {
        let Some(document) = documents.get(&path) else { return };
        self.on_parsed(&path, &report, document);
        self.reports.insert(path, report);
        self.push_unopened(documents);
    }

    pub(super) fn on_checked(&mut self, path: PathBuf, report: Report, documents: &Documents) {
        let Some(document) = documents.get(&path) else { return };
        let found = report.in_file(&path);
        if let Some((version, pulled)) = self.pulled.get(&path) {
            // A client pulls by itself after this document is edited.
            self.refresh(*version == document.version && pulled != found, Refresh::Diagnostics);
        }
        self.on_errors_found(path, report, documents);
    }

    pub(super) fn on_project_files(&mut self, report: Report, documents: &Documents) {
        if self.in_project_files != report.by_file {
            self.in_project_files = report.by_file;
            self.push_unopened(documents);
        }
    }

    pub(super) fn log(&self, text: String) {
        _ = self.outgoing.send(Outgoing::Log(text));
    }

    pub(super) fn refresh_decorations(&self) {
        self.refresh(self.caps.refreshes_semantic_tokens, Refresh::SemanticTokens);
        self.refresh(self.caps.refreshes_inlay_hints, Refresh::InlayHints);
        self.refresh(self.caps.refreshes_code_lenses, Refresh::CodeLenses);
    }

    /// Warns only about problems that are new since the last call.
    pub(super) fn warn_about_settings(&mut self, problems: Vec<String>) {
        for problem in problems.iter().filter(|it| !self.warned.contains(it)) {
            // A pop-up shows only the start of a long message.
            let mut text = format!("{problem} ({SECTION} ignores it)");
            if let Some(initial) = text.get_mut(..1) {
                initial.make_ascii_uppercase();
            }
            _ = self.outgoing.send(Outgoing::Warning(text));
        }
        self.warned = problems;
    }

    /// Shows which file is being checked. `None` ends the progress report.
    pub(super) fn set_progress(&mut self, path: Option<&Path>) {
        let name = path.filter(|_| self.caps.shows_progress).and_then(Path::file_name);
        match (name.map(|name| name.to_string_lossy().into_owned()), &self.progress) {
            (None, _) => self.progress = None,
            (Some(name), Some(progress)) => {
                progress.send_if_modified(|old| std::mem::replace(old, name) != *old);
            }
            (Some(name), None) => {
                let (progress, watcher) = watch::channel(name);
                self.progress = Some(progress);
                _ = self.outgoing.send(Outgoing::Progress(Work::Checking, watcher));
            }
        }
    }

    fn refresh(&self, is_wanted: bool, what: Refresh) {
        if is_wanted {
            _ = self.outgoing.send(Outgoing::Refresh(what));
        }
    }

    fn push_open(&mut self, path: &Path, document: &Document, found: Vec<lsp::Diagnostic>) {
        if self.pulled.contains_key(path) && found.is_empty() {
            self.clear(path);
        } else {
            self.push(path, document.uri.clone(), found, Some(document.version));
        }
    }

    fn push_unopened(&mut self, documents: &Documents) {
        let mut wanted: BTreeMap<PathBuf, Vec<lsp::Diagnostic>> =
            self.shown.keys().map(|path| (path.clone(), Vec::new())).collect();
        let found = self.reports.values().flat_map(|report| &report.by_file);
        let found = found.chain(&self.in_project_files);
        for (path, found) in found.filter(|(path, _)| !documents.contains_key(*path)) {
            wanted.entry(path.clone()).or_default().extend(found.iter().cloned());
        }
        for (path, mut diagnostics) in wanted {
            if documents.contains_key(&path) {
                continue;
            }
            diagnostics.sort_by_cached_key(|d| (d.range.start, format!("{:?}", d.code)));
            diagnostics.dedup_by(|a, b| a.range == b.range && a.code == b.code);
            match self.folders.uri(&path) {
                Some(uri) if !diagnostics.is_empty() => self.push(&path, uri, diagnostics, None),
                _ => self.clear(&path),
            }
        }
    }

    fn push(&mut self, path: &Path, uri: Url, found: Vec<lsp::Diagnostic>, version: Option<i32>) {
        let params = lsp::PublishDiagnosticsParams::new(uri, found, version);
        match self.shown.get(path) {
            Some(shown) if *shown == params => return,
            Some(shown) if shown.uri != params.uri => self.clear(path),
            _ => {}
        }
        self.shown.insert(path.to_owned(), params.clone());
        _ = self.outgoing.send(Outgoing::Publish(params));
    }

    fn clear(&mut self, path: &Path) {
        if let Some(shown) = self.shown.remove(path) {
            let params = lsp::PublishDiagnosticsParams::new(shown.uri, Vec::new(), None);
            _ = self.outgoing.send(Outgoing::Publish(params));
        }
    }
}
