//! Document symbols and workspace symbols.

use ide::{NameKind, OutlineItem};
use tower_lsp::lsp_types as lsp;

use crate::lsp::convert::Lines;
use crate::lsp::snapshot::{Answer, Locator, RequestFile, Snapshot};

pub(crate) fn outline(file: &RequestFile) -> Answer<lsp::DocumentSymbolResponse> {
    Ok(Some(nested(file.analysis.outline(file.path)?, &file.lines).into()))
}

#[expect(deprecated, reason = "the struct literal must set its `deprecated` field")]
fn nested(items: Vec<OutlineItem>, lines: &Lines) -> Vec<lsp::DocumentSymbol> {
    let symbol = |item: OutlineItem| lsp::DocumentSymbol {
        name: item.name,
        detail: Some(item.detail).filter(|detail| !detail.is_empty()),
        kind: symbol_kind(item.kind),
        tags: None,
        deprecated: None,
        range: lines.range(item.range),
        selection_range: lines.range(item.name_range),
        children: Some(nested(item.children, lines)).filter(|children| !children.is_empty()),
    };
    items.into_iter().map(symbol).collect()
}

#[expect(deprecated, reason = "the struct literal must set its `deprecated` field")]
pub(crate) fn search(snapshot: &Snapshot, query: &str) -> Answer<Vec<lsp::SymbolInformation>> {
    let open: Vec<_> = snapshot.documents.keys().cloned().collect();
    let (mut locator, mut symbols) = (Locator::new(snapshot), Vec::new());
    for target in snapshot.analysis.search(query, &open)? {
        symbols.extend(locator.locate(&target.location)?.map(|location| lsp::SymbolInformation {
            name: target.name,
            kind: symbol_kind(target.kind),
            tags: None,
            deprecated: None,
            location,
            container_name: Some(target.detail).filter(|detail| !detail.is_empty()),
        }));
    }
    Ok(Some(symbols))
}

pub(super) fn symbol_kind(kind: NameKind) -> lsp::SymbolKind {
    match kind {
        NameKind::Class | NameKind::TypeAlias => lsp::SymbolKind::CLASS,
        NameKind::Multiclass => lsp::SymbolKind::FUNCTION,
        NameKind::Record => lsp::SymbolKind::CONSTANT,
        NameKind::Defm => lsp::SymbolKind::ENUM,
        NameKind::Defset => lsp::SymbolKind::ARRAY,
        NameKind::Field => lsp::SymbolKind::FIELD,
        _ => lsp::SymbolKind::VARIABLE,
    }
}
