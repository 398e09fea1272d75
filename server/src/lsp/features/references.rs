//! References and highlights.

use std::path::Path;

use ide::{Cancellable, Role, TextSize};
use tower_lsp::lsp_types as lsp;

use super::locator::Locator;
use crate::lsp::state::Snapshot;

pub(in crate::lsp) fn references(
    snapshot: &Snapshot,
    path: &Path,
    offset: TextSize,
    context: lsp::ReferenceContext,
) -> Cancellable<Option<Vec<lsp::Location>>> {
    let open: Vec<_> = snapshot.documents.keys().cloned().collect();
    let (mut locator, mut locations) = (Locator::new(snapshot), Vec::new());
    for reference in snapshot.analysis.references(path, offset, &open)? {
        if context.include_declaration || reference.role != Role::Declaration {
            locations.extend(locator.locate(&reference.location)?);
        }
    }
    Ok(Some(locations))
}

pub(in crate::lsp) fn highlights(
    snapshot: &Snapshot,
    path: &Path,
    offset: TextSize,
) -> Cancellable<Option<Vec<lsp::DocumentHighlight>>> {
    let Some(lines) = snapshot.lines(path)? else { return Ok(None) };
    let highlights = snapshot.analysis.highlights(path, offset)?.into_iter().map(|reference| {
        let kind = match reference.role {
            Role::Declaration | Role::Setting => lsp::DocumentHighlightKind::WRITE,
            _ => lsp::DocumentHighlightKind::READ,
        };
        lsp::DocumentHighlight { range: lines.range(reference.location.range), kind: Some(kind) }
    });
    Ok(Some(highlights.collect()))
}
