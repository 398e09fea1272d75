//! Formatting. It needs only the document's text, so it takes no snapshot and waits for no analysis.

use std::ops::Range;
use std::slice;
use std::sync::Arc;

use format::{DEFAULT_WIDTH, Edit, Refusal};
use tokio::sync::oneshot;
use tower_lsp::jsonrpc::Error;
use tower_lsp::lsp_types as lsp;

use crate::lsp::convert::{self, Lines};
use crate::lsp::server::{Reply, Server};
use crate::lsp::state::Event;

/// Each indents its line if it is the first character there.
const CLOSERS: [&str; 4] = ["}", "]", ")", ">"];

pub(crate) enum Scope {
    Document,
    Range(lsp::Range),
    /// A character, and the cursor after it.
    Typed(String, lsp::Position),
}

pub(crate) fn on_type_capability() -> lsp::DocumentOnTypeFormattingOptions {
    lsp::DocumentOnTypeFormattingOptions {
        first_trigger_character: "\n".to_owned(),
        more_trigger_character: Some(CLOSERS.map(str::to_owned).into()),
    }
}

impl Server {
    /// Answers `None` for C++, and for a document that is not open.
    pub(crate) async fn format(&self, uri: lsp::Url, scope: Scope) -> Reply<Vec<lsp::TextEdit>> {
        let (reply, text) = oneshot::channel();
        self.send(Event::Text(uri.clone(), reply));
        let Ok((text, config)) = text.await else { return Ok(None) };
        let (encoding, (reply, answer)) = (self.caps().encoding, oneshot::channel());
        ide::spawn_worker(move || {
            let in_project = || ide::format_width(convert::path(&uri).parent()?).0;
            let width = config.project.format_width.or_else(in_project).unwrap_or(DEFAULT_WIDTH);
            let lines =
                Lines { index: Arc::new(ide::index_lines(&text)), text: text.into(), encoding };
            let convert = |edit: Edit| lsp::TextEdit::new(lines.range(edit.range), edit.text);
            _ = reply
                .send(edits(&lines, &scope, width).map(|it| it.into_iter().map(convert).collect()));
        });
        let edits = answer.await.map_err(|_| Error::internal_error())?;
        edits.map(Some).map_err(|refusal| Error {
            message: format!("cannot format this file: {refusal}").into(),
            ..Error::internal_error()
        })
    }
}

fn edits(lines: &Lines, scope: &Scope, width: u32) -> Result<Vec<Edit>, Refusal> {
    let rows = match scope {
        Scope::Document => None,
        Scope::Range(range) => Some(rows(*range)),
        Scope::Typed(character, at) => {
            return Ok(Vec::from_iter(indent(lines, character, *at, width)));
        }
    };
    Ok(format::format(&lines.text, width, rows.as_ref().map(slice::from_ref))?.edits)
}

/// A selection of whole lines ends at the start of the next.
fn rows(lsp::Range { start, end }: lsp::Range) -> Range<u32> {
    let takes_last = end.character > 0 || end.line == start.line;
    start.line..end.line.saturating_add(takes_last.into())
}

fn indent(lines: &Lines, character: &str, at: lsp::Position, width: u32) -> Option<Edit> {
    let [start, cursor] = [lsp::Position { character: 0, ..at }, at].map(|it| lines.offset(it));
    let typed = lines.text[start.into()..cursor.into()].trim();
    (character == "\n" || typed == character)
        .then(|| format::indent_line(&lines.text, cursor, width))?
}
