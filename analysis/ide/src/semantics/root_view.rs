//! The records of a root, together with their text.

use std::path::Path;

use backends::{Config, OwnedContext};
use project::{Db, RootId};
use records::hir::{ItemTree, StatementKind};
use records::program::{LoadedProgram, ParsedFile};
use records::replay::{Evaluation, Sources};
use records::store::{DerivationId, ItemKey, RecordId, Referent, Site, Store, Symbol};
use records::{Location, Records};
use rustc_hash::FxHashSet;
use syntax::{TextRange, TextSize};

use super::{is_word, statements};
use crate::latest::Latest;

pub(crate) struct RootView<'a> {
    pub(crate) evaluation: &'a Evaluation,
    pub(crate) store: &'a Store,
    pub(crate) loaded: &'a LoadedProgram,
    pub(crate) sources: Sources<'a>,
}

impl<'a> RootView<'a> {
    pub(crate) fn new(evaluation: &'a Evaluation, loaded: &'a LoadedProgram) -> Self {
        let sources = Sources::new(evaluation, loaded);
        RootView { evaluation, store: &evaluation.store, loaded, sources }
    }

    /// Holds the read lock while `f` runs, which must not run a query.
    pub(crate) fn read<T>(db: &dyn Db, root: RootId<'_>, f: impl FnOnce(&RootView<'_>) -> T) -> T {
        let loaded = project::load(db, root);
        f(&RootView::new(&Latest::of(db, root).read(), loaded))
    }

    pub(crate) fn records(&self) -> Records<'a> {
        self.evaluation.records()
    }

    /// For the backends' models, which then answer one question.
    pub(crate) fn context(&self, db: &dyn Db, config: &'a Config) -> OwnedContext<'a> {
        OwnedContext::new(self.records(), config, db.cancellation_check())
    }

    pub(crate) fn derivation(&self, record: RecordId) -> Option<DerivationId> {
        Some(self.store.body(record)?.derivation)
    }

    /// The name in the outermost `defm` that a record comes from, or else in its `def`.
    pub(crate) fn outermost_site(&self, record: RecordId) -> Option<Site> {
        Some(self.store.outermost_site(self.derivation(record)?))
    }

    pub(crate) fn statement(&self, item: ItemKey) -> &'a StatementKind {
        &self.store.items[item].hir.statement.kind
    }

    /// The records that may come from these items, or from any use of those that are multiclasses.
    pub(super) fn candidate_records(&self, items: &[ItemKey]) -> Vec<RecordId> {
        let multiclass = |item: ItemKey| match self.statement(item) {
            StatementKind::Multiclass { name, .. } => self.store.symbols.find(&name.text),
            _ => None,
        };
        let mut used: FxHashSet<Symbol> = items.iter().filter_map(|&it| multiclass(it)).collect();
        let mut makers = items.to_vec();
        if !used.is_empty() {
            let given: FxHashSet<ItemKey> = makers.drain(..).collect();
            // A multiclass comes before its uses, so one pass finds them at any depth.
            self.walk(&mut |item, _| {
                if given.contains(&item) || self.may_use(item, &used) {
                    makers.push(item);
                    used.extend(multiclass(item));
                }
            });
        }
        makers.iter().flat_map(|&item| self.evaluation.records_of(item)).copied().collect()
    }

    fn may_use(&self, item: ItemKey, multiclasses: &FxHashSet<Symbol>) -> bool {
        use StatementKind::{Defm, Foreach, If, Include, Multiclass};
        let known = &self.store.items[item];
        let names_one = || {
            let mut referents = known.referents.iter();
            referents
                .any(|(_, it)| matches!(it, Referent::Multiclass(it) if multiclasses.contains(it)))
        };
        match known.hir.statement.kind {
            Defm { .. } => names_one(),
            Multiclass { .. } | Foreach { .. } | If { .. } => {
                names_one()
                    || statements(&known.hir).iter().any(|it| matches!(it.kind, Include { .. }))
            }
            _ => false,
        }
    }

    pub(crate) fn location(&self, site: Site) -> Location {
        self.sources.location(self.store, site)
    }

    pub(crate) fn parsed_file(&self, site: Site) -> &'a ParsedFile {
        &self.loaded.parsed_files[self.sources.inclusion(self.store, site)]
    }

    pub(crate) fn range(&self, site: Site) -> TextRange {
        self.sources.ranges(self.store, site.item)[site.node.0 as usize]
    }

    /// The path, and the line and the column in characters, both from 1.
    pub(crate) fn position(&self, site: Site) -> (&'a Path, usize, usize) {
        let before = &self.parsed_file(site).text[..self.range(site).start().into()];
        let lone_returns = before.split('\r').skip(1).filter(|it| !it.starts_with('\n')).count();
        let line = before.bytes().filter(|&byte| byte == b'\n').count() + lone_returns + 1;
        let column = before.rsplit(['\n', '\r']).next().unwrap_or_default().chars().count() + 1;
        (self.sources.path(self.sources.inclusion(self.store, site)), line, column)
    }

    pub(crate) fn text(&self, site: Site) -> &'a str {
        &self.parsed_file(site).text[self.range(site)]
    }

    /// The items of one inclusion or of all, in the order of the text.
    pub(crate) fn items(&self, within: Option<usize>) -> Vec<ItemKey> {
        let inclusions = &self.loaded.program.inclusions;
        let mut items = Vec::new();
        for inclusion in within.map_or(0..inclusions.len(), |only| only..only + 1) {
            let mut pending = Vec::from_iter(inclusions[inclusion].hir.items.iter().rev());
            while let Some(tree) = pending.pop() {
                items.extend(self.evaluation.item(inclusion, tree.item.id));
                pending.extend(tree.children.iter().rev());
            }
        }
        items
    }

    /// In the order of evaluation, each with the number of `let`s and `defset`s around it.
    pub(super) fn walk(&self, visit: &mut impl FnMut(ItemKey, usize)) {
        let inclusions = &self.loaded.program.inclusions;
        let level = |inclusion: usize, items: &'a [ItemTree], depth: usize| {
            items.iter().rev().map(move |tree| (inclusion, tree, depth))
        };
        let mut pending = Vec::from_iter(level(0, &inclusions[0].hir.items, 0));
        while let Some((inclusion, tree, depth)) = pending.pop() {
            if let StatementKind::Include { path, occurrence } = &tree.item.statement.kind {
                if let Some(&it) =
                    inclusions[inclusion].includes.get(&(path.text.clone(), *occurrence))
                {
                    pending.extend(level(it, &inclusions[it].hir.items, depth));
                }
            } else if let Some(item) = self.evaluation.item(inclusion, tree.item.id) {
                visit(item, depth);
                pending.extend(level(inclusion, &tree.children, depth + 1));
            }
        }
    }

    /// The text of an item's file, and the range of each of its nodes.
    pub(crate) fn source(&self, item: ItemKey) -> (&'a str, &'a [TextRange]) {
        let hir = &self.store.items[item].hir;
        let parsed = self.parsed_file(Site { item, node: hir.statement.keyword });
        (&parsed.text, self.sources.ranges(self.store, item))
    }

    /// A range in the file of `site`.
    pub(crate) fn location_in(&self, site: Site, range: TextRange) -> Location {
        Location { range, ..self.location(site) }
    }

    /// Where a site spells a name: without the quotes, if it is a string.
    pub(crate) fn name_location(&self, site: Site) -> Location {
        self.location_in(site, self.plain_string(site).unwrap_or_else(|| self.range(site)))
    }

    /// What stands between the quotes of a string that is one word.
    pub(crate) fn plain_string(&self, site: Site) -> Option<TextRange> {
        let word = self.text(site).strip_prefix('"')?.strip_suffix('"')?;
        let range = TextRange::at(self.range(site).start() + TextSize::of('"'), TextSize::of(word));
        is_word(word).then_some(range)
    }
}
