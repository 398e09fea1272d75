//! One function a request: from the protocol's types to the analysis, and back.

use std::path::Path;

use analysis::Cancellable;
use tower_lsp::lsp_types as lsp;

use super::diagnostics;
use super::document::Document;
use super::state::{Event, Snapshot};

pub(super) fn diagnostic(
    snapshot: &Snapshot,
    path: &Path,
) -> Cancellable<lsp::DocumentDiagnosticReportResult> {
    let items = diagnostics::check(snapshot, path)?.in_file(path).to_vec();
    if let Some(&Document { version, .. }) = snapshot.documents.get(path) {
        let (path, diagnostics) = (path.to_owned(), items.clone());
        _ = snapshot.events.send(Event::Pulled { path, version, diagnostics });
    }
    let report = lsp::RelatedFullDocumentDiagnosticReport {
        related_documents: None,
        full_document_diagnostic_report: lsp::FullDocumentDiagnosticReport {
            result_id: None,
            items,
        },
    };
    Ok(lsp::DocumentDiagnosticReport::Full(report).into())
}
