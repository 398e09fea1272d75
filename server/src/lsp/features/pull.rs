//! `textDocument/diagnostic`

use std::path::Path;

use ide::Cancellable;
use tokio::sync::oneshot;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{self as lsp, Url};

use crate::lsp::document::Document;
use crate::lsp::handlers::Server;
use crate::lsp::publisher::Pull;
use crate::lsp::state::{Event, Snapshot};
use crate::lsp::{convert, diagnostics};

impl Server {
    pub(in crate::lsp) async fn pull(&self, uri: &Url) -> Result<lsp::DocumentDiagnosticReport> {
        let path = convert::path(uri);
        let (items, cleared) = self.run(move |snapshot| check(snapshot, &path)).await?;
        _ = cleared.await;
        let mut report = lsp::RelatedFullDocumentDiagnosticReport::default();
        report.full_document_diagnostic_report.items = items;
        Ok(lsp::DocumentDiagnosticReport::Full(report))
    }
}

fn check(
    snapshot: &Snapshot,
    path: &Path,
) -> Cancellable<(Vec<lsp::Diagnostic>, oneshot::Receiver<()>)> {
    let found = diagnostics::check(snapshot, path)?.in_file(path).to_vec();
    let (ack, acked) = oneshot::channel();
    // Sent while the snapshot is alive, so that it precedes the results of any later change.
    if let Some(&Document { version, .. }) = snapshot.documents.get(path) {
        let pull = Pull { path: path.to_owned(), version, found: found.clone(), ack };
        _ = snapshot.events.send(Event::Pulled(pull));
    }
    Ok((found, acked))
}
