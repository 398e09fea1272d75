//! `textDocument/diagnostic`

use tokio::sync::oneshot;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{self as lsp, Url};

use crate::lsp::document::Document;
use crate::lsp::publisher::Pull;
use crate::lsp::server::Server;
use crate::lsp::state::Event;
use crate::lsp::{convert, diagnostics, pacing};

impl Server {
    pub(crate) async fn pull(&self, uri: &Url) -> Result<lsp::DocumentDiagnosticReport> {
        let (path, events) = (convert::path(uri), self.events.clone());
        let check = self.run(move |snapshot| {
            let found = match snapshot.is_cpp(&path) {
                true => Vec::new(),
                false => {
                    pacing::await_end_of_typing(snapshot, &path)?;
                    diagnostics::check(snapshot, &path)?.in_file(&path).to_vec()
                }
            };
            let (ack, cleared) = oneshot::channel();
            // Sent while the snapshot is alive, so that it precedes the results of any later change.
            if let Some(&Document { version, .. }) = snapshot.documents.get(&path) {
                let pull = Pull { path: path.clone(), version, found: found.clone(), ack };
                _ = events.send(Event::Pulled(pull));
            }
            Ok((found, cleared))
        });
        let (items, cleared) = check.await?;
        _ = cleared.await;
        let mut report = lsp::RelatedFullDocumentDiagnosticReport::default();
        report.full_document_diagnostic_report.items = items;
        Ok(lsp::DocumentDiagnosticReport::Full(report))
    }
}
