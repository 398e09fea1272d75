//! Checking a document, and telling the client what changed.
//!
//! An open file shows what its own root finds in it, pushed or pulled as the client prefers. Any
//! other file is pushed what the roots of the open ones find in it.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use analysis::{Cancellable, Diagnostic, Family, Severity};
use tokio::sync::mpsc::UnboundedSender;
use tower_lsp::lsp_types::{self as lsp, Url};

use super::config::Abilities;
use super::state::{Documents, Snapshot};

/// What checking one document found, in all files of its root.
#[derive(Default)]
pub(super) struct Report {
    by_file: HashMap<PathBuf, Vec<lsp::Diagnostic>>,
    pub(super) from_backends: Vec<Diagnostic>,
}

impl Report {
    pub(super) fn in_file(&self, path: &Path) -> &[lsp::Diagnostic] {
        self.by_file.get(path).map_or(&[], Vec::as_slice)
    }
}

pub(super) fn check(snapshot: &Snapshot, path: &Path) -> Cancellable<Report> {
    let held = snapshot.documents.get(path).and_then(|document| document.held.as_ref());
    let families = if held.is_some() { &[Family::Language] } else { Family::ALL };
    let mut report = Report::default();
    let found = snapshot.analysis.check_file(path, families)?;
    for diagnostic in found.iter().chain(held.into_iter().flatten()) {
        let in_file = report.by_file.entry(diagnostic.location.path.clone()).or_default();
        in_file.extend(convert(snapshot, diagnostic)?);
        if diagnostic.code.family() != Family::Language {
            report.from_backends.push(diagnostic.clone());
        }
    }
    Ok(report)
}

fn convert(snapshot: &Snapshot, diagnostic: &Diagnostic) -> Cancellable<Option<lsp::Diagnostic>> {
    let mut related = Vec::new();
    for note in &diagnostic.related {
        related.extend(snapshot.location(&note.location)?.map(|location| {
            lsp::DiagnosticRelatedInformation { location, message: note.message.clone() }
        }));
    }
    Ok(snapshot.location(&diagnostic.location)?.map(|location| lsp::Diagnostic {
        range: location.range,
        severity: Some(match diagnostic.code.severity() {
            Severity::Error => lsp::DiagnosticSeverity::ERROR,
            Severity::Warning => lsp::DiagnosticSeverity::WARNING,
            Severity::Note => lsp::DiagnosticSeverity::INFORMATION,
        }),
        code: Some(lsp::NumberOrString::String(diagnostic.code.name().to_owned())),
        source: Some(env!("CARGO_PKG_NAME").to_owned()),
        message: diagnostic.message.clone(),
        related_information: (!related.is_empty()).then_some(related),
        ..lsp::Diagnostic::default()
    }))
}

pub(super) enum Outgoing {
    Publish(lsp::PublishDiagnosticsParams),
    /// Asks the client to pull again.
    Refresh,
}

pub(super) struct Publisher {
    outgoing: UnboundedSender<Outgoing>,
    /// The last report of each open document.
    reports: BTreeMap<PathBuf, Report>,
    /// What the client was last answered for an open document, and at which version.
    pulled: HashMap<PathBuf, (i32, Vec<lsp::Diagnostic>)>,
    /// What the client has been pushed and still shows.
    shown: HashMap<PathBuf, lsp::PublishDiagnosticsParams>,
}

impl Publisher {
    pub(super) fn new(outgoing: UnboundedSender<Outgoing>) -> Publisher {
        let (reports, pulled, shown) = Default::default();
        Publisher { outgoing, reports, pulled, shown }
    }

    pub(super) fn opened(&mut self, path: &Path, abilities: Abilities) {
        if abilities.pulls_diagnostics {
            self.clear(path);
        }
    }

    pub(super) fn closed(&mut self, path: &Path, documents: &Documents) {
        self.reports.remove(path);
        self.pulled.remove(path);
        self.push_unopened(documents);
    }

    pub(super) fn pulled(&mut self, path: PathBuf, version: i32, found: Vec<lsp::Diagnostic>) {
        self.pulled.insert(path, (version, found));
    }

    pub(super) fn checked(
        &mut self,
        path: PathBuf,
        report: Report,
        documents: &Documents,
        abilities: Abilities,
    ) {
        let Some(document) = documents.get(&path) else { return };
        let diagnostics = report.in_file(&path).to_vec();
        // After an edit of this very document, the client pulls of its own accord.
        let is_outdated = |(version, pulled): &(i32, Vec<lsp::Diagnostic>)| {
            *version == document.version && *pulled != diagnostics
        };
        if !abilities.pulls_diagnostics {
            self.push(&path, document.uri.clone(), diagnostics, Some(document.version));
        } else if abilities.refreshes_diagnostics && self.pulled.get(&path).is_some_and(is_outdated)
        {
            self.pulled.remove(&path);
            _ = self.outgoing.send(Outgoing::Refresh);
        }
        self.reports.insert(path, report);
        self.push_unopened(documents);
    }

    fn push_unopened(&mut self, documents: &Documents) {
        let mut wanted: BTreeMap<PathBuf, Vec<lsp::Diagnostic>> =
            self.shown.keys().map(|path| (path.clone(), Vec::new())).collect();
        for (path, found) in self.reports.values().flat_map(|report| &report.by_file) {
            wanted.entry(path.clone()).or_default().extend(found.iter().cloned());
        }
        for (path, mut diagnostics) in wanted {
            if documents.contains_key(&path) {
                continue;
            }
            diagnostics.sort_by_cached_key(|d| (d.range.start, format!("{:?}", d.code)));
            diagnostics.dedup_by(|a, b| a.range == b.range && a.code == b.code);
            match Url::from_file_path(&path) {
                Ok(uri) if !diagnostics.is_empty() => self.push(&path, uri, diagnostics, None),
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
