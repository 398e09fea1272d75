//! `tablegen/expand`, `tablegen/explain`, and the code lens that shows records.

use std::path::Path;

use ide::{Explanation, Lens};
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Error;
use tower_lsp::lsp_types::{self as lsp, TextDocumentPositionParams};

use super::commands::SHOW_RECORDS;
use crate::current_dir;
use crate::lsp::convert;
use crate::lsp::server::{Reply, Server};
use crate::lsp::snapshot::{Answer, RequestFile, Snapshot};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ExplainParams {
    text_document: lsp::TextDocumentIdentifier,
    position: Option<lsp::Position>,
    name: Option<String>,
}

impl Server {
    pub(crate) async fn expand(&self, at: TextDocumentPositionParams) -> Reply<Value> {
        let found = self.run_at(at, |file, offset| file.analysis.expand(file.path, offset));
        Ok(found.await?.map(page))
    }

    pub(crate) async fn explain(&self, params: ExplainParams) -> Reply<Value> {
        let ExplainParams { text_document, position, name } = params;
        let found = match (name, position) {
            (Some(name), _) => {
                let path = convert::path(&text_document.uri);
                self.run(move |snapshot| explain_name(snapshot, &path, name.trim())).await?
            }
            (None, Some(position)) => {
                let at = TextDocumentPositionParams { text_document, position };
                self.run_at(at, |it, at| it.analysis.explain_at(it.path, at, &current_dir()))
                    .await?
            }
            (None, None) => return Err(Error::invalid_params("expected a `name` or a `position`")),
        };
        Ok(found.map(page))
    }
}

fn page(Explanation { title, text, .. }: Explanation) -> Value {
    json!({"title": title, "text": text})
}

fn explain_name(snapshot: &Snapshot, path: &Path, name: &str) -> Answer<Explanation> {
    if snapshot.is_cpp(path) {
        return Ok(None);
    }
    let Some(root) = snapshot.analysis.root_of(path)? else { return Ok(None) };
    Ok(snapshot.analysis.explain(&root, name, &current_dir())?.ok())
}

pub(crate) fn lenses(file: &RequestFile, uri: &lsp::Url) -> Answer<Vec<lsp::CodeLens>> {
    let convert = |Lens { range, records, .. }| {
        let range = file.lines.range(range);
        let command = lsp::Command {
            title: format!("{records} {}", if records == 1 { "record" } else { "records" }),
            command: SHOW_RECORDS.to_owned(),
            arguments: Some(vec![json!(uri), json!(range.start)]),
        };
        lsp::CodeLens { range, command: Some(command), data: None }
    };
    Ok(Some(file.analysis.lenses(file.path)?.into_iter().map(convert).collect()))
}
