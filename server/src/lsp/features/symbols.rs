//! Document symbols and workspace symbols.

use ide::{NameKind, OutlineItem};
use tokio::sync::oneshot;
use tokio::time::timeout;
use tower_lsp::lsp_types::{self as lsp, Url};

use crate::lsp::convert::Lines;
use crate::lsp::indexer::INDEX_WAIT;
use crate::lsp::outgoing::Work;
use crate::lsp::server::{Reply, Server};
use crate::lsp::snapshot::{Answer, Locator, RequestFile, Snapshot};
use crate::lsp::state::Event;

fn outline(file: &RequestFile, uri: &Url) -> Answer<lsp::DocumentSymbolResponse> {
    let symbols = nested(file.analysis.outline(file.path)?, &file.lines);
    Ok(Some(match file.snapshot.caps.supports_nested_symbols {
        true => symbols.into(),
        false => flat(symbols, uri, None).into(),
    }))
}

#[expect(deprecated, reason = "the struct literal must set its `deprecated` field")]
fn flat(
    symbols: Vec<lsp::DocumentSymbol>,
    uri: &Url,
    parent: Option<&str>,
) -> Vec<lsp::SymbolInformation> {
    let mut all = Vec::new();
    for lsp::DocumentSymbol { name, kind, range, children, .. } in symbols {
        let children = flat(children.unwrap_or_default(), uri, Some(&name));
        let (location, container_name) =
            (lsp::Location::new(uri.clone(), range), parent.map(String::from));
        all.push(lsp::SymbolInformation {
            name,
            kind,
            tags: None,
            deprecated: None,
            location,
            container_name,
        });
        all.extend(children);
    }
    all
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

impl Server {
    pub(crate) async fn outline(
        &self,
        params: lsp::DocumentSymbolParams,
    ) -> Reply<lsp::DocumentSymbolResponse> {
        let uri = params.text_document.uri;
        self.prompt().run_in(uri.clone(), move |file| outline(file, &uri)).await
    }

    pub(crate) async fn search(&self, query: String) -> Reply<Vec<lsp::SymbolInformation>> {
        let (waiter, updated) = oneshot::channel();
        self.send(Event::UpdateIndex(waiter));
        _ = timeout(INDEX_WAIT, updated).await;
        self.run(move |snapshot| search(snapshot, &query)).await
    }

    pub(crate) async fn cancel_progress(&self, params: lsp::WorkDoneProgressCancelParams) {
        if Work::Indexing.has_token(&params.token) {
            self.send(Event::CancelIndex);
        }
    }
}

#[expect(deprecated, reason = "the struct literal must set its `deprecated` field")]
fn search(snapshot: &Snapshot, query: &str) -> Answer<Vec<lsp::SymbolInformation>> {
    let open: Vec<_> = snapshot.documents.keys().cloned().collect();
    let (mut locator, mut symbols) = (Locator::new(snapshot), Vec::new());
    for target in snapshot.analysis.search(query, &open, &snapshot.index)? {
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
