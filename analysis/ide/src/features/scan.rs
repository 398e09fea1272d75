//! Going through all the text of a root.

use std::path::{Path, PathBuf};

use project::{Db, RootId};
use records::Location;
use records::hir::{ItemTree, StatementKind};
use records::program::LoadedProgram;
use records::store::{ItemKey, Site};
use syntax::{TextRange, TextSize};

use super::{Cursor, View};

/// The distinct roots of these files.
pub(super) fn open_roots<'db>(db: &'db dyn Db, open: &[PathBuf]) -> Vec<RootId<'db>> {
    let mut roots: Vec<_> =
        open.iter().filter_map(|it| project::root_of(db, db.file(it))).collect();
    roots.sort_by_key(|root| root.root(db));
    roots.dedup();
    roots
}

/// Of a file that is read twice, the reading that its guard lets through.
pub(super) fn main_inclusion(loaded: &LoadedProgram, path: &Path) -> Option<usize> {
    let inclusions = loaded.program.inclusions.iter().enumerate().rev();
    let own = inclusions.filter(|(_, inclusion)| inclusion.path == path);
    Some(own.max_by_key(|(_, inclusion)| inclusion.hir.items.len())?.0)
}

pub(super) fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

impl Cursor<'_> {
    /// Evaluating takes the lock for writing, so a view must not outlast one step.
    pub(super) fn read<T>(&self, step: impl FnOnce(&View<'_>) -> T) -> T {
        step(&View::new(&self.evaluation.read(), self.loaded))
    }
}

impl<'a> View<'a> {
    pub(super) fn site_at(&self, cursor: &Cursor<'_>) -> Option<Site> {
        let (item, node) = cursor.parsed_file().source_map.node_at(cursor.offset)?;
        Some(Site { item: self.evaluation.item(cursor.inclusion, item)?, node })
    }

    /// Those of one inclusion or of all, in the order of the text.
    pub(super) fn items(&self, within: Option<usize>) -> Vec<ItemKey> {
        let inclusions = &self.loaded.program.inclusions;
        let mut items = Vec::new();
        for inclusion in within.map_or(0..inclusions.len(), |only| only..only + 1) {
            let mut pending: Vec<&ItemTree> =
                inclusions[inclusion].hir.items.iter().rev().collect();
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
                let included =
                    inclusions[inclusion].includes.get(&(path.text.clone(), *occurrence));
                pending.extend(
                    included
                        .into_iter()
                        .flat_map(|&it| level(it, &inclusions[it].hir.items, depth)),
                );
            } else if let Some(item) = self.evaluation.item(inclusion, tree.item.id) {
                visit(item, depth);
                pending.extend(level(inclusion, &tree.children, depth + 1));
            }
        }
    }

    /// The text of a unit's file, and the range of each of its nodes.
    pub(super) fn source(&self, item: ItemKey) -> (&'a str, &'a [TextRange]) {
        let hir = &self.store.items[item].hir;
        let parsed = self.parsed_file(Site { item, node: hir.statement.keyword });
        (&parsed.text, parsed.source_map.ranges(hir.id))
    }

    /// A range in the file of `site`.
    pub(super) fn location_in(&self, site: Site, range: TextRange) -> Location {
        Location { range, ..self.location(site) }
    }

    /// What stands between the quotes of a string that is one word.
    pub(super) fn plain_string(&self, site: Site) -> Option<TextRange> {
        let word = self.text(site).strip_prefix('"')?.strip_suffix('"')?;
        let range = TextRange::at(self.range(site).start() + TextSize::of('"'), TextSize::of(word));
        (!word.is_empty() && word.chars().all(is_in_word)).then_some(range)
    }
}
