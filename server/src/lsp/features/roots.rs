//! `tablegen/root` and `tablegen/selectRoot`

use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{TextDocumentIdentifier, Url};

use crate::lsp::convert;
use crate::lsp::server::Server;
use crate::lsp::state::Event;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RootParams {
    text_document: TextDocumentIdentifier,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SelectRootParams {
    text_document: TextDocumentIdentifier,
    root: Option<Url>,
}

impl Server {
    pub(crate) async fn root(&self, params: RootParams) -> Result<Value> {
        let path = convert::path(&params.text_document.uri);
        self.run(move |snapshot| {
            if snapshot.is_cpp(&path) {
                return Ok(json!({"root": null, "candidates": []}));
            }
            let root = snapshot.analysis.root_of(&path)?.and_then(|it| snapshot.uri(it.path()));
            let candidates = snapshot.analysis.root_candidates(&path)?;
            let candidates: Vec<_> =
                candidates.iter().filter_map(|path| snapshot.uri(path)).collect();
            Ok(json!({"root": root, "candidates": candidates}))
        })
        .await
    }

    pub(crate) async fn select_root(&self, params: SelectRootParams) -> Result<()> {
        let path = convert::path(&params.text_document.uri);
        let root = params.root.as_ref().map(convert::path);
        if let Some(root) = root.clone() {
            let refusal = format!("`{}` does not include `{}`", root.display(), path.display());
            let path = path.clone();
            if !self.run(move |it| it.analysis.can_check_through(&path, &root)).await? {
                return Err(Error::invalid_params(refusal));
            }
        }
        self.send(Event::SelectRoot { path, root });
        Ok(())
    }
}
