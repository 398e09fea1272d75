//! One walk over a program's top-level statements.

use std::sync::Arc;

use super::kept::{Context, Evaluated, Kept};
use crate::diagnostics::codes::EvaluationCode;
use crate::eval::{Aftermath, Effect, Evaluator, Fault, Input, Lost, ROOT_WORK};
use crate::hir::{self, Item, StatementKind};
use crate::store::{BodyId, FileKey, Id, RecordId, Site, Store, Symbols, UnitKey};

/// A root that gets this far is most likely an LLVM target.
const WORK_OF_A_TARGET: u64 = 200_000;

#[derive(Default)]
pub(super) struct Run {
    pub(super) records: Vec<(RecordId, BodyId)>,
    pub(super) faults: Vec<(UnitKey, Fault)>,
    lost: Vec<Lost>,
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
        let (context, run) = Default::default();
        let previous = UnitKey::from_raw(0);
        Driver { evaluator, input, kept, context, previous, ahead: None, run }
    }

    pub(super) fn run(mut self) -> Run {
        self.file(0);
        self.run.is_damaged |= !self.run.lost.is_empty();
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
            if let Some(unit) = next.filter(|&unit| self.kept.get(unit).is_some()) {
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
            (None, None) => self.run.lost.push(Lost::Everything),
        }
    }

    fn statement(&mut self, inclusion: usize, unit: UnitKey, item: &Item) {
        self.previous = unit;
        if !self.replay(unit) {
            self.evaluate(inclusion, unit);
        }
        let Some(kept) = self.kept.get(unit) else { return };
        let (records, bodies) = self.kept.records(kept);
        self.evaluator.defined.extend(records.iter().copied().zip(bodies.iter().copied()));
        self.run.work += kept.work;
        if let Some(aftermath) = &kept.aftermath {
            self.evaluator.collect(aftermath);
            self.run.take_in(unit, aftermath, &self.evaluator.store.symbols);
        }
        if self.run.work > ROOT_WORK {
            self.run.give_up(Site { unit, node: item.unit.statement.keyword });
        }
        if let Some(effect) = kept.aftermath.as_ref().and_then(|it| it.effect.clone()) {
            let file = self.evaluator.store.units[unit].file;
            self.apply(effect, kept.serial, (inclusion, file), &item.children);
        }
    }

    fn apply(&mut self, effect: Effect, serial: u64, place: (usize, FileKey), enclosed: &[Item]) {
        let outer = self.context;
        self.evaluator.enter(&effect);
        match effect {
            Effect::Local(..) => self.context.variables = serial,
            Effect::Lets { .. } | Effect::Defset(_) => self.context.enclosure = serial,
        }
        self.items(place, enclosed);
        self.evaluator.leave_statement(&effect);
        self.context.enclosure = outer.enclosure;
        if let Effect::Lets { is_scope: true, .. } = effect {
            self.context = outer;
        }
    }

    fn replay(&mut self, unit: UnitKey) -> bool {
        let holds =
            self.kept.get(unit).is_some_and(|Evaluated { log, context, aftermath, .. }| {
                *context == self.context
                    && aftermath.as_ref().is_none_or(|it| self.evaluator.has_same_members(it))
                    && self.evaluator.store.memory.replay(log)
            });
        self.run.reused += usize::from(holds);
        holds
    }

    fn evaluate(&mut self, inclusion: usize, unit: UnitKey) {
        // Evaluation rewrites what the store knows of the unit, and it may be cancelled midway.
        self.kept.forget(unit);
        let outcome = self.evaluator.evaluate(inclusion, unit);
        self.run.evaluated += 1;
        if (self.kept.work..self.kept.work + outcome.work).contains(&WORK_OF_A_TARGET) {
            self.evaluator.store.reserve_for_a_target();
            self.kept.reserve(2 * Store::UNITS_OF_A_TARGET);
        }
        self.kept.keep(unit, self.context, outcome);
    }
}

impl Run {
    fn take_in(&mut self, unit: UnitKey, aftermath: &Aftermath, symbols: &Symbols) {
        self.is_damaged |= aftermath.is_damaged;
        // A statement's own loss can follow from the very fault that it would explain.
        let own = aftermath.lost.iter().filter(|lost| !matches!(lost, Lost::RecordsContaining(_)));
        let lost = self.lost.iter().chain(own);
        let is_news = |fault: &&Fault| !lost.clone().any(|lost| lost.explains(fault, symbols));
        self.faults.extend(aftermath.faults.iter().filter(is_news).map(|it| (unit, it.clone())));
        self.lost.extend_from_slice(&aftermath.lost);
    }

    fn give_up(&mut self, statement: Site) {
        let message = format!(
            "evaluation stops here, at tablegen-analyzer's limit of {ROOT_WORK} steps for a root"
        );
        let fault = Fault::new(EvaluationCode::LimitExceeded, statement, message);
        self.faults.push((statement.unit, fault));
        self.is_damaged = true;
    }
}
