//! Rename. A refusal is an error, whose message editors show.

use std::collections::BTreeMap;

use ide::{Cancellable, Doubt, RenameError, Renaming, TextSize};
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
    let (analysis, mut locator) = (file.analysis, Locator::new(file.snapshot));
    let edit = match file.snapshot.caps.confirms_edits {
        true => (analysis.rename_with_doubts(file.path, offset, new_name)?)
            .map(|renaming| annotated(&mut locator, &renaming)),
        false => analysis.rename(file.path, offset, new_name)?.map(|all| locator.edit(&all)),
    };
    edit.map_or_else(|refusal| Ok(Err(refused(refusal))), |edit| edit.map(Ok)).map(Some)
}

/// Each reason for doubt is an annotation, which the user must confirm.
fn annotated(locator: &mut Locator<'_>, renaming: &Renaming) -> Cancellable<lsp::WorkspaceEdit> {
    if renaming.doubts.is_empty() {
        return locator.edit(&renaming.certain);
    }
    let certain = renaming.certain.iter().map(|it| (it, None));
    let doubts = renaming.doubts.iter().map(|it| (&it.replacement, Some(it.reason.clone())));
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for (replacement, reason) in certain.chain(doubts) {
        let Some(lsp::Location { uri, range }) = locator.locate(&replacement.location)? else {
            continue;
        };
        let text_edit = lsp::TextEdit::new(range, replacement.text.clone());
        by_file.entry(uri).or_default().push(match reason {
            Some(annotation_id) => {
                lsp::OneOf::Right(lsp::AnnotatedTextEdit { text_edit, annotation_id })
            }
            None => lsp::OneOf::Left(text_edit),
        });
    }
    let edits = by_file.into_iter().map(|(uri, edits)| lsp::TextDocumentEdit {
        text_document: lsp::OptionalVersionedTextDocumentIdentifier { uri, version: None },
        edits,
    });
    let annotations = renaming.doubts.iter().map(|Doubt { reason, .. }| {
        let (label, needs_confirmation) = (reason.clone(), Some(true));
        (reason.clone(), lsp::ChangeAnnotation { label, needs_confirmation, description: None })
    });
    Ok(lsp::WorkspaceEdit {
        changes: None,
        document_changes: Some(lsp::DocumentChanges::Edits(edits.collect())),
        change_annotations: Some(annotations.collect()),
    })
}

fn refused(refusal: RenameError) -> Error {
    Error { code: REQUEST_FAILED, message: refusal.to_string().into(), data: None }
}
