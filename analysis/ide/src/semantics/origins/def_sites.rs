//! Definition sites, which are the `def`s and `defm`s, and the records that they define.

use records::Record;
use records::store::{ItemKey, Site};
use rustc_hash::FxHashSet;

use crate::semantics::{Declaration, RootView, declarations};

#[derive(Clone, Copy)]
pub(crate) struct DefSite {
    pub(crate) keyword: Site,
    /// The keyword again, if the statement has no name.
    pub(crate) name: Site,
}

/// At any depth, in the order of the text.
pub(crate) fn def_sites(view: &RootView<'_>, inclusion: usize) -> Vec<DefSite> {
    let mut def_sites = Vec::new();
    for item in view.items(Some(inclusion)) {
        for declaration in declarations(&view.store.items[item].hir) {
            if let Declaration::Records { keyword, name } = declaration {
                let [keyword, name] = [keyword, name].map(|node| Site { item, node });
                def_sites.push(DefSite { keyword, name });
            }
        }
    }
    def_sites.sort_by_cached_key(|def_site| view.range(def_site.keyword).start());
    def_sites
}

/// The records of the `def` or `defm` with this name, in the order of definition.
pub(crate) fn records_defined_at<'a>(view: &RootView<'a>, name: Site) -> Vec<Record<'a>> {
    let mut records: Vec<_> = records_by_site(view, &[name]).into_iter().map(|it| it.1).collect();
    records.dedup();
    records
}

/// As [`records_defined_at`] for many sites at once. A record comes once for each of its sites.
pub(crate) fn records_by_site<'a>(view: &RootView<'a>, names: &[Site]) -> Vec<(Site, Record<'a>)> {
    let mut items: Vec<ItemKey> = names.iter().map(|name| name.item).collect();
    items.dedup();
    let names: FxHashSet<&Site> = names.iter().collect();
    let mut defined = Vec::new();
    for id in view.candidate_records(&items) {
        let sites = view.derivation(id).into_iter().flat_map(|it| super::sites(view.store, it));
        let sites = sites.filter(|site| names.contains(site));
        defined.extend(sites.map(|site| (site, view.records().record(id))));
    }
    defined
}
