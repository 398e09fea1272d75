//! `tablegen/diff`

use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::TextDocumentIdentifier;

use crate::current_dir;
use crate::lsp::convert;
use crate::lsp::server::Server;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct DiffParams {
    text_document: TextDocumentIdentifier,
}

impl Server {
    pub(crate) async fn diff(&self, params: DiffParams) -> Result<Value> {
        let path = convert::path(&params.text_document.uri);
        let text = self.run_detached(move |it| it.changed_records(&path, &current_dir())).await?;
        Ok(json!({"title": "Changed records", "text": text}))
    }
}
