//! Runs a root's statements in order, and reuses those that would come out the same.
//!
//! TableGen is order-dependent and its names are computed, so no statement can tell ahead what it
//! depends on. Each logs what it read instead. An update empties the store's memory and walks the
//! statements again: one whose reads all hold has its writes replayed, and the rest are evaluated.

mod driver;
mod kept;
mod sources;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::driver::Driver;
use self::kept::Kept;
pub(crate) use self::sources::Sources;
use crate::eval::{Fault, Input};
use crate::hir::{self, UnitId};
use crate::project::{Opener, Program};
use crate::records::{RecordIndex, Records};
use crate::reuse::KeptMemos;
use crate::store::{FileKey, Interner, RecordId, Store, UnitKey};

/// Evaluation and the checks recurse as deep as the limits allow.
pub(crate) const STACK_SIZE: usize = 256 << 20;

/// Below this, a store is not worth rebuilding.
const SMALL_ROOT_WORK: u64 = 1_000_000;

/// The records of one root, and what is kept to update them.
pub(crate) struct World {
    pub(crate) store: Store,
    index: RecordIndex,
    pub(crate) memos: KeptMemos,
    /// A path, and how often it was included before.
    paths: Interner<FileKey, (PathBuf, u32)>,
    /// One for each inclusion of the program.
    files: Vec<FileKey>,
    kept: Kept,
    faults: Vec<(UnitKey, Fault)>,
    /// The most work that an update would have taken without reuse. It does not fall while a slip
    /// hides much of the program, as all that will be wanted again.
    live_work: u64,
}

impl Default for World {
    fn default() -> World {
        let (index, memos, paths, files, kept, faults) = Default::default();
        World { store: Store::new(), index, memos, paths, files, kept, faults, live_work: 0 }
    }
}

impl World {
    /// If this is cancelled, the world can be updated again but not read.
    pub(crate) fn update(&mut self, program: &Program, check_cancelled: &(dyn Fn() + Sync)) {
        if self.outdated_share() > 1.0 {
            *self = World::default();
        }
        let (is_first, mut seen) = (self.files.is_empty(), FxHashMap::default());
        self.files.clear();
        for inclusion in &program.inclusions {
            let count: &mut u32 = seen.entry(&inclusion.path).or_default();
            self.files.push(self.paths.intern((inclusion.path.clone(), *count)));
            *count += 1;
        }
        self.store.memory.clear();
        let input = Input { program, files: &self.files };
        let run = Driver::new(&mut self.store, input, &mut self.kept, check_cancelled).run();
        tracing::debug!(reused = run.reused, evaluated = run.evaluated, "updated the records");
        let changes = self.index.update(&self.store, run.records, !run.is_damaged);
        self.memos.outdate(Records::new(&self.store, &self.index), changes);
        // What a wrong guess has left behind, a fresh start would leave again.
        let work = if is_first { self.kept.work } else { run.work };
        (self.faults, self.live_work) = (run.faults, work.max(self.live_work));
    }

    /// The store keeps what outdated statements made. Work is a fair measure of its size.
    fn outdated_share(&self) -> f64 {
        let outdated = self.kept.work.saturating_sub(self.live_work);
        outdated as f64 / self.live_work.max(SMALL_ROOT_WORK) as f64
    }

    /// Whether to start afresh in a pause. An update does so only much later, as someone waits for it.
    pub(crate) fn is_cluttered(&self) -> bool {
        self.outdated_share() > 0.2
    }

    pub(crate) fn is_new(&self) -> bool {
        self.kept.evaluations == 0
    }

    /// Evaluates a guess at the program, up to its first error, for an update to reuse. The world
    /// cannot be read before that update.
    pub(crate) fn run_ahead(
        &mut self,
        (path, first): (PathBuf, Arc<hir::File>),
        open: &mut Opener<'_>,
        check_cancelled: &(dyn Fn() + Sync),
    ) {
        self.store.memory.clear();
        let file = self.paths.intern((path, 0));
        let open =
            &mut |path: &str| open(path).map(|(path, hir)| (self.paths.intern((path, 0)), hir));
        let input = Input { program: &Program { inclusions: Vec::new() }, files: &[] };
        Driver::new(&mut self.store, input, &mut self.kept, check_cancelled)
            .run_ahead(file, &first, open);
        self.live_work = self.kept.work;
    }

    pub(crate) fn records(&self) -> Records<'_> {
        Records::new(&self.store, &self.index)
    }

    /// Each with the statement that met it.
    pub(crate) fn faults(&self) -> &[(UnitKey, Fault)] {
        &self.faults
    }

    /// The records that a top-level statement defined, class values included.
    pub(crate) fn records_of(&self, unit: UnitKey) -> &[RecordId] {
        self.kept.get(unit).map_or(&[], |statement| self.kept.records(statement).0)
    }

    /// A unit of one of the program's inclusions, if evaluation has reached it.
    pub(crate) fn unit(&self, inclusion: usize, unit: UnitId) -> Option<UnitKey> {
        self.store.units.find(self.files[inclusion], unit)
    }
}
