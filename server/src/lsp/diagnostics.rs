//! Checks a document and converts its diagnostics to LSP's.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use ide::{BackendChecks, Cancellable, Code, Diagnostic, Family, Location, Severity};
use tower_lsp::lsp_types as lsp;

use super::state::Snapshot;

/// What checking one document found, in all files of its root.
#[derive(Default)]
pub(super) struct Report {
    pub(super) by_file: HashMap<PathBuf, Vec<lsp::Diagnostic>>,
    /// Everything except the document's own syntax errors, kept until the next check.
    pub(super) retained: Vec<Diagnostic>,
    pub(super) has_syntax_errors: bool,
}

impl Report {
    pub(super) fn in_file(&self, path: &Path) -> &[lsp::Diagnostic] {
        self.by_file.get(path).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, snapshot: &Snapshot, diagnostic: &Diagnostic) -> Cancellable<()> {
        let in_file = self.by_file.entry(diagnostic.location.path.clone()).or_default();
        in_file.extend(convert(snapshot, diagnostic)?);
        Ok(())
    }
}

pub(super) fn check(snapshot: &Snapshot, path: &Path) -> Cancellable<Report> {
    let is_on_save = snapshot.analysis.backend_checks(path)? == BackendChecks::OnSave;
    let document = snapshot.documents.get(path);
    let mut found = match document.filter(|it| is_on_save && !it.needs_full_check) {
        Some(document) => {
            let held = document.retained.iter().filter(|it| it.code.family() != Family::Language);
            let mut found = snapshot.analysis.check_file(path, &[Family::Language])?;
            found.extend(held.cloned());
            found
        }
        None => snapshot.analysis.check_file(path, Family::ALL)?,
    };
    let mut report = Report::default();
    found.iter().try_for_each(|diagnostic| report.add(snapshot, diagnostic))?;
    let syntax_errors = snapshot.analysis.syntax_errors(path)?;
    let syntax_keys = keys(&syntax_errors);
    found.retain(|it| !syntax_keys.contains(&(it.code, &it.location)));
    Ok(Report { retained: found, has_syntax_errors: !syntax_errors.is_empty(), ..report })
}

/// An edited document's new syntax errors plus its retained diagnostics. `None` if no syntax error
/// appears or disappears, since clients shift the other diagnostics themselves.
pub(super) fn preliminary(snapshot: &Snapshot, path: &Path) -> Cancellable<Option<Report>> {
    let Some(document) = snapshot.documents.get(path).filter(|it| !it.is_checked) else {
        return Ok(None);
    };
    let syntax_errors = snapshot.analysis.syntax_errors(path)?;
    if syntax_errors.is_empty() && !document.shows_syntax_errors {
        return Ok(None);
    }
    let mut report = Report { has_syntax_errors: !syntax_errors.is_empty(), ..Report::default() };
    // Diagnostics inherited from another document's root can include this one's syntax errors.
    let syntax_keys = keys(&syntax_errors);
    let retained = document.retained.iter().filter(|it| it.location.path == path);
    let retained = retained.filter(|it| !syntax_keys.contains(&(it.code, &it.location)));
    syntax_errors.iter().chain(retained).try_for_each(|it| report.add(snapshot, it))?;
    Ok(Some(report))
}

fn keys(diagnostics: &[Diagnostic]) -> HashSet<(Code, &Location)> {
    diagnostics.iter().map(|it| (it.code, &it.location)).collect()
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
