//! Pauses an update before a statement, and leaves the evaluation readable meanwhile.
//!
//! The statements before the pause are exact, and they include all that were edited. Whatever they
//! do not define is as the earlier updates left it.

use std::sync::{Arc, Weak};

use super::Evaluation;
use super::driver::RunResult;
use super::pausing::is_template;
use crate::api::RecordIndex;
use crate::program::{LoadedProgram, Program};
use crate::store::{Id, ItemKey, SavedCells};

/// How much an edit's dependents may cost before they count as slow: about ten milliseconds.
pub(super) const QUICK_WORK: u64 = 300_000;
/// How often a long statement may be abandoned for a reader.
const MAX_STALLS: u32 = 8;

/// How far an evaluation has caught up with the text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// It cannot be read.
    #[default]
    Outdated,
    /// The edited statements are evaluated, but not all that depend on them.
    Provisional,
    /// The same, and the next key will most likely outdate the dependents again.
    Unsettled,
    Exact,
}

impl Stage {
    pub fn is_provisional(self) -> bool {
        matches!(self, Stage::Provisional | Stage::Unsettled)
    }
}

#[derive(Default)]
pub(super) struct Progress {
    pub(super) stage: Stage,
    /// The program that was noted last.
    noted: Option<Arc<Program>>,
    /// The one that the last complete update was for.
    pub(super) completed: Weak<Program>,
    /// How many statements precede the last pause.
    position: usize,
    /// How many pauses in a row have come no further.
    stalls: u32,
    /// What the last complete update defined, and all that were cut short since.
    pub(super) saved: SavedCells,
    /// Stands in for the index of the last complete update, which the next is compared with.
    pub(super) index: Option<RecordIndex>,
    /// The slow part of an update has begun.
    pub(super) has_resumed: bool,
    /// An edit has cut that part short.
    was_interrupted: bool,
}

impl Evaluation {
    pub fn stage(&self) -> Stage {
        self.progress.stage
    }

    /// Takes in each new text, before any update for it.
    pub fn note(&mut self, loaded: &LoadedProgram) {
        self.edits.note(loaded);
        let progress = &mut self.progress;
        let former = progress.noted.replace(loaded.program.clone());
        if former.as_ref() != Some(&loaded.program) {
            (progress.stage, progress.position, progress.stalls) = Default::default();
            progress.completed = Weak::new();
            progress.was_interrupted |= progress.has_resumed;
        }
    }

    /// Whether an update can pause. A first one cannot, nor can one whose includes have changed.
    pub fn can_pause(&self) -> bool {
        self.edits.has_baseline
    }

    /// The statements that differ from those of the last complete update before the latest.
    pub fn edited_statements(&self) -> &[ItemKey] {
        &self.edited
    }

    pub(super) fn pause(&mut self, run: &RunResult) {
        self.store.environment.restore(&self.progress.saved);
        let mut is_listed = vec![false; self.store.records.len()];
        self.index.defined().for_each(|record| is_listed[record.index()] = true);
        let unlisted = self.store.records.ids().filter(|record| !is_listed[record.index()]);
        let added = unlisted.filter_map(|record| Some((record, self.store.body_id(record)?)));
        self.progress.index = Some(self.index.extended(added.collect()));

        let is_typing_in_template = run.edited.last().is_some_and(|&item| {
            is_template(&self.store.items[item].hir.statement.kind)
                && (run.has_broken_template || self.progress.was_interrupted)
        });
        let Progress { position, stalls, .. } = &mut self.progress;
        *stalls = if run.statements.len() > *position { 0 } else { *stalls + 1 };
        *position = run.statements.len().max(*position);
        self.progress.stage =
            if is_typing_in_template { Stage::Unsettled } else { Stage::Provisional };
    }
}

impl Progress {
    /// No pause comes before this position, so that readers cannot keep an update from ending.
    pub(super) fn earliest_pause(&self) -> usize {
        self.position + usize::from(self.stalls >= MAX_STALLS)
    }

    pub(super) fn complete(&mut self) {
        let (noted, mut saved) = (self.noted.take(), std::mem::take(&mut self.saved));
        saved.clear();
        *self = Progress { stage: Stage::Exact, noted, saved, ..Progress::default() };
    }

    /// For an evaluation that starts from scratch.
    pub(super) fn restart(&mut self) -> Progress {
        Progress { noted: self.noted.take(), ..Progress::default() }
    }
}
