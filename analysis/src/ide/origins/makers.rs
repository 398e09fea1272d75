//! From the `def`s and `defm`s of a file to the records that they make, for many at once.

use rustc_hash::FxHashSet;

use crate::hir::{Item, StatementKind};
use crate::ide::View;
use crate::ide::declarations::{Declaration, declarations};
use crate::records::Record;
use crate::store::{Site, UnitKey};

#[derive(Clone, Copy)]
pub(in crate::ide) struct Maker {
    pub(in crate::ide) keyword: Site,
    /// The keyword again, if it has none.
    pub(in crate::ide) name: Site,
}

/// At any depth, in the order of the text.
pub(in crate::ide) fn makers(view: &View<'_>, inclusion: usize) -> Vec<Maker> {
    let mut makers = Vec::new();
    let mut pending: Vec<&Item> = view.loaded.readings[inclusion].hir.items.iter().collect();
    while let Some(item) = pending.pop() {
        pending.extend(&item.children);
        let Some(unit) = view.world.unit(inclusion, item.unit.id) else { continue };
        for declaration in declarations(&view.store.units[unit].hir.statement) {
            if let Declaration::Records { keyword, name } = declaration {
                let [keyword, name] = [keyword, name].map(|node| Site { unit, node });
                makers.push(Maker { keyword, name });
            }
        }
    }
    makers.sort_by_cached_key(|maker| view.range(maker.keyword).start());
    makers
}

/// Each record with each of the makers' names that it came through, in the order of definition.
pub(in crate::ide) fn made_by<'a>(view: &View<'a>, makers: &[Maker]) -> Vec<(Site, Record<'a>)> {
    made_at(view, &makers.iter().map(|maker| maker.name).collect::<Vec<_>>())
}

/// As [`made_by`], given the makers' names.
pub(in crate::ide) fn made_at<'a>(view: &View<'a>, names: &[Site]) -> Vec<(Site, Record<'a>)> {
    let (store, records) = (view.store, view.world.records());
    let mut units: Vec<UnitKey> = names.iter().map(|name| name.unit).collect();
    units.dedup();
    let names: FxHashSet<&Site> = names.iter().collect();
    let is_template = |&unit: &UnitKey| {
        matches!(store.units[unit].hir.statement.kind, StatementKind::Multiclass { .. })
    };
    let candidates: Vec<_> = match units.iter().any(is_template) {
        true => records.all().map(Record::id).collect(),
        false => units.iter().flat_map(|&unit| view.world.records_of(unit)).copied().collect(),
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
