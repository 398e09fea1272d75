//! A position in the active text of a root.

use std::path::Path;

use parking_lot::{MappedRwLockWriteGuard, RwLock, RwLockWriteGuard};
use project::{Db, RootId};
use records::program::{LoadedProgram, ParsedFile};
use records::replay::Evaluation;
use records::store::{Site, Store};
use syntax::TextSize;

use super::{RootView, inclusion_at, main_inclusion};
use crate::queries;

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'db> {
    pub(crate) db: &'db dyn Db,
    pub(crate) root: RootId<'db>,
    pub(crate) evaluation: &'db RwLock<Evaluation>,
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
        let (loaded, evaluation) = (project::load(db, root), queries::records(db, root));
        Cursor { db, root, evaluation, loaded, inclusion, offset }
    }

    /// Also between the nodes of a file, where [`Cursor::new`] finds nothing.
    pub(crate) fn anywhere(db: &'db dyn Db, path: &Path, offset: TextSize) -> Option<Self> {
        Self::new(db, path, offset).or_else(|| {
            let (root, inclusion) = main_inclusion(db, path)?;
            Some(Self::in_inclusion(db, root, inclusion, offset))
        })
    }

    /// Holds the read lock while `read` runs, which must neither run a query nor evaluate.
    pub(crate) fn read<T>(&self, read: impl FnOnce(&RootView<'_>) -> T) -> T {
        read(&RootView::new(&self.evaluation.read(), self.loaded))
    }

    /// Takes the write lock, to evaluate an expression again.
    pub(crate) fn store_mut(&self) -> MappedRwLockWriteGuard<'db, Store> {
        RwLockWriteGuard::map(self.evaluation.write(), |evaluation| &mut evaluation.store)
    }

    /// A query, so call it before locking the evaluation.
    pub(crate) fn config(&self) -> &'db backends::Config {
        queries::config(self.db, self.root)
    }

    pub(crate) fn parsed_file(&self) -> &'db ParsedFile {
        &self.loaded.parsed_files[self.inclusion]
    }

    pub(crate) fn site(&self, view: &RootView<'_>) -> Option<Site> {
        let (item, node) = self.parsed_file().source_map.node_at(self.offset)?;
        Some(Site { item: view.evaluation.item(self.inclusion, item)?, node })
    }
}
