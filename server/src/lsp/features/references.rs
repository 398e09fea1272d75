//! References and highlights.

use ide::{ReferenceKind, TextSize};
use tower_lsp::lsp_types as lsp;

use crate::lsp::snapshot::{Answer, Locator, RequestFile};

pub(crate) fn references(
    file: &RequestFile,
    offset: TextSize,
    context: lsp::ReferenceContext,
) -> Answer<Vec<lsp::Location>> {
    let open: Vec<_> = file.snapshot.documents.keys().cloned().collect();
    let (mut locator, mut locations) = (Locator::new(file.snapshot), Vec::new());
    for reference in file.analysis.references(file.path, offset, &open)? {
        if context.include_declaration || reference.kind != ReferenceKind::Declaration {
            locations.extend(locator.locate(&reference.location)?);
        }
    }
    Ok(Some(locations))
}

pub(crate) fn highlights(
    file: &RequestFile,
    offset: TextSize,
) -> Answer<Vec<lsp::DocumentHighlight>> {
    let highlights = file.analysis.highlights(file.path, offset)?.into_iter().map(|reference| {
        let kind = match reference.kind {
            ReferenceKind::Declaration | ReferenceKind::Assignment => {
                lsp::DocumentHighlightKind::WRITE
            }
            _ => lsp::DocumentHighlightKind::READ,
        };
        let range = file.lines.range(reference.location.range);
        lsp::DocumentHighlight { range, kind: Some(kind) }
    });
    Ok(Some(highlights.collect()))
}
