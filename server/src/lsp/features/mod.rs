//! One function per request, converting between LSP's types and those of the analysis.

pub(super) mod completion;
pub(super) mod explain;
pub(super) mod fixes;
pub(super) mod hierarchy;
pub(super) mod inlay_hints;
mod locator;
mod pull;
pub(super) mod references;
pub(super) mod rename;
mod roots;
pub(super) mod semantic_tokens;
pub(super) mod structure;
pub(super) mod symbols;

use std::path::Path;

use ide::{Cancellable, TextSize};
use tower_lsp::lsp_types as lsp;

use self::locator::Locator;
use super::state::Snapshot;

pub(super) fn hover(
    snapshot: &Snapshot,
    path: &Path,
    offset: TextSize,
) -> Cancellable<Option<lsp::Hover>> {
    let uris = |path: &Path| snapshot.uri(path).map(String::from);
    let Some(hover) = snapshot.analysis.hover_with_links(path, offset, &uris)? else {
        return Ok(None);
    };
    let contents = lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value: hover.markdown };
    let range = snapshot.lines(path)?.map(|lines| lines.range(hover.range));
    Ok(Some(lsp::Hover { contents: lsp::HoverContents::Markup(contents), range }))
}

pub(super) fn definition(
    snapshot: &Snapshot,
    path: &Path,
    offset: TextSize,
) -> Cancellable<Option<lsp::GotoDefinitionResponse>> {
    let (mut locator, mut locations) = (Locator::new(snapshot), Vec::new());
    for location in snapshot.analysis.definition(path, offset)? {
        locations.extend(locator.locate(&location)?);
    }
    Ok((!locations.is_empty()).then(|| locations.into()))
}
