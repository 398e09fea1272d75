//! Inlay hints, of the kinds that the settings ask for.

use ide::{Cancellable, InlayHint, TextRange};
use tower_lsp::lsp_types as lsp;

use crate::lsp::convert;
use crate::lsp::state::Snapshot;

pub(in crate::lsp) fn inlay_hints(
    snapshot: &Snapshot,
    params: &lsp::InlayHintParams,
) -> Cancellable<Option<Vec<lsp::InlayHint>>> {
    let path = convert::path(&params.text_document.uri);
    let Some(lines) = snapshot.lines(&path)? else { return Ok(None) };
    let [start, end] = [params.range.start, params.range.end].map(|at| lines.offset(at));
    let range = TextRange::new(start, end.max(start));
    let convert = |hint: InlayHint, kind| {
        let is_name = kind == lsp::InlayHintKind::PARAMETER;
        let label = if is_name { format!("{}:", hint.text) } else { format!(": {}", hint.text) };
        lsp::InlayHint {
            position: lines.range(TextRange::empty(hint.offset)).start,
            label: label.into(),
            kind: Some(kind),
            text_edits: None,
            tooltip: None,
            padding_left: None,
            padding_right: Some(is_name),
            data: None,
        }
    };
    let mut hints = Vec::new();
    if snapshot.config.inlay_hints.argument_names {
        let names = snapshot.analysis.argument_hints(&path, range)?.into_iter();
        hints.extend(names.map(|hint| convert(hint, lsp::InlayHintKind::PARAMETER)));
    }
    if snapshot.config.inlay_hints.types {
        let types = snapshot.analysis.type_hints(&path, range)?.into_iter();
        hints.extend(types.map(|hint| convert(hint, lsp::InlayHintKind::TYPE)));
    }
    hints.sort_by_key(|hint| hint.position);
    Ok(Some(hints))
}
