//! From sites back to text.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::Evaluation;
use crate::diagnostics::Location;
use crate::program::{LoadedProgram, ParsedFile};
use crate::store::{FileKey, Site, Store};

/// The text that an evaluation was last updated from.
pub struct Sources<'a> {
    loaded: &'a LoadedProgram,
    inclusions: FxHashMap<FileKey, usize>,
}

impl<'a> Sources<'a> {
    pub fn new(evaluation: &Evaluation, loaded: &'a LoadedProgram) -> Sources<'a> {
        Sources { loaded, inclusions: evaluation.files.iter().copied().zip(0..).collect() }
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
        let inclusion = self.inclusion(store, site);
        let map = &self.loaded.parsed_files[inclusion].source_map;
        let range = map.range(store.items[site.item].hir.id, site.node);
        Location { path: self.path(inclusion).to_owned(), range }
    }

    /// Whether a site is in the root's folder or below, and so not in a library's headers.
    pub(crate) fn is_user_code(&self, store: &Store, site: Site) -> bool {
        let path = self.path(self.inclusion(store, site));
        self.path(0).parent().is_none_or(|folder| path.starts_with(folder))
    }
}
