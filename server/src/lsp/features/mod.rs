//! One function per request, converting between LSP's types and those of the analysis.

pub(super) mod commands;
pub(super) mod completion;
mod diff;
pub(super) mod explain;
pub(super) mod fixes;
pub(super) mod formatting;
pub(super) mod hierarchy;
pub(super) mod inlay_hints;
mod pull;
pub(super) mod references;
pub(super) mod rename;
mod roots;
pub(super) mod semantic_tokens;
pub(super) mod structure;
pub(super) mod symbols;

use std::path::Path;

use ide::TextSize;
use tower_lsp::lsp_types as lsp;

use crate::lsp::markup;
use crate::lsp::snapshot::{Answer, Locator, RequestFile};

pub(super) fn hover(file: &RequestFile, offset: TextSize) -> Answer<lsp::Hover> {
    let uris = |path: &Path| file.snapshot.uri(path).map(String::from);
    let Some(hover) = file.analysis.hover_with_links(file.path, offset, &uris)? else {
        return Ok(None);
    };
    let contents = markup::content(hover.markdown, file.snapshot.caps.markdown_in_hovers);
    let range = Some(file.lines.range(hover.range));
    Ok(Some(lsp::Hover { contents: lsp::HoverContents::Markup(contents), range }))
}

pub(super) fn definition(
    file: &RequestFile,
    offset: TextSize,
) -> Answer<lsp::GotoDefinitionResponse> {
    let (mut locator, mut locations) = (Locator::new(file.snapshot), Vec::new());
    for location in file.analysis.definition(file.path, offset)? {
        locations.extend(locator.locate(&location)?);
    }
    Ok((!locations.is_empty()).then(|| locations.into()))
}
