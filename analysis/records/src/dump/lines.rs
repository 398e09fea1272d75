//! Where `llvm-tblgen` says that a record is: its `!locs`.

use line_index::LineIndex;
use rustc_hash::FxHashMap;

use crate::hir::Expr;
use crate::program::LoadedProgram;
use crate::replay::{Evaluation, Sources};
use crate::store::{Derivation, RecordId, Site, Store};

pub struct RecordLines<'a> {
    store: &'a Store,
    sources: Sources<'a>,
    indices: FxHashMap<usize, LineIndex>,
}

impl<'a> RecordLines<'a> {
    pub fn new(evaluation: &'a Evaluation, loaded: &'a LoadedProgram) -> Self {
        let sources = Sources::new(evaluation, loaded);
        RecordLines { store: &evaluation.store, sources, indices: FxHashMap::default() }
    }

    /// The `def`, and then each multiclass reference that no loop stands in between.
    pub fn of_record(&mut self, record: RecordId) -> Vec<String> {
        let store = self.store;
        let Some(body) = store.body(record) else { return Vec::new() };
        let references = store.stages(body.derivation).filter_map(|stage| match stage {
            Derivation::Expanded { call, is_direct: true, .. } => {
                Some(store.history.calls[call].site)
            }
            _ => None,
        });
        let mut sites: Vec<Site> = references.collect();
        sites.push(self.keyword_unless_named(store.written_site(body.derivation)));
        sites.into_iter().rev().map(|site| self.line(site)).collect()
    }

    /// A name that does not start with an identifier counts as standing on its `def`.
    fn keyword_unless_named(&self, site: Site) -> Site {
        let item = &self.store.items[site.item].hir;
        let mut first = site.node;
        loop {
            first = match &item[first] {
                Expr::Paste { operands, .. } if !operands.is_empty() => operands[0],
                Expr::Field { base, .. } | Expr::Subscript { base, .. } => *base,
                Expr::Mark | Expr::Name(_) | Expr::Instance(_) => return site,
                _ => break,
            };
        }
        site.sibling(item.keyword_of_def(site.node).unwrap_or(site.node))
    }

    fn line(&mut self, site: Site) -> String {
        let inclusion = self.sources.inclusion(self.store, site);
        let location = self.sources.location(self.store, site);
        let text = self.sources.text(inclusion);
        let index = self.indices.entry(inclusion).or_insert_with(|| LineIndex::new(text));
        let file = location.path.file_name().unwrap_or_default().display();
        format!("{file}:{}", index.line_col(location.range.start()).line + 1)
    }
}
