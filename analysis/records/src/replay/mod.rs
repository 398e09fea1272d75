//! Runs a root's statements in order, and reuses those that would come out the same.
//!
//! TableGen is order-dependent and its names are computed, so what a statement depends on is not
//! known ahead. Each logs what it read instead. An update empties the environment and walks the
//! statements again: one whose reads all hold has its writes replayed, and the rest are evaluated.

mod cache;
mod driver;
mod edits;
mod pausing;
mod provisional;
mod shared;
mod sources;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::cache::StatementCache;
use self::driver::Driver;
use self::edits::Edits;
use self::pausing::{PauseTest, Pausing};
use self::provisional::Progress;
pub use self::provisional::Stage;
pub use self::shared::{Lease, ReadGuard, SharedEvaluation, Term, WriteGuard};
pub use self::sources::Sources;
use crate::api::{Record, RecordIndex, Records};
use crate::eval::{DatedError, EvalError, EvalInput};
use crate::hir::{self, ItemId};
use crate::memo::MemoCache;
use crate::program::{Opener, Program};
use crate::store::{FileKey, Interner, ItemKey, RecordId, Store};
use crate::tracker::in_parallel;
use crate::writes::{Fact, Survey};

/// Below this much work, a store is not worth rebuilding.
const SMALL_ROOT_WORK: u64 = 1_000_000;

/// The records of one root, and the cache that updates them.
pub struct Evaluation {
    pub store: Store,
    index: RecordIndex,
    pub memos: MemoCache,
    /// A path, and how often it was included before.
    paths: Interner<FileKey, (PathBuf, u32)>,
    /// One for each inclusion of the program.
    files: Vec<FileKey>,
    cache: StatementCache,
    /// The top-level statements, in order.
    pub(crate) statements: Vec<ItemKey>,
    /// Those that an error has touched, and those that enclose them.
    pub(crate) failed: Vec<ItemKey>,
    errors: Vec<(ItemKey, EvalError)>,
    dated_errors: Vec<DatedError>,
    /// The most work that an update would have taken without reuse. It does not fall while a
    /// mistake hides much of the program, as all that will be needed again.
    live_work: u64,
    edits: Edits,
    edited: Vec<ItemKey>,
    progress: Progress,
}

impl Default for Evaluation {
    fn default() -> Evaluation {
        let (index, memos, paths, files, cache, errors) = Default::default();
        let (store, dated_errors) = (Store::new(), Vec::new());
        let (statements, failed, live_work, edits, edited, progress) = Default::default();
        Evaluation {
            store,
            index,
            memos,
            paths,
            files,
            cache,
            statements,
            failed,
            errors,
            dated_errors,
            live_work,
            edits,
            edited,
            progress,
        }
    }
}

impl Evaluation {
    pub fn is_llvm_16(&self) -> bool {
        self.store.is_llvm_16
    }

    /// Chooses the language of LLVM 16 or the later one. A change discards all records.
    pub fn set_llvm_16(&mut self, is_llvm_16: bool) {
        if self.store.is_llvm_16 != is_llvm_16 {
            self.restart(is_llvm_16);
        }
    }

    fn restart(&mut self, is_llvm_16: bool) {
        let (mut edits, progress) = (std::mem::take(&mut self.edits), self.progress.restart());
        edits.has_baseline = false;
        *self = Evaluation { edits, progress, ..Evaluation::default() };
        self.store.is_llvm_16 = is_llvm_16;
    }

    /// If this is cancelled, the evaluation can be updated again but not read.
    pub fn update(&mut self, program: &Program, check_cancelled: &(dyn Fn() + Sync)) {
        self.restart_if_bloated();
        self.run(program, &|_| false, check_cancelled);
    }

    fn restart_if_bloated(&mut self) {
        if self.outdated_share() > 1.0 {
            self.restart(self.store.is_llvm_16);
        }
    }

    /// As [`Self::run`], and remembers a program that it has completed.
    fn advance(
        &mut self,
        program: &Arc<Program>,
        should_pause: &PauseTest<'_>,
        check_cancelled: &(dyn Fn() + Sync),
    ) {
        self.run(program, should_pause, check_cancelled);
        if self.stage() == Stage::Exact {
            self.progress.completed = Arc::downgrade(program);
        }
    }

    /// Walks the statements from the first, to the last or to a pause.
    fn run(
        &mut self,
        program: &Program,
        should_pause: &PauseTest<'_>,
        check_cancelled: &(dyn Fn() + Sync),
    ) {
        let (is_first, mut seen) = (self.files.is_empty(), FxHashMap::default());
        self.files.clear();
        for inclusion in &program.inclusions {
            let count: &mut u32 = seen.entry(&inclusion.path).or_default();
            self.files.push(self.paths.intern((inclusion.path.clone(), *count)));
            *count += 1;
        }
        (self.progress.stage, self.progress.completed) = Default::default();
        if self.can_pause() {
            self.store.environment.save(&mut self.progress.saved);
        }
        self.store.environment.clear();
        let input = EvalInput { program, files: &self.files };
        let pausing = self.edits.has_baseline.then(|| Pausing::new(&self.edits, should_pause));
        let poll = || {
            check_cancelled();
            pausing.iter().for_each(Pausing::poll);
        };
        let run = Driver::new(&mut self.store, input, &mut self.cache, &poll).run(pausing.as_ref());
        tracing::debug!(run.reused, run.evaluated, run.is_paused, "updated the records");
        if run.is_paused {
            self.pause(&run);
        }
        (self.errors, self.dated_errors, self.edited) = (run.errors, run.dated_errors, run.edited);
        if run.is_paused {
            return;
        }
        let changes = self.index.update(&self.store, run.records, !run.is_damaged);
        self.memos.invalidate(Records::new(&self.store, &self.index), changes);
        // The waste of a wrong speculative run counts as live, as a rebuild would repeat it.
        let work = if is_first { self.cache.work } else { run.work };
        (self.statements, self.failed) = (run.statements, run.failed);
        self.live_work = work.max(self.live_work);
        self.edits.settle();
        self.progress.complete();
    }

    /// The store keeps what outdated statements made. Work is a fair measure of its size.
    fn outdated_share(&self) -> f64 {
        let outdated = self.cache.work.saturating_sub(self.live_work);
        outdated as f64 / self.live_work.max(SMALL_ROOT_WORK) as f64
    }

    /// Whether to rebuild the store when idle. An update waits much longer to do so, as it is slow.
    pub fn should_rebuild(&self) -> bool {
        self.outdated_share() > 0.5
    }

    /// A new evaluation, which replays the statements that it has in common with this one.
    pub fn fork(&self) -> Evaluation {
        let (store, cache) = (self.store.clone(), self.cache.clone());
        let (paths, live_work) = (self.paths.clone(), self.live_work);
        Evaluation { store, paths, cache, live_work, ..Evaluation::default() }
    }

    pub fn is_new(&self) -> bool {
        self.cache.evaluations == 0
    }

    /// Evaluates a guess at the program, up to its first error, for an update to reuse. Nothing
    /// can be read before that update.
    pub fn speculate(
        &mut self,
        (path, first): (PathBuf, Arc<hir::File>),
        open: &mut Opener<'_>,
        check_cancelled: &(dyn Fn() + Sync),
    ) {
        self.store.environment.clear();
        let file = self.paths.intern((path, 0));
        let open =
            &mut |path: &str| open(path).map(|(path, hir)| (self.paths.intern((path, 0)), hir));
        let input = EvalInput { program: &Program { inclusions: Vec::new() }, files: &[] };
        Driver::new(&mut self.store, input, &mut self.cache, check_cancelled)
            .speculate(file, &first, open);
        self.live_work = self.cache.work;
    }

    pub fn records(&self) -> Records<'_> {
        Records::new(&self.store, self.index())
    }

    fn index(&self) -> &RecordIndex {
        self.progress.index.as_ref().unwrap_or(&self.index)
    }

    /// In the order of their definitions. Rules cannot ask for this, as the read is not tracked.
    pub fn all_records(&self) -> impl ExactSizeIterator<Item = Record<'_>> {
        self.index().defined().map(|id| self.records().record(id))
    }

    /// Each with the statement that reported it.
    pub fn errors(&self) -> &[(ItemKey, EvalError)] {
        &self.errors
    }

    pub(crate) fn dated_errors(&self) -> &[DatedError] {
        &self.dated_errors
    }

    /// The records that a top-level statement defined, class values included.
    pub fn records_of(&self, item: ItemKey) -> &[RecordId] {
        self.cache.get(item).map_or(&[], |statement| self.cache.records(statement).0)
    }

    /// Each of `items` with those of `records` that it looked up, by a written or a computed name.
    pub fn lookups(
        &self,
        items: &[ItemKey],
        records: impl Iterator<Item = RecordId>,
    ) -> Vec<(ItemKey, RecordId)> {
        let wanted = FxHashMap::from_iter(records.map(|id| (id.reference(), id)));
        let mut found = Vec::new();
        for &item in items {
            let cells = self.cache.get(item).map(|it| self.store.environment.reads(&it.log));
            found.extend(
                cells.into_iter().flatten().filter_map(|it| Some((item, *wanted.get(&it)?))),
            );
        }
        found
    }

    /// Works out what became of the assignments in each statement that is new since the last call.
    pub(crate) fn update_writes(&mut self, check_cancelled: &(dyn Fn() + Sync)) {
        for survey in self.survey_writes(check_cancelled) {
            self.cache.settle(&mut self.store, survey);
        }
    }

    fn survey_writes(
        &self,
        check_cancelled: &(dyn Fn() + Sync),
    ) -> impl Iterator<Item = Survey> + use<> {
        let new = self.statements.iter().copied().filter(|&it| self.cache.writes(it).is_none());
        let surveys = in_parallel(&Vec::from_iter(new), |&item| {
            check_cancelled();
            self.cache.survey(&self.store, item)
        });
        surveys.into_iter().flatten()
    }

    /// What [`Self::update_writes`] has found, each with its statement.
    pub(crate) fn writes(&self) -> impl Iterator<Item = (ItemKey, &Fact)> {
        let facts = |item| self.cache.writes(item).into_iter().flatten().map(move |it| (item, it));
        self.statements.iter().copied().flat_map(facts)
    }

    /// An item of one of the program's inclusions, if evaluation has reached it.
    pub fn item(&self, inclusion: usize, item: ItemId) -> Option<ItemKey> {
        self.store.items.find(self.files[inclusion], item)
    }
}
