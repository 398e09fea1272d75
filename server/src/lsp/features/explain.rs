//! `tablegen/expand`, `tablegen/explain`, and the code lens that shows records.

use std::path::Path;

use ide::{Cancellable, Explanation, Lens, LineIndex, LinkedText};
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Error;
use tower_lsp::lsp_types::{self as lsp, TextDocumentPositionParams};

use super::commands::SHOW_RECORDS;
use crate::current_dir;
use crate::lsp::convert::{self, Lines};
use crate::lsp::server::{Reply, Server};
use crate::lsp::snapshot::{Answer, Locator, RequestFile, Snapshot};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ExplainParams {
    text_document: lsp::TextDocumentIdentifier,
    position: Option<lsp::Position>,
    name: Option<String>,
    /// Asks for text that fits a pane, with links, and for an error if the name is unknown.
    interactive: Option<bool>,
}

impl Server {
    pub(crate) async fn expand(&self, at: TextDocumentPositionParams) -> Reply<Value> {
        let found = self.run_at(at, |file, offset| file.analysis.expand(file.path, offset));
        Ok(found.await?.map(page))
    }

    pub(crate) async fn explain(&self, params: ExplainParams) -> Reply<Value> {
        let ExplainParams { text_document, position, name, interactive } = params;
        let is_interactive = interactive == Some(true);
        let show = move |snapshot: &Snapshot, found: Explanation| match is_interactive {
            true => linked_page(snapshot, &found),
            false => Ok(page(found)),
        };
        match (name, position) {
            (Some(name), _) => {
                let path = convert::path(&text_document.uri);
                self.run(move |snapshot| match explain_name(snapshot, &path, name.trim())? {
                    Ok(found) => Ok(Ok(Some(show(snapshot, found)?))),
                    Err(reason) if is_interactive => Ok(Err(Error::invalid_params(reason))),
                    Err(_) => Ok(Ok(None)),
                })
                .await?
            }
            (None, Some(position)) => {
                let at = TextDocumentPositionParams { text_document, position };
                self.run_at(at, move |file, offset| {
                    let found = file.analysis.explain_at(file.path, offset, &current_dir())?;
                    found.map(|found| show(file.snapshot, found)).transpose()
                })
                .await
            }
            (None, None) => Err(Error::invalid_params("expected a `name` or a `position`")),
        }
    }
}

fn page(Explanation { title, text, .. }: Explanation) -> Value {
    json!({"title": title, "text": text})
}

fn linked_page(snapshot: &Snapshot, found: &Explanation) -> Cancellable<Value> {
    let LinkedText { text, links: places } = found.narrow();
    let (index, encoding) = (LineIndex::new(&text).into(), snapshot.caps.encoding);
    let lines = Lines { text: text.as_str().into(), index, encoding };
    let (mut locator, mut links) = (Locator::new(snapshot), Vec::new());
    for (range, place) in places {
        let link = |target| json!({"range": lines.range(range), "target": target});
        links.extend(locator.locate(&place)?.map(link));
    }
    Ok(json!({"title": found.title, "text": text, "links": links}))
}

/// The error says why there is nothing to explain.
fn explain_name(
    snapshot: &Snapshot,
    path: &Path,
    name: &str,
) -> Cancellable<Result<Explanation, String>> {
    let root = if snapshot.is_cpp(path) { None } else { snapshot.analysis.root_of(path)? };
    let Some(root) = root else {
        return Ok(Err("this file has no root, so its records are unknown".to_owned()));
    };
    Ok(snapshot.analysis.explain(&root, name, &current_dir())?.map_err(|it| it.to_string()))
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
