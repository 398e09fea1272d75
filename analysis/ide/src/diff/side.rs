//! The records of one root in one version.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use backends::Config;
use line_index::LineIndex;
use project::Db;
use records::store::{Body, Store, ValueId};
use records::{Record, RecordId};

use crate::queries;
use crate::semantics::RootView;
use crate::semantics::digests::{Digest, Digests};

pub(super) struct Side<'a> {
    pub(super) db: &'a dyn Db,
    pub(super) view: RootView<'a>,
    pub(super) store: &'a Store,
    pub(super) config: &'a Config,
    digests: RefCell<Digests>,
    /// One for each inclusion.
    files: Vec<(Arc<Path>, &'a LineIndex)>,
}

impl<'a> Side<'a> {
    pub(super) fn new(
        db: &'a dyn Db,
        view: RootView<'a>,
        config: &'a Config,
        digests: Digests,
    ) -> Self {
        let file = |(path, _): (&Path, _)| (path.into(), &**queries::lines(db, db.file(path)));
        let files = view.loaded.files().map(file).collect();
        Side { db, store: view.store, view, config, digests: digests.into(), files }
    }

    pub(super) fn record(&self, id: RecordId) -> Record<'a> {
        self.view.records().record(id)
    }

    pub(super) fn body(&self, record: RecordId) -> &'a Body {
        self.store.body(record).expect("a defined record")
    }

    pub(super) fn fields(
        &self,
        record: RecordId,
    ) -> impl Iterator<Item = (&'a str, ValueId)> + use<'a> {
        let (store, body) = (self.store, self.body(record));
        let names =
            store.layouts.fields(body.layout).iter().map(|field| &store.symbols[field.name]);
        names.zip(body.values.iter().copied())
    }

    /// The first class of all, such as `Pattern`.
    pub(super) fn base_class(&self, record: RecordId) -> &'a str {
        let first = self.record(record).parents().next();
        let chain = std::iter::successors(first, |class| class.parents().next());
        chain.last().map_or("", |class| class.name())
    }

    pub(super) fn digest(&self, record: RecordId) -> Digest {
        self.digests.borrow_mut().record(self.store, record)
    }

    pub(super) fn value_digest(&self, value: ValueId) -> Digest {
        self.digests.borrow_mut().value(self.store, value)
    }

    pub(super) fn classes_digest(&self, record: RecordId) -> u64 {
        self.digests.borrow_mut().classes(self.store, self.body(record).parents)
    }

    /// Of its outermost `defm`, or of its `def`. The line counts from 1.
    pub(super) fn line_of(&self, record: RecordId) -> (Arc<Path>, u32) {
        let site = self.store.outermost_site(self.body(record).derivation);
        let (path, lines) = &self.files[self.view.sources.inclusion(self.store, site)];
        (path.clone(), lines.line_col(self.view.range(site).start()).line + 1)
    }
}
