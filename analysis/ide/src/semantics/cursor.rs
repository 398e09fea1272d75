//! A position in the active text of a root.

use std::path::Path;

use project::{Db, RootId};
use records::eval::Scratch;
use records::program::{LoadedProgram, ParsedFile};
use records::store::Site;
use syntax::TextSize;

use super::{RootView, inclusion_at, main_inclusion};
use crate::latest::Latest;

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'db> {
    pub(crate) db: &'db dyn Db,
    pub(crate) root: RootId<'db>,
    pub(crate) evaluation: Latest<'db>,
    pub(crate) loaded: &'db LoadedProgram,
    pub(crate) inclusion: usize,
    pub(crate) offset: TextSize,
}

impl<'db> Cursor<'db> {
    pub(crate) fn new(db: &'db dyn Db, path: &Path, offset: TextSize) -> Option<Self> {
        Self::in_root(db, project::root_of(db, db.file(path))?, path, offset)
    }

    pub(crate) fn in_root(
        db: &'db dyn Db,
        root: RootId<'db>,
        path: &Path,
        offset: TextSize,
    ) -> Option<Self> {
        let path = db.file(path).path(db);
        let inclusion = inclusion_at(project::load(db, root), path, offset)?;
        Some(Self::in_inclusion(db, root, inclusion, offset))
    }

    pub(crate) fn in_inclusion(
        db: &'db dyn Db,
        root: RootId<'db>,
        inclusion: usize,
        offset: TextSize,
    ) -> Self {
        let (loaded, evaluation) = (project::load(db, root), Latest::of(db, root));
        Cursor { db, root, evaluation, loaded, inclusion, offset }
    }

    /// Also between the nodes of a file, where [`Cursor::new`] finds nothing.
    pub(crate) fn anywhere(db: &'db dyn Db, path: &Path, offset: TextSize) -> Option<Self> {
        Self::new(db, path, offset).or_else(|| {
            let (root, inclusion) = main_inclusion(db, path)?;
            Some(Self::in_inclusion(db, root, inclusion, offset))
        })
    }

    /// Holds the read lock while `read` runs, which must not run a query.
    pub(crate) fn read<T>(&self, read: impl FnOnce(&RootView<'_>) -> T) -> T {
        read(&RootView::new(&self.evaluation.read(), self.loaded))
    }

    /// Holds the read lock while `trace` evaluates expressions again.
    pub(crate) fn trace<T>(&self, trace: impl FnOnce(&mut Scratch<'_>) -> T) -> T {
        Scratch::with(&self.evaluation.read().store, trace)
    }

    /// A query, so call it before locking the evaluation.
    pub(crate) fn config(&self) -> &'db backends::Config {
        self.evaluation.config(self.db, self.root)
    }

    pub(crate) fn parsed_file(&self) -> &'db ParsedFile {
        &self.loaded.parsed_files[self.inclusion]
    }

    pub(crate) fn site(&self, view: &RootView<'_>) -> Option<Site> {
        let (item, node) = self.parsed_file().source_map.node_at(self.offset)?;
        Some(Site { item: view.evaluation.item(self.inclusion, item)?, node })
    }
}
