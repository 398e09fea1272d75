//! Rename. A refusal is an error, whose message editors show.

use std::path::Path;

use ide::{Cancellable, Refusal, TextSize};
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types as lsp;

use super::locator::Locator;
use crate::lsp::state::Snapshot;

const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

pub(in crate::lsp) fn capability() -> lsp::OneOf<bool, lsp::RenameOptions> {
    lsp::OneOf::Right(lsp::RenameOptions {
        prepare_provider: Some(true),
        work_done_progress_options: Default::default(),
    })
}

pub(in crate::lsp) fn prepare(
    snapshot: &Snapshot,
    path: &Path,
    offset: TextSize,
) -> Cancellable<Option<Result<lsp::PrepareRenameResponse>>> {
    let Some(lines) = snapshot.lines(path)? else { return Ok(None) };
    let range = snapshot.analysis.prepare_rename(path, offset)?.map_err(refused);
    Ok(Some(range.map(|range| lsp::PrepareRenameResponse::Range(lines.range(range)))))
}

pub(in crate::lsp) fn rename(
    snapshot: &Snapshot,
    path: &Path,
    offset: TextSize,
    new_name: &str,
) -> Cancellable<Option<Result<lsp::WorkspaceEdit>>> {
    Ok(Some(match snapshot.analysis.rename(path, offset, new_name)? {
        Ok(replacements) => Ok(Locator::new(snapshot).edit(&replacements)?),
        Err(refusal) => Err(refused(refusal)),
    }))
}

fn refused(refusal: Refusal) -> Error {
    Error { code: REQUEST_FAILED, message: refusal.to_string().into(), data: None }
}
