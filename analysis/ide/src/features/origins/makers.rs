//! From the `def`s and `defm`s of a file to the records that they make, for many at once.

use records::Record;
use records::hir::{ItemTree, StatementKind};
use records::store::{ItemKey, Site};
use rustc_hash::FxHashSet;

use crate::features::View;
use crate::features::declarations::{Declaration, declarations};

#[derive(Clone, Copy)]
pub(crate) struct Maker {
    pub(crate) keyword: Site,
    /// The keyword again, if it has none.
    pub(crate) name: Site,
}

/// At any depth, in the order of the text.
pub(crate) fn makers(view: &View<'_>, inclusion: usize) -> Vec<Maker> {
    let mut makers = Vec::new();
    let mut pending: Vec<&ItemTree> =
        view.loaded.parsed_files[inclusion].hir.items.iter().collect();
    while let Some(tree) = pending.pop() {
        pending.extend(&tree.children);
        let Some(item) = view.evaluation.item(inclusion, tree.item.id) else { continue };
        for declaration in declarations(&view.store.items[item].hir.statement) {
            if let Declaration::Records { keyword, name } = declaration {
                let [keyword, name] = [keyword, name].map(|node| Site { item, node });
                makers.push(Maker { keyword, name });
            }
        }
    }
    makers.sort_by_cached_key(|maker| view.range(maker.keyword).start());
    makers
}

/// Each record with each of the makers' names that it came through, in the order of definition.
pub(crate) fn made_by<'a>(view: &View<'a>, makers: &[Maker]) -> Vec<(Site, Record<'a>)> {
    made_at(view, &makers.iter().map(|maker| maker.name).collect::<Vec<_>>())
}

/// As [`made_by`], given the makers' names.
pub(crate) fn made_at<'a>(view: &View<'a>, names: &[Site]) -> Vec<(Site, Record<'a>)> {
    let (store, records) = (view.store, view.evaluation.records());
    let mut items: Vec<ItemKey> = names.iter().map(|name| name.item).collect();
    items.dedup();
    let names: FxHashSet<&Site> = names.iter().collect();
    let is_template = |&item: &ItemKey| {
        matches!(store.items[item].hir.statement.kind, StatementKind::Multiclass { .. })
    };
    let candidates: Vec<_> = match items.iter().any(is_template) {
        true => view.evaluation.all_records().map(Record::id).collect(),
        false => items.iter().flat_map(|&item| view.evaluation.records_of(item)).copied().collect(),
    };
    let mut made = Vec::new();
    for id in candidates {
        let sites = store.body(id).into_iter().flat_map(|body| super::sites(store, body.lineage));
        made.extend(
            sites.filter(|site| names.contains(site)).map(|site| (site, records.record(id))),
        );
    }
    made
}
