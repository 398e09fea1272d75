//! Rename. A refusal is an error, whose message editors show.

use ide::{RenameError, TextSize};
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types as lsp;

use crate::lsp::snapshot::{Answer, Locator, RequestFile};

const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

pub(crate) fn capability() -> lsp::OneOf<bool, lsp::RenameOptions> {
    lsp::OneOf::Right(lsp::RenameOptions {
        prepare_provider: Some(true),
        work_done_progress_options: Default::default(),
    })
}

pub(crate) fn prepare(
    file: &RequestFile,
    offset: TextSize,
) -> Answer<Result<lsp::PrepareRenameResponse>> {
    let range = file.analysis.prepare_rename(file.path, offset)?.map_err(refused);
    Ok(Some(range.map(|range| lsp::PrepareRenameResponse::Range(file.lines.range(range)))))
}

pub(crate) fn rename(
    file: &RequestFile,
    offset: TextSize,
    new_name: &str,
) -> Answer<Result<lsp::WorkspaceEdit>> {
    Ok(Some(match file.analysis.rename(file.path, offset, new_name)? {
        Ok(replacements) => Ok(Locator::new(file.snapshot).edit(&replacements)?),
        Err(refusal) => Err(refused(refusal)),
    }))
}

fn refused(refusal: RenameError) -> Error {
    Error { code: REQUEST_FAILED, message: refusal.to_string().into(), data: None }
}
