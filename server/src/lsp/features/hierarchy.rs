//! The type hierarchy.

use std::path::Path;

use ide::{NameKind, NavigationTarget, Relation, TextSize};
use tower_lsp::lsp_types as lsp;

use super::symbols::symbol_kind;
use crate::lsp::snapshot::{Answer, Locator, RequestFile, Snapshot};

type Items = Answer<Vec<lsp::TypeHierarchyItem>>;

pub(crate) fn prepare(file: &RequestFile, offset: TextSize) -> Items {
    let items = items(file.snapshot, file.path, file.analysis.hierarchy_at(file.path, offset)?)?;
    Ok(items.filter(|items| !items.is_empty()))
}

pub(crate) fn relatives(
    snapshot: &Snapshot,
    item: &lsp::TypeHierarchyItem,
    relation: Relation,
) -> Items {
    let Some(path) = item.data.as_ref().and_then(|data| data.as_str()).map(Path::new) else {
        return Ok(None);
    };
    let mut kinds = [NameKind::Class, NameKind::Multiclass].into_iter();
    let kind = kinds.find(|&kind| symbol_kind(kind) == item.kind).unwrap_or(NameKind::Record);
    items(snapshot, path, snapshot.analysis.relatives(path, kind, &item.name, relation)?)
}

/// Each item records the original document, since a header alone does not identify a root.
fn items(snapshot: &Snapshot, document: &Path, targets: Vec<NavigationTarget>) -> Items {
    let (mut locator, mut items) = (Locator::new(snapshot), Vec::new());
    for target in targets {
        items.extend(locator.locate(&target.location)?.map(|at| lsp::TypeHierarchyItem {
            name: target.name,
            kind: symbol_kind(target.kind),
            tags: None,
            detail: Some(target.detail).filter(|detail| !detail.is_empty()),
            uri: at.uri,
            range: at.range,
            selection_range: at.range,
            data: Some(document.to_string_lossy().into()),
        }));
    }
    Ok(Some(items))
}
