//! Checks a document and converts its diagnostics to LSP's.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use ide::{BackendChecks, Cancellable, Code, Diagnostic, Family, Location, Severity};
use tower_lsp::lsp_types as lsp;

use super::document::Document;
use super::snapshot::{Answer, Locator, Snapshot};

/// What checking one document found, in all files of its roots.
pub(super) struct Report {
    pub(super) by_file: HashMap<PathBuf, Vec<lsp::Diagnostic>>,
    /// Everything except the document's own syntax errors, kept until the next check.
    pub(super) retained: Vec<Diagnostic>,
    pub(super) has_syntax_errors: bool,
}

impl Report {
    pub(super) fn new(
        snapshot: &Snapshot,
        all: &[Diagnostic],
        has_syntax_errors: bool,
    ) -> Cancellable<Self> {
        let (mut locator, mut by_file) = (Locator::new(snapshot), HashMap::<_, Vec<_>>::new());
        for diagnostic in all {
            let in_file = by_file.entry(diagnostic.location.path.clone()).or_default();
            in_file.extend(convert(&mut locator, diagnostic)?);
        }
        Ok(Report { by_file, retained: Vec::new(), has_syntax_errors })
    }

    pub(super) fn in_file(&self, path: &Path) -> &[lsp::Diagnostic] {
        self.by_file.get(path).map_or(&[], Vec::as_slice)
    }
}

/// All that is to be shown for the current text.
pub(super) fn check(snapshot: &Snapshot, path: &Path) -> Cancellable<Report> {
    check_families(snapshot, path, due_families(snapshot, path)?)
}

/// The part of [`check`] that must not wait for the lints. `None` if it would not run them.
pub(super) fn before_lints(snapshot: &Snapshot, path: &Path) -> Answer<Report> {
    let families = due_families(snapshot, path)?;
    let check = || check_families(snapshot, path, &ide::without_lints(families));
    families.contains(&Family::Lints).then(check).transpose()
}

fn due_families(snapshot: &Snapshot, path: &Path) -> Cancellable<&'static [Family]> {
    let is_on_save = snapshot.analysis.backend_checks(path)? == BackendChecks::OnSave;
    let document = snapshot.documents.get(path).filter(|_| is_on_save);
    Ok(document.map_or(Family::ALL, |it| it.due_families))
}

/// The other families keep what they found earlier.
fn check_families(snapshot: &Snapshot, path: &Path, families: &[Family]) -> Cancellable<Report> {
    let document = snapshot.documents.get(path);
    let is_checked = |it: &Diagnostic| families.contains(&it.code.family());
    let mut found = snapshot.analysis.check_file(path, families)?;
    found.retain(is_checked);
    found.extend(document.iter().flat_map(|it| &it.retained).filter(|it| !is_checked(it)).cloned());
    // In one order, so that a report with the same diagnostics is not published again.
    found.sort_by_key(|it| (it.location.range.start(), it.code.family() == Family::Lints));
    let syntax_errors = snapshot.analysis.syntax_errors(path)?;
    let all = with_those_of_the_pause(&found, document);
    let report = Report::new(snapshot, &all, !syntax_errors.is_empty())?;
    let syntax_keys = keys(&syntax_errors);
    found.retain(|it| !syntax_keys.contains(&(it.code, &it.location)));
    Ok(Report { retained: found, ..report })
}

/// An edited document's new syntax errors plus its retained diagnostics. `None` if no syntax error
/// appears or disappears, since clients shift the other diagnostics themselves.
pub(super) fn preliminary(snapshot: &Snapshot, path: &Path) -> Answer<Report> {
    let Some(document) = snapshot.documents.get(path).filter(|it| !it.is_checked) else {
        return Ok(None);
    };
    let syntax_errors = snapshot.analysis.syntax_errors(path)?;
    if syntax_errors.is_empty() && !document.shows_syntax_errors {
        return Ok(None);
    }
    let known = [&syntax_errors[..], &document.in_edited_statements, &document.retained];
    ahead_of_check(snapshot, path, known).map(Some)
}

/// As [`preliminary`], with the errors of the edited statements, which come with it. `None` if
/// those are the ones that are shown.
pub(super) fn of_edited_statements(
    snapshot: &Snapshot,
    path: &Path,
) -> Answer<(Report, Vec<Diagnostic>)> {
    let Some(document) = snapshot.documents.get(path).filter(|it| !it.is_checked) else {
        return Ok(None);
    };
    let edited = snapshot.analysis.edited_statements(path)?;
    let mut retained = document.retained.clone();
    retained.retain(|it| !edited.supersede(it));
    let mut errors = document.in_edited_statements.clone();
    errors.retain(|it| !edited.contain(&it.location));
    // A standing error keeps its message, which may count places that are not evaluated yet.
    let standing = keys(&retained);
    let is_new = |it: &Diagnostic| !standing.contains(&(it.code, &it.location));
    errors.extend(edited.errors.into_iter().filter(is_new));
    let is_same =
        retained.len() == document.retained.len() && errors == document.in_edited_statements;
    if is_same && !document.shows_edited_error {
        return Ok(None);
    }
    let syntax_errors = snapshot.analysis.syntax_errors(path)?;
    let report = ahead_of_check(snapshot, path, [&syntax_errors, &errors, &retained])?;
    Ok(Some((Report { retained, ..report }, errors)))
}

/// For the document's own file. `known` starts with its syntax errors, and goes from new to old.
fn ahead_of_check(
    snapshot: &Snapshot,
    path: &Path,
    known: [&[Diagnostic]; 3],
) -> Cancellable<Report> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for diagnostics in known {
        let is_new = |it: &&Diagnostic| !seen.contains(&(it.code, &it.location));
        found.extend(
            diagnostics.iter().filter(|it| it.location.path == path).filter(is_new).cloned(),
        );
        seen.extend(keys(diagnostics));
    }
    let all = with_those_of_the_pause(&found, snapshot.documents.get(path));
    Report::new(snapshot, &all, !known[0].is_empty())
}

fn with_those_of_the_pause(own: &[Diagnostic], document: Option<&Document>) -> Vec<Diagnostic> {
    let own_keys = keys(own);
    let others = document.into_iter().flat_map(|document| &document.in_other_roots);
    own.iter()
        .chain(others.filter(|it| !own_keys.contains(&(it.code, &it.location))))
        .chain(document.into_iter().flat_map(|document| &document.dead_code))
        .cloned()
        .collect()
}

fn keys(diagnostics: &[Diagnostic]) -> HashSet<(Code, &Location)> {
    diagnostics.iter().map(|it| (it.code, &it.location)).collect()
}

fn convert(locator: &mut Locator<'_>, diagnostic: &Diagnostic) -> Answer<lsp::Diagnostic> {
    let mut related = Vec::new();
    for note in &diagnostic.related {
        related.extend(locator.locate(&note.location)?.map(|location| {
            lsp::DiagnosticRelatedInformation { location, message: note.message.clone() }
        }));
    }
    let is_unnecessary = ide::marks_unnecessary_code(diagnostic.code);
    Ok(locator.locate(&diagnostic.location)?.map(|location| lsp::Diagnostic {
        range: location.range,
        severity: Some(match diagnostic.code.severity() {
            Severity::Error => lsp::DiagnosticSeverity::ERROR,
            Severity::Warning => lsp::DiagnosticSeverity::WARNING,
            Severity::Note if is_unnecessary => lsp::DiagnosticSeverity::HINT,
            Severity::Note => lsp::DiagnosticSeverity::INFORMATION,
        }),
        code: Some(lsp::NumberOrString::String(diagnostic.code.name().to_owned())),
        source: Some(env!("CARGO_PKG_NAME").to_owned()),
        message: diagnostic.message.clone(),
        related_information: (!related.is_empty()).then_some(related),
        tags: is_unnecessary.then(|| vec![lsp::DiagnosticTag::UNNECESSARY]),
        ..lsp::Diagnostic::default()
    }))
}
