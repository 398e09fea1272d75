//! `textDocument/diagnostic`

use std::path::Path;

use analysis::Cancellable;
use tokio::sync::oneshot;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{self as lsp, Url};

use crate::lsp::backend::Backend;
use crate::lsp::document::Document;
use crate::lsp::publisher::Pull;
use crate::lsp::state::{Event, Snapshot};
use crate::lsp::{convert, diagnostics};

impl Backend {
    pub(in crate::lsp) async fn pull(&self, uri: &Url) -> Result<lsp::DocumentDiagnosticReport> {
        let path = convert::path(uri);
        let (items, pushes_are_cleared) = self.ask(move |snapshot| check(snapshot, &path)).await?;
        _ = pushes_are_cleared.await;
        Ok(lsp::DocumentDiagnosticReport::Full(lsp::RelatedFullDocumentDiagnosticReport {
            related_documents: None,
            full_document_diagnostic_report: lsp::FullDocumentDiagnosticReport {
                result_id: None,
                items,
            },
        }))
    }
}

fn check(
    snapshot: &Snapshot,
    path: &Path,
) -> Cancellable<(Vec<lsp::Diagnostic>, oneshot::Receiver<()>)> {
    let found = diagnostics::check(snapshot, path)?.in_file(path).to_vec();
    let (receipt, arrival) = oneshot::channel();
    // Told while the snapshot lives, so that it comes before the result of any later change.
    if let Some(&Document { version, .. }) = snapshot.documents.get(path) {
        let pull = Pull { path: path.to_owned(), version, found: found.clone(), receipt };
        _ = snapshot.events.send(Event::Pulled(pull));
    }
    Ok((found, arrival))
}
