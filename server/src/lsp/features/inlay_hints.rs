//! Inlay hints, of the kinds that the settings ask for.

use ide::InlayHint;
use tower_lsp::lsp_types as lsp;

use crate::lsp::snapshot::{Answer, RequestFile};

pub(crate) fn hints(file: &RequestFile, range: lsp::Range) -> Answer<Vec<lsp::InlayHint>> {
    let (range, config) = (file.lines.text_range(range), &file.snapshot.config);
    let convert = |hint: InlayHint, kind| {
        let is_name = kind == lsp::InlayHintKind::PARAMETER;
        let label = if is_name { format!("{}:", hint.text) } else { format!(": {}", hint.text) };
        lsp::InlayHint {
            position: file.lines.position(hint.offset),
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
    if config.argument_hints {
        let names = file.analysis.argument_hints(file.path, range)?.into_iter();
        hints.extend(names.map(|hint| convert(hint, lsp::InlayHintKind::PARAMETER)));
    }
    if config.type_hints {
        let types = file.analysis.type_hints(file.path, range)?.into_iter();
        hints.extend(types.map(|hint| convert(hint, lsp::InlayHintKind::TYPE)));
    }
    hints.sort_by_key(|hint| hint.position);
    Ok(Some(hints))
}
