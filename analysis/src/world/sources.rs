//! From sites back to text.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::World;
use crate::diagnostics::Location;
use crate::project::Loaded;
use crate::store::{FileKey, Site, Store};

/// The text that a world was last updated from.
pub(crate) struct Sources<'a> {
    loaded: &'a Loaded,
    inclusions: FxHashMap<FileKey, usize>,
}

impl<'a> Sources<'a> {
    pub(crate) fn new(world: &World, loaded: &'a Loaded) -> Sources<'a> {
        Sources { loaded, inclusions: world.files.iter().copied().zip(0..).collect() }
    }

    /// An index into the program's inclusions.
    pub(crate) fn inclusion(&self, store: &Store, site: Site) -> usize {
        self.inclusions[&store.units[site.unit].file]
    }

    pub(crate) fn path(&self, inclusion: usize) -> &'a Path {
        &self.loaded.program.inclusions[inclusion].path
    }

    pub(crate) fn text(&self, inclusion: usize) -> &'a str {
        &self.loaded.readings[inclusion].text
    }

    pub(crate) fn location(&self, store: &Store, site: Site) -> Location {
        let inclusion = self.inclusion(store, site);
        let map = &self.loaded.readings[inclusion].source_map;
        let range = map.range(store.units[site.unit].hir.id, site.node);
        Location { path: self.path(inclusion).to_owned(), range }
    }

    /// Whether a site is in the root's folder or below, and so not in somebody else's headers.
    pub(crate) fn is_authors(&self, store: &Store, site: Site) -> bool {
        let path = self.path(self.inclusion(store, site));
        self.path(0).parent().is_none_or(|folder| path.starts_with(folder))
    }
}
