//! One walk over a program's top-level statements.

use std::sync::Arc;

use crate::diagnostics::codes::EvaluationCode;
use crate::eval::{Effect, Evaluator, Fault, Input, Lost, Outcome, ROOT_WORK};
use crate::hir::{self, Item, StatementKind};
use crate::store::{BodyId, FileKey, Id, RecordId, Site, Store, UnitKey};

/// A root that gets this far is most likely an LLVM target.
const WORK_OF_A_TARGET: u64 = 200_000;

/// The outcome of each statement when it was last evaluated.
#[derive(Default)]
pub(super) struct Kept {
    outcomes: Vec<Option<Evaluated>>,
    pub(super) evaluations: u64,
    /// Of all evaluations so far.
    pub(super) work: u64,
}

struct Evaluated {
    outcome: Outcome,
    context: Context,
    /// Tells this evaluation from every other.
    serial: u64,
}

/// The surroundings of a statement, as the evaluations that made them. A statement that is
/// evaluated again thereby outdates all that it encloses.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Context {
    /// The innermost `let` or `defset`.
    enclosure: u64,
    /// The latest local `defvar` in scope.
    variables: u64,
}

impl Kept {
    pub(super) fn outcome(&self, unit: UnitKey) -> Option<&Outcome> {
        Some(&self.outcomes.get(unit.index())?.as_ref()?.outcome)
    }
}

#[derive(Default)]
pub(super) struct Run {
    pub(super) records: Vec<(RecordId, BodyId)>,
    pub(super) faults: Vec<(UnitKey, Fault)>,
    pub(super) is_damaged: bool,
    pub(super) evaluated: usize,
    pub(super) reused: usize,
    pub(super) work: u64,
}

type Opener<'a> = dyn FnMut(&str) -> Option<(FileKey, Arc<hir::File>)> + 'a;

pub(super) struct Driver<'a> {
    evaluator: Evaluator<'a>,
    input: Input<'a>,
    kept: &'a mut Kept,
    context: Context,
    /// The statement that was met last.
    previous: UnitKey,
    /// Follows the includes in a run ahead of the program.
    ahead: Option<&'a mut Opener<'a>>,
    lost: Vec<Lost>,
    run: Run,
}

impl<'a> Driver<'a> {
    pub(super) fn new(
        store: &'a mut Store,
        input: Input<'a>,
        kept: &'a mut Kept,
        check_cancelled: &'a (dyn Fn() + Sync),
    ) -> Driver<'a> {
        let evaluator = Evaluator::new(store, input, check_cancelled);
        let (context, lost, run) = Default::default();
        let previous = UnitKey::from_raw(0);
        Driver { evaluator, input, kept, context, previous, ahead: None, lost, run }
    }

    pub(super) fn run(mut self) -> Run {
        self.file(0);
        self.run.is_damaged |= !self.lost.is_empty();
        Run { records: self.evaluator.defined, ..self.run }
    }

    pub(super) fn run_ahead(mut self, file: FileKey, hir: &hir::File, open: &'a mut Opener<'a>) {
        self.ahead = Some(open);
        self.items((0, file), &hir.items);
    }

    fn file(&mut self, inclusion: usize) {
        let program = self.input.program;
        self.items(
            (inclusion, self.input.files[inclusion]),
            &program.inclusions[inclusion].hir.items,
        );
    }

    fn items(&mut self, (inclusion, file): (usize, FileKey), items: &[Item]) {
        for item in items {
            let has_gone_astray = self.ahead.is_some() && !self.run.faults.is_empty();
            if self.run.work > ROOT_WORK || has_gone_astray {
                return;
            }
            let units = &mut self.evaluator.store.units;
            let next = units.after(self.previous, file, &item.unit);
            if let Some(unit) = next.filter(|&unit| self.kept.outcome(unit).is_some()) {
                self.statement(inclusion, unit, item);
            } else if let StatementKind::Include { path, occurrence } = &item.unit.statement.kind {
                self.include(inclusion, path, *occurrence);
            } else {
                let unit = units.key(file, &item.unit);
                self.statement(inclusion, unit, item);
            }
        }
    }

    fn include(&mut self, from: usize, path: &hir::Name, occurrence: u32) {
        match (&mut self.ahead, self.input.included(from, path, occurrence)) {
            (Some(open), _) => {
                open(&path.text)
                    .into_iter()
                    .for_each(|(file, hir)| self.items((0, file), &hir.items));
            }
            (None, Some(included)) => self.file(included),
            (None, None) => self.lost.push(Lost::Everything),
        }
    }

    fn statement(&mut self, inclusion: usize, unit: UnitKey, item: &Item) {
        self.previous = unit;
        if !self.replay(unit) {
            self.evaluate(inclusion, unit);
        }
        self.account(unit, item);
        let Some(Evaluated { outcome, serial, .. }) = &self.kept.outcomes[unit.index()] else {
            return;
        };
        let (effect, serial) = (outcome.effect.clone(), *serial);

        let Some(effect) = effect else { return };
        let outer = self.context;
        self.evaluator.enter(&effect);
        match effect {
            Effect::Local(..) => self.context.variables = serial,
            Effect::Lets { .. } | Effect::Defset(_) => self.context.enclosure = serial,
        }
        self.items((inclusion, self.evaluator.store.units[unit].file), &item.children);
        self.evaluator.leave_statement(&effect);
        self.context.enclosure = outer.enclosure;
        if let Effect::Lets { is_scope: true, .. } = effect {
            self.context = outer;
        }
    }

    fn replay(&mut self, unit: UnitKey) -> bool {
        let kept = self.kept.outcomes.get(unit.index()).and_then(Option::as_ref);
        let holds = kept.is_some_and(|Evaluated { outcome, context, .. }| {
            *context == self.context
                && self.evaluator.has_same_members(outcome)
                && self.evaluator.store.memory.replay(&outcome.log)
        });
        self.run.reused += usize::from(holds);
        holds
    }

    fn evaluate(&mut self, inclusion: usize, unit: UnitKey) {
        let Kept { outcomes, evaluations, work } = &mut *self.kept;
        outcomes.resize_with(outcomes.len().max(unit.index() + 1), || None);
        // Evaluation rewrites what the store knows of the unit, and it may be cancelled midway.
        outcomes[unit.index()] = None;
        let outcome = self.evaluator.evaluate(inclusion, unit);
        self.run.evaluated += 1;
        *evaluations += 1;
        if (*work..*work + outcome.work).contains(&WORK_OF_A_TARGET) {
            self.evaluator.store.reserve_for_a_target();
            outcomes.reserve(2 * Store::UNITS_OF_A_TARGET);
        }
        *work += outcome.work;
        outcomes[unit.index()] =
            Some(Evaluated { outcome, context: self.context, serial: *evaluations });
    }

    fn account(&mut self, unit: UnitKey, item: &Item) {
        let Some(outcome) = self.kept.outcome(unit) else { return };
        self.evaluator.collect(outcome);
        self.run.is_damaged |= outcome.is_damaged;
        if !outcome.faults.is_empty() || !outcome.lost.is_empty() {
            let symbols = &self.evaluator.store.symbols;
            // A statement's own loss can follow from the very fault that it would explain.
            let own =
                outcome.lost.iter().filter(|lost| !matches!(lost, Lost::RecordsContaining(_)));
            let lost = self.lost.iter().chain(own);
            let is_news = |fault: &&Fault| !lost.clone().any(|lost| lost.explains(fault, symbols));
            self.run
                .faults
                .extend(outcome.faults.iter().filter(is_news).map(|fault| (unit, fault.clone())));
            self.lost.extend_from_slice(&outcome.lost);
        }
        self.run.work += outcome.work;
        if self.run.work > ROOT_WORK {
            let statement = Site { unit, node: item.unit.statement.keyword };
            let message = format!(
                "evaluation stops here, at tablegen-analyzer's limit of {ROOT_WORK} steps for a root"
            );
            self.run
                .faults
                .push((unit, Fault::new(EvaluationCode::LimitExceeded, statement, message)));
            self.run.is_damaged = true;
        }
    }
}
