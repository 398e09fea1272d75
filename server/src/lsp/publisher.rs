//! Telling the client what changed.
//!
//! An open file shows what its own root finds in it, pushed or pulled as the client prefers. Any
//! other file is pushed what the roots of the open ones find in it.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::{oneshot, watch};
use tower_lsp::lsp_types::{self as lsp, Url};

use super::config::{Abilities, SECTION};
use super::convert::Folders;
use super::diagnostics::Report;
use super::document::Document;
use super::outgoing::{Outgoing, Refresh};
use super::state::Documents;

/// What the client is about to be answered.
pub(super) struct Pull {
    pub(super) path: PathBuf,
    pub(super) version: i32,
    pub(super) found: Vec<lsp::Diagnostic>,
    /// The answer waits for it, so that nothing is ever shown twice.
    pub(super) receipt: oneshot::Sender<()>,
}

pub(super) struct Publisher {
    pub(super) abilities: Abilities,
    pub(super) folders: Folders,
    outgoing: UnboundedSender<Outgoing>,
    /// The last report of each open document.
    reports: BTreeMap<PathBuf, Report>,
    /// What the client was last answered for an open document, and at which version.
    pulled: HashMap<PathBuf, (i32, Vec<lsp::Diagnostic>)>,
    /// What the client has been pushed and still shows.
    shown: HashMap<PathBuf, lsp::PublishDiagnosticsParams>,
    wrong_settings: Vec<String>,
    work: Option<watch::Sender<String>>,
}

impl Publisher {
    pub(super) fn new(outgoing: UnboundedSender<Outgoing>) -> Publisher {
        let (abilities, folders, reports, pulled, shown, wrong_settings) = Default::default();
        Publisher {
            abilities,
            folders,
            outgoing,
            reports,
            pulled,
            shown,
            wrong_settings,
            work: None,
        }
    }

    pub(super) fn opened(&mut self, path: &Path) {
        if self.abilities.pulls_diagnostics {
            self.clear(path);
        }
    }

    pub(super) fn closed(&mut self, path: &Path, documents: &Documents) {
        self.reports.remove(path);
        self.pulled.remove(path);
        self.push_unopened(documents);
    }

    pub(super) fn pulled(&mut self, pull: Pull, documents: &Documents) {
        let Pull { path, version, found, receipt } = pull;
        if self.abilities.pulls_diagnostics && documents.contains_key(&path) {
            self.clear(&path);
            self.pulled.insert(path, (version, found));
        }
        _ = self.outgoing.send(Outgoing::Receipt(receipt));
    }

    /// A pull is answered only once every check is done. Until then, its client is pushed what is
    /// new to it.
    pub(super) fn parsed(&mut self, path: &Path, report: &Report, document: &Document) {
        let mut found = report.in_file(path).to_vec();
        if let Some((version, pulled)) = self.pulled.get(path) {
            let is_known =
                |new: &lsp::Diagnostic| pulled.iter().any(|old| old.message == new.message);
            found.retain(|it| *version != document.version && !is_known(it));
        }
        self.push_open(path, document, found);
    }

    pub(super) fn checked(&mut self, path: PathBuf, report: Report, documents: &Documents) {
        let Some(document) = documents.get(&path) else { return };
        let mut found = report.in_file(&path).to_vec();
        // After an edit of this very document, a client pulls of its own accord.
        let outdated = (self.pulled.get(&path))
            .filter(|(version, pulled)| *version == document.version && *pulled != found);
        match outdated {
            _ if !self.abilities.pulls_diagnostics => self.push_open(&path, document, found),
            // It cannot be asked to pull again, so it is pushed what it lacks.
            Some((_, pulled)) if !self.abilities.refreshes_diagnostics => {
                found.retain(|it| !pulled.contains(it));
                self.push_open(&path, document, found);
            }
            _ => {
                self.refresh(outdated.is_some(), Refresh::Diagnostics);
                self.clear(&path);
            }
        }
        self.reports.insert(path, report);
        self.push_unopened(documents);
    }

    pub(super) fn refresh_decorations(&self) {
        self.refresh(self.abilities.refreshes_semantic_tokens, Refresh::SemanticTokens);
        self.refresh(self.abilities.refreshes_inlay_hints, Refresh::InlayHints);
        self.refresh(self.abilities.refreshes_code_lenses, Refresh::CodeLenses);
    }

    /// Each is told once, for as long as it stays.
    pub(super) fn warn_of(&mut self, wrong_settings: Vec<String>) {
        for problem in wrong_settings.iter().filter(|it| !self.wrong_settings.contains(it)) {
            let text = format!("A setting of {SECTION} is ignored: {problem}");
            _ = self.outgoing.send(Outgoing::Warning(text));
        }
        self.wrong_settings = wrong_settings;
    }

    /// `None` ends the work.
    pub(super) fn working_on(&mut self, path: Option<&Path>) {
        let name = path.filter(|_| self.abilities.shows_progress).and_then(Path::file_name);
        match (name.map(|name| name.to_string_lossy().into_owned()), &self.work) {
            (None, _) => self.work = None,
            (Some(name), Some(work)) => {
                work.send_if_modified(|old| std::mem::replace(old, name) != *old);
            }
            (Some(name), None) => {
                let (work, watcher) = watch::channel(name);
                self.work = Some(work);
                _ = self.outgoing.send(Outgoing::Work(watcher));
            }
        }
    }

    fn refresh(&self, is_wanted: bool, what: Refresh) {
        if is_wanted {
            _ = self.outgoing.send(Outgoing::Refresh(what));
        }
    }

    fn push_open(&mut self, path: &Path, document: &Document, found: Vec<lsp::Diagnostic>) {
        if self.abilities.pulls_diagnostics && found.is_empty() {
            self.clear(path);
        } else {
            self.push(path, document.uri.clone(), found, Some(document.version));
        }
    }

    fn push_unopened(&mut self, documents: &Documents) {
        let mut wanted: BTreeMap<PathBuf, Vec<lsp::Diagnostic>> =
            self.shown.keys().map(|path| (path.clone(), Vec::new())).collect();
        let found = self.reports.values().flat_map(|report| &report.by_file);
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
