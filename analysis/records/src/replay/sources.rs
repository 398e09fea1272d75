//! From sites back to text.

use std::path::Path;

use rustc_hash::FxHashMap;
use syntax::TextRange;

use super::Evaluation;
use super::edits::Edits;
use crate::diagnostics::Location;
use crate::program::{LoadedProgram, ParsedFile};
use crate::store::{FileKey, ItemKey, Site, Store};

/// The text that an evaluation was last updated from.
pub struct Sources<'a> {
    loaded: &'a LoadedProgram,
    edits: &'a Edits,
    inclusions: FxHashMap<FileKey, usize>,
}

impl<'a> Sources<'a> {
    pub fn new(evaluation: &'a Evaluation, loaded: &'a LoadedProgram) -> Sources<'a> {
        let inclusions = evaluation.files.iter().copied().zip(0..).collect();
        Sources { loaded, edits: &evaluation.edits, inclusions }
    }

    /// An index into the program's inclusions.
    pub fn inclusion(&self, store: &Store, site: Site) -> usize {
        self.inclusions[&store.items[site.item].file]
    }

    pub fn path(&self, inclusion: usize) -> &'a Path {
        &self.loaded.program.inclusions[inclusion].path
    }

    pub fn text(&self, inclusion: usize) -> &'a str {
        &self.loaded.parsed_files[inclusion].text
    }

    pub(crate) fn file(&self, store: &Store, site: Site) -> &'a ParsedFile {
        &self.loaded.parsed_files[self.inclusion(store, site)]
    }

    pub fn location(&self, store: &Store, site: Site) -> Location {
        let range = self.ranges(store, site.item)[site.node.0 as usize];
        Location { path: self.path(self.inclusion(store, site)).to_owned(), range }
    }

    /// Without the statements that a `let` or a `defset` encloses.
    pub fn extent(&self, store: &Store, item: ItemKey) -> Location {
        let keyword =
            self.location(store, Site { item, node: store.items[item].hir.statement.keyword });
        let range = self.ranges(store, item).iter().copied().fold(keyword.range, TextRange::cover);
        Location { range, ..keyword }
    }

    /// The range of each node. In a provisional evaluation, the item may have been edited since.
    pub fn ranges(&self, store: &Store, item: ItemKey) -> &'a [TextRange] {
        let (inclusion, id) = (self.inclusions[&store.items[item].file], store.items[item].hir.id);
        let current = || self.loaded.parsed_files[inclusion].source_map.ranges(id);
        self.edits.ranges_of_removed(inclusion, id).unwrap_or_else(current)
    }

    /// A provisional evaluation still has the definitions that an edit has removed.
    pub(crate) fn is_removed(&self, store: &Store, site: Site) -> bool {
        let id = store.items[site.item].hir.id;
        self.edits.ranges_of_removed(self.inclusion(store, site), id).is_some()
    }

    /// Whether a site is in the root's folder or below, and so not in a library's headers.
    pub(crate) fn is_user_code(&self, store: &Store, site: Site) -> bool {
        let path = self.path(self.inclusion(store, site));
        self.path(0).parent().is_none_or(|folder| path.starts_with(folder))
    }
}
