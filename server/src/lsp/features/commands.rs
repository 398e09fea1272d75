//! `workspace/executeCommand`, for a client that cannot do these things itself.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types as lsp;

use crate::lsp::config::ClientCaps;
use crate::lsp::server::Server;

/// The command of a code lens. Our own clients implement it with `tablegen/expand`.
pub(super) const SHOW_RECORDS: &str = "tablegen-analyzer.showRecords";
const APPLY_EDIT: &str = "tablegen-analyzer.applyEdit";
/// More would not fit in a message.
const MAX_NAMES: usize = 50;

pub(crate) fn capability(caps: ClientCaps) -> lsp::ExecuteCommandOptions {
    let all = [(SHOW_RECORDS, caps.shows_records), (APPLY_EDIT, caps.supports_action_literals)];
    let needed = all.into_iter().filter(|&(_, client_does_it)| !client_does_it);
    let commands = needed.map(|(name, _)| name.to_owned()).collect();
    lsp::ExecuteCommandOptions { commands, ..lsp::ExecuteCommandOptions::default() }
}

pub(super) fn apply_edit(title: String, edit: &lsp::WorkspaceEdit) -> lsp::Command {
    lsp::Command::new(title, APPLY_EDIT.to_owned(), Some(vec![json!(edit)]))
}

impl Server {
    pub(crate) async fn execute(&self, command: &str, arguments: Vec<Value>) -> Result<()> {
        let client = self.client.clone();
        match command {
            APPLY_EDIT => {
                let (edit,) = parse(arguments)?;
                tokio::spawn(async move { client.apply_edit(edit).await });
            }
            SHOW_RECORDS => {
                let (uri, position) = parse(arguments)?;
                let at = lsp::TextDocumentPositionParams::new(
                    lsp::TextDocumentIdentifier { uri },
                    position,
                );
                let page = self.run_at(at, |file, at| file.analysis.expand(file.path, at)).await?;
                let text = page.map_or("No records are made here.".into(), |it| names(&it.text));
                tokio::spawn(
                    async move { client.show_message(lsp::MessageType::INFO, text).await },
                );
            }
            _ => return Err(Error::invalid_params(format!("there is no command `{command}`"))),
        }
        Ok(())
    }
}

fn parse<T: DeserializeOwned>(arguments: Vec<Value>) -> Result<T> {
    serde_json::from_value(arguments.into())
        .map_err(|cause| Error::invalid_params(cause.to_string()))
}

/// The names in a listing of records.
fn names(listing: &str) -> String {
    let mut all = listing.lines().filter_map(|line| line.strip_prefix("def ")?.split(' ').next());
    let shown = Vec::from_iter(all.by_ref().take(MAX_NAMES)).join(", ");
    if all.next().is_some() {
        format!("Records: {shown}, …")
    } else {
        format!("Records: {shown}")
    }
}
